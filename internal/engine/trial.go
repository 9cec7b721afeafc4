package engine

import (
	"unsafe"

	"github.com/toolgen/toolgen/internal/schema"
)

// A mode says what a pass over a value is for. Most values are read once. Alternatives, conditions and
// comparisons take extra passes. A trial is a pass that only finds out whether the value fits a rule.
type mode struct {
	inTrial          bool // the first problem halts the pass, and gets no message
	memoizing        bool // the value may be read again, so outcomes are remembered
	firstProblemOnly bool
	comparing        bool // values are being normalized only to be compared
	dropsProblems    bool
}

// A bookmark is all that an extra pass changes.
type bookmark struct {
	source      source
	rule        *schema.Rule
	opts        Options
	mode        mode
	unwrapDepth int
}

// beginPass starts an extra pass, which fills in no defaults.
func (d *Decoder) beginPass(m mode, repair bool) bookmark {
	b := bookmark{d.source, d.rule, d.opts, d.mode, d.unwrapDepth}
	d.mode = m
	d.opts.Repair, d.opts.Defaults, d.opts.FoldKeys = repair, false, false
	return b
}

// endPass goes back to where a pass began. If the pass halted, the decoder stays halted unless clearHalt is set.
func (d *Decoder) endPass(b *bookmark, clearHalt bool) {
	d.rule, d.opts, d.mode, d.unwrapDepth = b.rule, b.opts, b.mode, b.unwrapDepth
	if clearHalt && !d.aborted {
		d.halted = false
	}
	d.moveTo(b.source)
}

// fits reports whether the value at the position fits r, and leaves it unread.
func (d *Decoder) fits(r *schema.Rule, repair bool) bool {
	if d.halted {
		return false
	}
	b := d.beginPass(mode{inTrial: true, memoizing: true}, repair)
	d.skipBy(r)
	fits := !d.halted
	d.endPass(&b, true)
	return fits
}

// firstProblem returns why the value at the position does not fit r, and leaves it unread.
func (d *Decoder) firstProblem(r *schema.Rule) (p Problem, found bool) {
	if d.halted {
		return p, false
	}
	before := len(d.problems)
	b := d.beginPass(mode{memoizing: true, firstProblemOnly: true}, d.opts.Repair)
	d.opts.MaxProblems = before + 1
	d.skipBy(r)
	d.endPass(&b, true)
	if len(d.problems) == before || d.aborted {
		return p, false
	}
	p, d.problems = d.problems[before], d.problems[:before]
	return p, true
}

// A visit identifies one value, as validated by one rule.
type visit struct {
	at     *byte // in the input, a default or an unwrapped string
	rule   *schema.Rule
	repair bool
}

func (d *Decoder) currentVisit() visit {
	return visit{unsafe.StringData(d.src[d.pos:]), d.rule, d.opts.Repair}
}

// A memo remembers the outcome of visits, so that nested alternatives cost the size of the value times
// that of the schema, and not two to the power of its depth. An outcome is a valid value's length, or invalid.
type memo struct {
	// Costly visits are kept for the whole call. Most are cheap, and are needed
	// only while their neighbours are read, so recent is emptied as it fills.
	costly, recent map[visit]int
}

const (
	invalid = -1

	// The cost of a visit is counted in steps: one for each value in it, and one for every 16 bytes.
	minMemoSteps = 8
	costlySteps  = 4096
	maxRecent    = 4096
)

func (m *memo) find(key visit) (outcome int, ok bool) {
	outcome, ok = m.recent[key]
	if !ok {
		outcome, ok = m.costly[key]
	}
	return outcome, ok
}

func (m *memo) add(key visit, outcome, steps int) {
	if m.recent == nil {
		m.costly, m.recent = map[visit]int{}, map[visit]int{}
	}
	if steps >= costlySteps {
		m.costly[key] = outcome
		return
	}
	if len(m.recent) == maxRecent {
		clear(m.recent)
	}
	m.recent[key] = outcome
}

// skipMemoized is skip for a value that may have been read before, or may be again.
func (d *Decoder) skipMemoized() {
	const stepsPerPoll = 1024
	d.steps++
	if d.steps%stepsPerPoll == 0 && d.ctx.Err() != nil {
		d.abort(d.ctx.Err())
	}
	c := d.peek()
	isCheap := c != '{' && c != '[' && d.rule.Alternatives == nil && d.rule.Conditions == nil
	if c == 0 || isCheap {
		d.validate()
		return
	}
	key := d.currentVisit()
	// An outcome says nothing of defaults, nor of keys in another case.
	if outcome, known := d.memo.find(key); known && !d.opts.Defaults && !d.opts.FoldKeys {
		if outcome != invalid {
			d.pos += outcome
			return
		}
		if d.inTrial {
			d.halt()
			return
		}
	}
	start, steps, before := d.pos, d.steps, len(d.problems)
	d.validate()
	length := d.pos - start
	outcome := length
	if d.halted && d.inTrial {
		outcome, length = invalid, d.haltedAt-start
	} else if d.halted || len(d.problems) > before {
		return
	}
	cost := d.steps - steps + length/16
	if cost >= minMemoSteps && d.memoizing && !d.dropsProblems {
		d.memo.add(key, outcome, cost)
	}
}

// abort ends all decoding, for a reason that is no fault of the value's.
// It is a problem even in a trial: under "not", a failed trial would let the value in.
func (d *Decoder) abort(err error) {
	if !d.aborted {
		d.aborted = true
		d.problems = append(d.problems, Problem{Path: d.path(), Message: err.Error()})
	}
	d.halt()
}
