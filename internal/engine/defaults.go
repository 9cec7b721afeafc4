package engine

import "github.com/toolgen/toolgen/internal/schema"

// A DefaultsMark is where reading goes on after [Decoder.Defaults].
type DefaultsMark struct {
	source        source
	rule          *schema.Rule
	dropsProblems bool
}

// Defaults starts on the defaults inside the optional object at key, a property
// of the object that is about to be opened. If it reports true, the caller reads
// an empty object, in which nothing counts as missing, and calls [Decoder.EndDefaults].
func (d *Decoder) Defaults(key string) (mark DefaultsMark, ok bool) {
	slot := d.rule.Index(key)
	if slot < 0 || !d.opts.Defaults || d.halted {
		return mark, false
	}
	p := &d.rule.Properties[slot]
	// A required object is never left out, unless the one around it is.
	if p.Required && !d.dropsProblems || p.Default != "" || p.Rule.Types&schema.Object == 0 {
		return mark, false
	}
	mark = DefaultsMark{d.source, d.rule, d.dropsProblems}
	d.source, d.rule, d.dropsProblems = source{"{}", 0}, p.Rule, true
	return mark, true
}

// EndDefaults ends what [Decoder.Defaults] started.
func (d *Decoder) EndDefaults(mark DefaultsMark) {
	// Only a depth past the limit halts here, and then the rest of the defaults are left out.
	d.source, d.rule, d.dropsProblems, d.halted = mark.source, mark.rule, mark.dropsProblems, d.aborted
}
