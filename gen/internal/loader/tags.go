package loader

import (
	"go/token"
	"go/types"
	"regexp"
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

// readCommentAndTags gives f what its comment and its tags say.
func (l *loader) readCommentAndTags(f *model.Field, c structField, d decl, dir direction) {
	r := &tagReader{field: f, goType: c.v.Type(), pos: f.Pos, dir: dir}
	if d.tag != nil {
		r.pos = l.position(d.tag.Pos())
	}
	setDoc(f, d.description(dir))
	r.readJSONSchema(c.tag.Get("jsonschema"))
	r.readInvopop(c.tag.Get("jsonschema_extras"))
	setDoc(f, c.tag.Get("jsonschema_description"))
	if dir == inResults && l.isForeign(c.v.Pkg()) {
		// Its rules were written for requests, and a service answers as it likes.
		f.Keywords = slices.DeleteFunc(f.Keywords, model.Keyword.IsRule)
		return
	}
	// On a pointer, or in another's API, "Defaults to X" says what the receiver makes of a missing value.
	if isPointer(c.v.Type().Underlying()) || !l.inOwnModule(c.v.Pkg()) {
		f.DocDefault = ""
	}
	l.readValidatorTag(r, c, "validate")
	if dir == inArguments {
		l.readValidatorTag(r, c, "binding") // gin's name for it, and gin checks only requests
		f.Optional = f.Optional && !r.needsValue
		f.MarkedRequired = f.MarkedRequired || taggedRequired(c)
		l.applyMarkers(f, d)
		r.readDefault(c.tag.Get("default"))
	}
	if len(l.directives("field", d)) == 0 { // such a line takes the place of a rule that cannot be enforced
		l.reportTags(r)
	}
}

// taggedRequired reads the tag of the AWS SDK and envconfig, and the two of SDKs that Stainless makes.
func taggedRequired(c structField) bool {
	return c.tag.Get("required") == "true" || hasRule(c.tag, "api", "required") || slices.Contains(c.options, "required")
}

// readDefault reads a default tag, as creasty/defaults and its like write it.
func (r *tagReader) readDefault(text string) {
	f := r.field
	if text == "" || text == "-" || f.Keywords.HasOwn("default") {
		return
	}
	value := directive.Bare(text)
	tree, err := jsontree.Parse(text)
	switch {
	case f.Type.Types() == schema.String:
		value.Parts[0].Quoted = true
	case err == nil && (tree.Is(jsontree.Array) || tree.Is(jsontree.Object)):
		value = directive.JSON(tree)
	case f.Type.Types() == schema.Array:
		value.Parts = directive.List(strings.Trim(text, "[]"), ",", " \t").Parts
	}
	r.add(nil, "default", value)
	// Those libraries fill it in before any rule is checked, so required is met.
	f.MarkedRequired = false
}

func (r *tagReader) add(within []string, name string, value *directive.Value) {
	r.field.Keywords = append(r.field.Keywords, model.Keyword{Within: within, Name: name, Value: value, Pos: r.pos})
}

// reportTags reports the rules in a field's tags that toolgen cannot enforce.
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

// setDoc gives a field its description, if there is one, and the default that it states.
func setDoc(f *model.Field, text string) {
	if text != "" {
		f.Doc = text
		if literal, ok := docparse.StatedDefault(text); ok {
			f.DocDefault = literal
		}
	}
}

var (
	tagValues   = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)
	tagKeys     = regexp.MustCompile(`\b(json|jsonschema|jsonschema_description|validate|binding|default)\s*:`)
	jsonOptions = []string{"omitempty", "omitzero", "string"}
)

// checkTag reports what a field's tag seems to say, but Go does not read in it.
// Another package's tags are not this one's to mend.
func (l *loader) checkTag(c structField) {
	if c.tag == "" || c.v.Pkg() != l.Types {
		return
	}
	pos := l.position(c.v.Pos())
	for _, m := range tagKeys.FindAllStringSubmatch(tagValues.ReplaceAllString(string(c.tag), `""`), -1) {
		if _, ok := c.tag.Lookup(m[1]); !ok {
			l.diags.Errorf(pos, `%s: Go cannot read the %s tag; write key:"value" pairs with only spaces between them`, c.v.Name(), m[1])
		}
	}
	for _, option := range c.options {
		if hint := suggest.Hint(option, jsonOptions); hint != "" && !slices.Contains(jsonOptions, option) {
			l.diags.Warnf(pos, "%s: the json option %q has no effect%s", c.v.Name(), option, hint)
		}
	}
	if name := c.tag.Get("json"); name != "" && name != "-" && !c.v.Exported() && !c.v.Embedded() {
		l.diags.Warnf(pos, "%s has a json tag, but is not exported and so is not in the JSON", c.v.Name())
	}
}
