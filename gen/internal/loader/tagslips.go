package loader

import (
	"regexp"
	"slices"

	"github.com/toolgen/toolgen/internal/suggest"
)

var (
	tagValues   = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)
	tagKeys     = regexp.MustCompile(`\b(json|jsonschema|jsonschema_description|validate|binding|default)\s*:`)
	jsonOptions = []string{"omitempty", "omitzero", "string"}
)

// checkTag reports what a field's tag seems to say, but Go does not read in it.
// Another package's tags are not this one's to mend.
func (l *loader) checkTag(c candidate) {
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
