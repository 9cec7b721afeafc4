package loader

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/docparse"
	"github.com/toolgen/toolgen/gen/internal/directive"
	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
	"github.com/toolgen/toolgen/internal/suggest"
)

// A tagReader turns the struct tags of other libraries into keywords.
type tagReader struct {
	field  *model.Field
	goType types.Type
	pos    token.Position
	dir    direction

	// refused has the rules that cannot be enforced, and unchecked those that their own library only shows.
	refused, unchecked []string
	// needsValue is set if the validator refuses what the field holds when it is left out.
	needsValue bool
}

// readField gives f what its comment and its tags say.
func (l *loader) readField(f *model.Field, c candidate, d decl, dir direction) {
	r := &tagReader{field: f, goType: c.v.Type(), pos: f.Pos, dir: dir}
	if d.tag != nil {
		r.pos = l.position(d.tag.Pos())
	}
	describe(f, d.description(dir))
	r.jsonschema(c.tag.Get("jsonschema"))
	r.invopop(c.tag.Get("jsonschema_extras"))
	describe(f, c.tag.Get("jsonschema_description"))
	if dir == outward && l.isForeign(c.v.Pkg()) {
		// Its rules were written for requests, and a service answers as it likes.
		f.Keywords = slices.DeleteFunc(f.Keywords, isRule)
		return
	}
	// On a pointer, or in another's API, "Defaults to X" says what the receiver makes of a missing value.
	if isPointer(c.v.Type().Underlying()) || !l.inOwnModule(c.v.Pkg()) {
		f.StatedDefault = ""
	}
	l.validatorTag(r, c, "validate")
	if dir == inward {
		l.validatorTag(r, c, "binding") // gin's name for it, and gin checks only requests
		f.Optional = f.Optional && !r.needsValue
		f.MarkedRequired = f.MarkedRequired || taggedRequired(c)
		l.fieldMarkers(f, d)
		r.defaultTag(c.tag.Get("default"))
	}
	if l.lines("field", d.doc, d.comment) == nil {
		l.reportTags(r)
	}
}

// isRule reports whether k can rule a value out.
func isRule(k model.Keyword) bool {
	keyword := schema.Lookup(k.Name)
	return k.Name == "type" || keyword != nil && keyword.Constrains()
}

// validatorTag reads the tag called key as go-playground/validator does.
func (l *loader) validatorTag(r *tagReader, c candidate, key string) {
	f := r.field
	if l.inSkipped(c, key) {
		c.tag = skipping(c.tag, key)
	}
	r.validate(c.tag.Get(key))
	if hasRule(c.tag, key, skippers...) {
		f.Type = l.unvalidated(f.Type, r.goType, key, r.dir)
	}
	if r.dir == inward && f.Optional && !r.needsValue {
		r.needsValue = l.failsInside(f, c, key, map[*model.Type]bool{})
	}
}

// taggedRequired reads the tag of the AWS SDK and envconfig, and the two of SDKs that Stainless makes.
func taggedRequired(c candidate) bool {
	return c.tag.Get("required") == "true" || hasRule(c.tag, "api", "required") || slices.Contains(c.options, "required")
}

// defaultTag reads a default tag, as creasty/defaults and its like write it.
func (r *tagReader) defaultTag(text string) {
	f := r.field
	if text == "" || text == "-" || slices.ContainsFunc(f.Keywords, isDefault) {
		return
	}
	value := directive.Bare(text)
	switch tree, err := jsontree.Parse(text); {
	case f.Type.Types() == schema.String:
		value.Parts[0].Quoted = true
	case err == nil && (tree.Is(jsontree.Array) || tree.Is(jsontree.Object)):
		value = &directive.Value{Raw: text, JSON: tree}
	case f.Type.Types() == schema.Array:
		value.Parts = nil
		for part := range strings.SplitSeq(strings.Trim(text, "[]"), ",") {
			value.Parts = append(value.Parts, directive.Part{Text: strings.TrimSpace(part)})
		}
	}
	r.add(nil, "default", value)
	// Those libraries fill it in before any rule is checked, so required is met.
	f.MarkedRequired = false
}

func isDefault(k model.Keyword) bool { return k.Name == "default" && k.Within == nil }

func hasDefault(f *model.Field) bool {
	return f.StatedDefault != "" || slices.ContainsFunc(f.Keywords, isDefault) || slices.ContainsFunc(f.Type.Keywords, isDefault)
}

func (r *tagReader) add(within []string, name string, value *directive.Value) {
	r.field.Keywords = append(r.field.Keywords, model.Keyword{Within: within, Name: name, Value: value, Pos: r.pos})
}

func (l *loader) reportTags(r *tagReader) {
	const mend = "remove it, or put a //toolgen:field line in its place"
	for _, rule := range r.refused {
		key, _, _ := strings.Cut(rule, "=")
		hint := ""
		if schema.Lookup(key) == nil {
			hint = suggest.Hint(key, schema.Names())
		}
		l.diags.Errorf(r.pos, "%s: the tag rule %s cannot be enforced; %s%s", r.field.GoName, rule, mend, hint)
	}
	for _, rule := range r.unchecked {
		l.diags.Warnf(r.pos, "%s: the tag rule %s is neither checked nor shown; %s", r.field.GoName, rule, mend)
	}
}

// describe gives a field its description, if there is one, and the default that it states.
func describe(f *model.Field, text string) {
	if text != "" {
		f.Doc = text
		if literal, ok := docparse.StatedDefault(text); ok {
			f.StatedDefault = literal
		}
	}
}
