// Package pattern matches RE2 patterns as package regexp does, but answers for
// ASCII text with one table look-up a byte.
// Leaving all matching to regexp costs 75% on the workload "patterns".
package pattern

import (
	"encoding/binary"
	"regexp"
	"regexp/syntax"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"unicode/utf8"
	"weak"
)

const (
	// A table costs about as much to build as this many matches without it.
	usesBeforeTable = 200
	maxStates       = 255
	maxInstructions = 500
)

// A Pattern is a compiled pattern. It is safe for concurrent use.
type Pattern struct {
	re    *regexp.Regexp
	uses  atomic.Int64
	table atomic.Pointer[table]
}

// inUse lets all schemas with one pattern, such as a tool's for each user, share its program and table.
var inUse sync.Map // of weak.Pointer[Pattern], by expression

// Compile is regexp.Compile.
func Compile(expr string) (*Pattern, error) {
	known, _ := inUse.Load(expr)
	if ref, ok := known.(weak.Pointer[Pattern]); ok {
		if p := ref.Value(); p != nil {
			return p, nil
		}
	}
	expr = strings.Clone(expr) // it may be part of a whole schema
	re, err := regexp.Compile(expr)
	if err != nil {
		return nil, err
	}
	p := &Pattern{re: re}
	ref := weak.Make(p)
	inUse.Store(expr, ref)
	runtime.AddCleanup(p, func(expr string) { inUse.CompareAndDelete(expr, ref) }, expr)
	return p, nil
}

// Match reports whether the pattern matches anywhere in s.
func (p *Pattern) Match(s string) bool {
	t := p.table.Load()
	if t == nil {
		if p.uses.Add(1) == usesBeforeTable {
			p.table.Store(newTable(p.re.String()))
		}
	} else if matched, ok := t.match(s); ok {
		return matched
	}
	return p.re.MatchString(s)
}

// A table is a deterministic automaton over ASCII. One with no states stands for a pattern that cannot have one.
type table struct {
	next    [][utf8.RuneSelf]uint8
	accepts []bool // at the end of the text
}

// match returns ok false if the table cannot answer for s.
func (t *table) match(s string) (matched, ok bool) {
	if t.next == nil {
		return false, false
	}
	var state uint8
	for _, c := range []byte(s) {
		if c >= utf8.RuneSelf {
			return false, false
		}
		state = t.next[state][c]
	}
	return t.accepts[state], true
}

// newTable builds the automaton whose states are sets of the program's instructions.
func newTable(expr string) *table {
	parsed, _ := syntax.Parse(expr, syntax.Perl) // regexp has accepted it
	prog, _ := syntax.Compile(parsed.Simplify())
	needsContext := func(inst syntax.Inst) bool { // such as \b, or ^ in multi-line mode
		const textEdges = syntax.EmptyBeginText | syntax.EmptyEndText
		return inst.Op == syntax.InstEmptyWidth && syntax.EmptyOp(inst.Arg)&^textEdges != 0
	}
	if len(prog.Inst) > maxInstructions || slices.ContainsFunc(prog.Inst, needsContext) {
		return &table{}
	}
	t := &table{}
	sets := [][]uint32{{uint32(prog.Start)}} // by state
	states := map[string]uint8{}             // by set
	for state := 0; state < len(sets); state++ {
		var at syntax.EmptyOp
		if state == 0 {
			at = syntax.EmptyBeginText
		}
		waiting, matched := closure(prog, sets[state], at)
		_, matchedAtEnd := closure(prog, sets[state], at|syntax.EmptyEndText)
		var row [utf8.RuneSelf]uint8
		for c := range row {
			if matched {
				row[c] = uint8(state) // what follows a match does not undo it
				continue
			}
			set := step(prog, waiting, rune(c))
			key, _ := binary.Append(nil, binary.LittleEndian, set)
			if _, known := states[string(key)]; !known {
				if len(sets) == maxStates {
					return &table{}
				}
				states[string(key)] = uint8(len(sets))
				sets = append(sets, set)
			}
			row[c] = states[string(key)]
		}
		t.next = append(t.next, row)
		t.accepts = append(t.accepts, matchedAtEnd)
	}
	return t
}

// step returns where the waiting instructions go on c. A match may also start anew.
func step(prog *syntax.Prog, waiting []uint32, c rune) []uint32 {
	set := []uint32{uint32(prog.Start)}
	for _, pc := range waiting {
		if inst := &prog.Inst[pc]; inst.MatchRune(c) {
			set = append(set, inst.Out)
		}
	}
	slices.Sort(set)
	return slices.Compact(set)
}

// closure follows the instructions that read nothing, at a place where the
// given conditions hold, and returns those that wait for a character.
func closure(prog *syntax.Prog, set []uint32, at syntax.EmptyOp) (waiting []uint32, matched bool) {
	seen := make([]bool, len(prog.Inst))
	for queue := slices.Clone(set); len(queue) > 0; queue = queue[1:] {
		pc := queue[0]
		if seen[pc] {
			continue
		}
		seen[pc] = true
		switch inst := &prog.Inst[pc]; inst.Op {
		case syntax.InstMatch:
			matched = true
		case syntax.InstAlt, syntax.InstAltMatch:
			queue = append(queue, inst.Out, inst.Arg)
		case syntax.InstCapture, syntax.InstNop:
			queue = append(queue, inst.Out)
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(inst.Arg)&^at == 0 {
				queue = append(queue, inst.Out)
			}
		case syntax.InstFail:
		default:
			waiting = append(waiting, pc)
		}
	}
	return waiting, matched
}
