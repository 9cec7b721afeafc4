package engine

import (
	"fmt"
	"slices"

	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
)

// checkConditions holds the value that was just read, which starts at from, to r's conditions.
func (d *Decoder) checkConditions(r *schema.Rule, kind schema.Types, from source) {
	text, before := from.src[from.pos:d.pos], len(d.problems)
	b := d.beginPass(mode{memoizing: true, inTrial: d.inTrial, firstProblemOnly: d.firstProblemOnly, dropsProblems: d.dropsProblems}, false)
	for _, condition := range r.Conditions {
		if d.halted || len(d.problems) > before {
			break
		}
		if condition.On&kind != 0 {
			d.source, d.rule = from, schema.Anything
			d.checkCondition(condition, text)
		}
	}
	d.endPass(&b, false)
}

// checkCondition holds the value at the position, whose text is given, to one condition.
func (d *Decoder) checkCondition(condition schema.Condition, text string) {
	switch c := condition.Check.(type) {
	case schema.Also:
		d.skipBy(c.Rule)
	case schema.Not:
		if d.fits(c.Rule, false) {
			d.problem(c.Want + ", got " + schema.ShowLiteral(text))
		}
	case schema.If:
		if d.fits(c.Test, false) {
			d.skipBy(c.Then)
		} else {
			d.skipBy(c.Else)
		}
	case schema.Dependents:
		d.checkDependents(c)
	case schema.EachKey:
		d.checkEachKey(c)
	case schema.Patterns:
		d.checkPatterns(c)
	case schema.Tuple:
		d.checkTuple(c)
	case schema.Contains:
		d.checkContains(c)
	case schema.Unevaluated:
		d.checkUnevaluated(c)
	case *schema.External:
		d.checkExternal(c, text)
	}
}

func (d *Decoder) skipBy(r *schema.Rule) {
	d.rule = r
	d.skip()
}

// checkAlso holds the value at the position to r, and leaves it unread.
func (d *Decoder) checkAlso(r *schema.Rule) {
	from := d.source
	d.skipBy(r)
	d.moveTo(from)
	d.rule = schema.Anything
}

// keysAmong returns those of the object's keys that are wanted, and leaves it unread.
func (d *Decoder) keysAmong(wanted func(key string) bool) (keys []string) {
	from := d.source
	d.rule = schema.Anything
	for d.Object(); d.Member(); {
		if wanted(d.top.key) {
			keys = append(keys, d.top.key)
		}
	}
	d.moveTo(from)
	return keys
}

func (d *Decoder) checkDependents(dependents schema.Dependents) {
	keys := d.keysAmong(func(key string) bool {
		mentions := func(c schema.Dependent) bool { return c.Key == key || slices.Contains(c.Required, key) }
		return slices.ContainsFunc(dependents, mentions)
	})
	for _, c := range dependents {
		if !slices.Contains(keys, c.Key) {
			continue
		}
		for _, name := range c.Required {
			if !slices.Contains(keys, name) {
				d.report(Problem{Path: d.path() + jsontree.Step(name), Message: fmt.Sprintf("is required when %q is given", c.Key)})
			}
		}
		if c.Rule != schema.Anything {
			d.checkAlso(c.Rule)
		}
	}
}

func (d *Decoder) checkEachKey(c schema.EachKey) {
	for d.Object(); d.Member(); {
		value := d.source
		d.source = source{jsontext.Quote(d.top.key), 0}
		switch {
		case d.fits(c.Rule, false):
		case d.inTrial:
			d.halt()
		default:
			p, _ := d.firstProblem(c.Rule)
			d.problem("the key " + p.Message)
		}
		d.moveTo(value)
	}
}

func (d *Decoder) checkPatterns(c schema.Patterns) {
	for d.Object(); d.Member(); {
		key := d.top.key
		known := c.Declared[key]
		for _, p := range c.Patterns {
			if p.Match(key) {
				known = true
				d.checkAlso(p.Rule)
			}
		}
		if !known {
			d.checkRest(c.Rest)
		}
	}
}

// checkRest holds the current entry, which no other keyword covers, to r.
func (d *Decoder) checkRest(r *schema.Rule) {
	switch {
	case r.Types != 0:
		d.skipBy(r)
	case d.top.closer == '}':
		d.problem("unknown key")
	default:
		d.problem("is one item too many")
	}
}

func (d *Decoder) checkTuple(c schema.Tuple) {
	for d.Array(); d.Element(); {
		if i := d.top.count - 1; i < len(c.Prefix) {
			d.skipBy(c.Prefix[i])
		} else {
			d.checkRest(c.Rest)
		}
	}
}

func (d *Decoder) checkContains(c schema.Contains) {
	from, n := d.source, 0
	for d.Array(); d.Element(); {
		if d.fits(c.Rule, false) {
			n++
		}
		// The array has been read once already, so the rest of it matters only to a maximum.
		if n >= c.Count.Min && c.Count.Max >= len(d.src) && !d.halted {
			d.abandon(from)
			return
		}
	}
	if c.Count.Has(n) {
		return
	}
	limit := fmt.Sprint("at least ", c.Count.Min)
	if n > c.Count.Max {
		limit = fmt.Sprint("at most ", c.Count.Max)
	}
	d.problem(fmt.Sprintf("%s of its items must fit the schema %s, got %d", limit, c.Schema, n))
}

func (d *Decoder) checkUnevaluated(c schema.Unevaluated) {
	scopes := d.applicableScopes(c.Scope, nil)
	for i, s := range scopes { // the first is the schema that has the keyword
		if s.Covers&c.Of != 0 || i > 0 && s.Closes&c.Of != 0 {
			return
		}
	}
	d.rule = schema.Anything
	if c.Of == schema.Object {
		for d.Object(); d.Member(); {
			if !slices.ContainsFunc(scopes, func(s *schema.Scope) bool { return s.HasKey(d.top.key) }) {
				d.checkRest(c.Rule)
			}
		}
		return
	}
	hasItem := func(s *schema.Scope) bool {
		return d.top.count <= s.Prefix || s.Contains != nil && d.fits(s.Contains, false)
	}
	for d.Array(); d.Element(); {
		if !slices.ContainsFunc(scopes, hasItem) {
			d.checkRest(c.Rule)
		}
	}
}

// applicableScopes appends s to scopes, with those inside it that apply to the value at the position.
func (d *Decoder) applicableScopes(s *schema.Scope, scopes []*schema.Scope) []*schema.Scope {
	scopes = append(scopes, s)
	for _, inner := range s.Inner {
		switch {
		case slices.Contains(scopes, inner.Scope):
		case inner.If != nil && !d.fits(inner.If, false):
		case inner.Unless != nil && d.fits(inner.Unless, false):
		case inner.Key != nil && (d.peek() != '{' || d.keysAmong(func(key string) bool { return key == *inner.Key }) == nil):
		default:
			scopes = d.applicableScopes(inner.Scope, scopes)
		}
	}
	return scopes
}

func (d *Decoder) checkExternal(c *schema.External, text string) {
	problems, err := c.Check(d.ctx, text, max(d.opts.MaxProblems-len(d.problems), 1))
	if err != nil {
		d.abort(err)
	}
	for _, p := range problems {
		d.report(Problem{Path: d.path() + p.Path, Message: p.Message})
	}
}
