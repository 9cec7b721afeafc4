package engine

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
	"github.com/toolgen/toolgen/internal/suggest"
)

// Longer keys and paths are shortened in a problem.
const maxKeyBytes, maxPathBytes = 256, 2048

func (d *Decoder) path() string {
	var path strings.Builder
	for i := range d.frames[:d.depth] {
		f := &d.frames[i]
		switch {
		case !f.inValue:
		case f.closer == ']':
			path.WriteString("/" + strconv.Itoa(f.count-1))
		default:
			path.WriteString(jsontree.Step(strings.ToValidUTF8(jsontext.Shorten(f.key, maxKeyBytes), "\uFFFD")))
		}
	}
	return jsontext.Shorten(path.String(), maxPathBytes)
}

// problem records what is wrong with the current value, unless message is "".
// It reports whether there was anything.
func (d *Decoder) problem(message string) bool {
	if message == "" {
		return false
	}
	if !d.failsTrial() {
		d.report(Problem{Path: d.path(), Message: message})
	}
	return true
}

// failsTrial is called at a problem. It ends a trial, if this is one, and reports whether the message would go unused.
func (d *Decoder) failsTrial() bool {
	if d.inTrial {
		d.halt()
	}
	return d.halted
}

func (d *Decoder) report(p Problem) {
	if d.failsTrial() || d.dropsProblems {
		return
	}
	d.problems = append(d.problems, p)
	if len(d.problems) >= d.opts.MaxProblems {
		d.halt()
	}
}

// found returns the problems, or nil if there are none.
func (d *Decoder) found() []Problem {
	if len(d.problems) == 0 {
		return nil
	}
	return d.problems
}

// halt empties the input, so that every read from here on fails at once.
func (d *Decoder) halt() {
	if !d.halted {
		d.haltedAt = d.pos
	}
	d.halted, d.source = true, source{}
}

func (d *Decoder) fatal(message string) {
	d.problem(message)
	d.halt()
}

// malformed halts at text that is not JSON.
func (d *Decoder) malformed(expected string) {
	rest := d.src[d.pos:]
	switch {
	case d.halted:
	case d.depth == 0 && strings.TrimSpace(d.src) == "":
		d.fatal("must be JSON, got nothing")
	case rest == "":
		d.fatal("the JSON is cut off here, before its end; send the whole call again, shorter if it was too long")
	default:
		got := schema.ShowText(jsontext.Shorten(rest, 16))
		d.fatal(fmt.Sprintf("not valid JSON at byte %d: expected %s, got %s", d.pos, expected, got))
	}
}

// mismatch skips a value that is not of the types wanted, and says so.
func (d *Decoder) mismatch(types schema.Types) {
	if d.failsTrial() {
		return
	}
	r, start, before := d.rule, d.pos, len(d.problems)
	d.ignore()
	if len(d.problems) == before && !d.halted {
		d.wrongType(r, types, d.src[start:d.pos])
	}
}

// nullOrMismatch consumes a value that is not of the kind wanted. Only a null that the rule allows is no problem.
func (d *Decoder) nullOrMismatch(kind schema.Types) {
	if !d.null() {
		d.mismatch(typesToName(d.rule, kind))
	}
}

// refuse records a problem with the current member, and drops its value. It returns false, as the accept methods then do.
func (d *Decoder) refuse(message string) bool {
	d.problem(message)
	d.ignore()
	return false
}

func (d *Decoder) wrongType(r *schema.Rule, types schema.Types, literal string) {
	if d.failsTrial() {
		return
	}
	got := schema.ShowLiteral(literal)
	switch literal[0] {
	case '{':
		got = "an object: " + got
	case '[':
		got = "an array: " + got
	case '"':
		got = "the string " + got
	}
	switch {
	case types == 0:
		d.problem("is not allowed, got " + got)
	case types == schema.Any&^schema.Null && literal == "null" && len(r.Enum()) == 0:
		d.problem("must not be null")
	default:
		d.problem("must be " + r.Expected(types) + ", got " + got)
	}
}

func (d *Decoder) unknownKey(r *schema.Rule, key string) {
	if d.failsTrial() {
		return
	}
	keys := r.Keys()
	hint := suggest.Hint(key, keys)
	switch {
	case hint != "":
		d.problem("unknown key" + hint)
	case len(keys) == 0:
		d.problem("unknown key; this object takes none")
	default:
		d.problem("unknown key; the keys are " + schema.List(jsontree.NewStrings(keys...).Items))
	}
}

func (d *Decoder) missing(r *schema.Rule) {
	if d.failsTrial() || d.dropsProblems {
		return
	}
	wanted := r.Expected(r.Types)
	if r.Types == 0 || wanted == schema.Any.String() {
		d.problem("is required but missing")
	} else {
		d.problem("is required but missing; send " + wanted)
	}
}

const repeatedKey = "the key is repeated; send it once"
