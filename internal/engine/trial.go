package engine

import (
	"unsafe"

	"github.com/toolgen/toolgen/internal/schema"
)

// A mode says what a reading is for, besides what Options say.
type mode struct {
	trying     bool // only whether the value fits matters, so the first problem halts, unworded
	rereading  bool // the value may be read several times, so verdicts are kept
	explaining bool // only the first problem matters
	equating   bool // values are being normalized only to be compared
	quiet      bool // problems are dropped
}

// A bookmark is all that a reading on the side changes.
type bookmark struct {
	source  source
	rule    *schema.Rule
	opts    Options
	mode    mode
	unwraps int
}

// aside starts a reading that fills in nothing, and that [Decoder.resume] undoes.
func (d *Decoder) aside(m mode, repair bool) bookmark {
	b := bookmark{d.source, d.rule, d.opts, d.mode, d.unwraps}
	d.mode = m
	d.opts.Repair, d.opts.Defaults, d.opts.FoldKeys = repair, false, false
	return b
}

// resume goes back to a bookmark. A halt holds unless it is forgiven.
func (d *Decoder) resume(b *bookmark, forgive bool) {
	d.rule, d.opts, d.mode, d.unwraps = b.rule, b.opts, b.mode, b.unwraps
	if forgive && !d.stopped {
		d.halted = false
	}
	if !d.halted {
		d.source = b.source
	}
}

// fits reports whether the value at the position fits r, and leaves it unread.
func (d *Decoder) fits(r *schema.Rule, repair bool) bool {
	if d.halted {
		return false
	}
	b := d.aside(mode{trying: true, rereading: true}, repair)
	d.rule = r
	d.skip()
	fits := !d.halted
	d.resume(&b, true)
	return fits
}

// firstProblem returns why the value at the position does not fit r, and leaves it unread.
func (d *Decoder) firstProblem(r *schema.Rule) (p Problem, found bool) {
	if d.halted {
		return p, false
	}
	before := len(d.problems)
	b := d.aside(mode{rereading: true, explaining: true}, d.opts.Repair)
	d.rule, d.opts.MaxProblems = r, before+1
	d.skip()
	d.resume(&b, true)
	if len(d.problems) == before || d.stopped {
		return p, false
	}
	p, d.problems = d.problems[before], d.problems[:before]
	return p, true
}

// A visit is the reading of one value by one rule.
type visit struct {
	at     *byte // in the input, a default or an unwrapped string
	rule   *schema.Rule
	repair bool
}

func (d *Decoder) here() visit {
	return visit{unsafe.StringData(d.src[d.pos:]), d.rule, d.opts.Repair}
}

// Verdicts keep the outcome of readings, so that nested alternatives cost the
// size of the value times that of the schema, and not two to the power of its depth.
// An outcome is the value's length, or misfit.
type verdicts struct {
	// Costly readings are kept for the whole call. Most are cheap, and are needed
	// only while their neighbours are read, so recent is emptied as it fills.
	costly, recent map[visit]int
}

const (
	misfit = -1

	worthKeeping = 8 // in steps, of which a value is one, and 16 of its bytes another
	costlySteps  = 4096
	mostRecent   = 4096
)

func (v *verdicts) find(key visit) (outcome int, ok bool) {
	if outcome, ok = v.recent[key]; !ok {
		outcome, ok = v.costly[key]
	}
	return outcome, ok
}

func (v *verdicts) keep(key visit, outcome, steps int) {
	if v.recent == nil {
		v.costly, v.recent = map[visit]int{}, map[visit]int{}
	}
	if steps >= costlySteps {
		v.costly[key] = outcome
		return
	}
	if len(v.recent) == mostRecent {
		clear(v.recent)
	}
	v.recent[key] = outcome
}

// skipOnce is skip for a value that may have been read before, or may be again.
func (d *Decoder) skipOnce() {
	const stepsPerPoll = 1024
	if d.steps++; d.steps%stepsPerPoll == 0 && d.ctx.Err() != nil {
		d.stop(d.ctx.Err())
	}
	c := d.peek()
	if c == 0 || c != '{' && c != '[' && d.rule.Alternatives == nil && d.rule.Conditions == nil {
		d.check()
		return
	}
	key := d.here()
	// A verdict says nothing of defaults, nor of keys in another case.
	if outcome, known := d.verdicts.find(key); known && !d.opts.Defaults && !d.opts.FoldKeys {
		if outcome != misfit {
			d.pos += outcome
			return
		}
		if d.trying {
			d.halt()
			return
		}
	}
	start, steps, before := d.pos, d.steps, len(d.problems)
	d.check()
	outcome, length := d.pos-start, d.pos-start
	if d.halted && d.trying {
		outcome, length = misfit, d.haltedAt-start
	} else if d.halted || len(d.problems) > before {
		return
	}
	if cost := d.steps - steps + length/16; cost >= worthKeeping && d.rereading && !d.quiet {
		d.verdicts.keep(key, outcome, cost)
	}
}

// stop ends the reading for good, for a reason that is no fault of the value's.
// It is a problem even in a trial: under "not", a failed one would let the value in.
func (d *Decoder) stop(err error) {
	if !d.stopped {
		d.stopped, d.problems = true, append(d.problems, Problem{Path: d.path(), Message: err.Error()})
	}
	d.halt()
}
