package loader

import (
	"go/token"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/docparse"
	"github.com/toolgen/toolgen/gen/internal/directive"
	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/format"
	"github.com/toolgen/toolgen/internal/schema"
	"github.com/toolgen/toolgen/internal/suggest"
)

// A tagReader turns the struct tags of other libraries into keywords.
type tagReader struct {
	field   *model.Field
	pos     token.Position
	dir     direction
	refused []string
	// mayBeZero is set while rules are read that a result's zero value is excused from.
	mayBeZero bool
}

// readField gives f what its comment and its tags say.
func (l *loader) readField(f *model.Field, c candidate, d decl, dir direction) {
	describe(f, d.text())
	tagPos := f.Pos
	if d.tag != nil {
		tagPos = l.position(d.tag.Pos())
	}
	refused := readTags(f, c.tag, tagPos, dir)
	// On a pointer, or in another's API, "Defaults to X" says what the receiver makes of a missing value.
	if isPointer(c.v.Type().Underlying()) || !l.inOwnModule(c.v.Pkg()) {
		f.StatedDefault = ""
	}
	if dir == inward {
		l.fieldMarkers(f, d)
	}
	for _, rule := range refused {
		if l.lines("field", d.doc, d.comment) == nil {
			key, _, _ := strings.Cut(rule, "=")
			hint := ""
			if schema.Lookup(key) == nil {
				hint = suggest.Hint(key, schema.Names())
			}
			l.diags.Errorf(tagPos, "%s: the tag rule %s cannot be enforced; remove it, or put a //toolgen:field line in its place%s", f.GoName, rule, hint)
		}
	}
}

// readTags gives f what its jsonschema and validate tags say, and returns the
// rules that cannot be enforced.
func readTags(f *model.Field, tag reflect.StructTag, pos token.Position, dir direction) (refused []string) {
	r := &tagReader{field: f, pos: pos, dir: dir}
	// google/jsonschema-go takes the whole tag as a description; invopop/jsonschema
	// has a list; mcp-go has a description with rules after it.
	if text := tag.Get("jsonschema"); isRuleList(text) {
		r.invopop(text)
	} else if rulesFollow.MatchString(text) {
		r.invopop("description=" + text)
	} else if text != "-" {
		describe(f, text)
	}
	r.invopop(tag.Get("jsonschema_extras"))
	describe(f, tag.Get("jsonschema_description"))
	r.validate(tag.Get("validate"))
	return r.refused
}

func (r *tagReader) add(within []string, name string, value *directive.Value) {
	if r.mayBeZero {
		return
	}
	r.field.Keywords = append(r.field.Keywords, model.Keyword{Within: within, Name: name, Value: value, Pos: r.pos})
}

var (
	invopopFlags = []string{"required", "nullable", "uniqueItems", "deprecated"}
	assignment   = regexp.MustCompile(`^\w+=`)
	rulesFollow  = regexp.MustCompile(`, *enum=|,(required(,|$)|(` + strings.Join(schema.Names(), "|") + `)=)`)
	// A comma ends a rule unless a backslash comes before it.
	invopopRule = regexp.MustCompile(`(?:\\,|[^,])+`)
)

func isRuleList(text string) bool {
	first, _, _ := strings.Cut(strings.TrimLeft(text, ","), ",")
	rest := strings.TrimPrefix(text, first)
	return assignment.MatchString(first) || slices.Contains(invopopFlags, first) && !strings.HasPrefix(rest, ", ") ||
		slices.Contains(invopopFlags, first) && strings.Contains(rest, "=")
}

// invopopRules splits a tag. Text after a comma that is no rule belongs to the
// description or pattern before it, where its author meant it to be.
func invopopRules(text string) (rules []string) {
	for _, rule := range invopopRule.FindAllString(text, -1) {
		rule = strings.ReplaceAll(rule, `\,`, ",")
		trimmed, last := strings.TrimSpace(rule), len(rules)-1
		key, _, assigns := strings.Cut(trimmed, "=")
		isRule := slices.Contains(invopopFlags, trimmed) || assignment.MatchString(rule) || assigns && schema.Lookup(key) != nil
		switch {
		case !isRule && last >= 0 && (strings.HasPrefix(rules[last], "description=") || strings.HasPrefix(rules[last], "title=") || strings.HasPrefix(rules[last], "pattern=")):
			rules[last] += "," + rule
		case !isRule && !assigns && strings.Contains(trimmed, " "):
			rules = append(rules, "description="+trimmed)
		default:
			rules = append(rules, strings.TrimLeft(rule, " "))
		}
	}
	return rules
}

func (r *tagReader) invopop(text string) {
	f, types := r.field, r.field.Type.Types()
	lists := map[string]*directive.Value{}
	for _, rule := range invopopRules(text) {
		key, operand, assigns := strings.Cut(rule, "=")
		if key == "example" {
			key = "examples"
		}
		k := schema.Lookup(key)
		_, knownFormat := format.Lookup(operand)
		// On a list, what does not fit a list is said of its elements.
		var within []string
		if k != nil && types == schema.Array && (k.On&schema.Array == 0 || key == "enum") {
			within = []string{"items"}
		}
		switch {
		case key == "required" && (!assigns || operand == "true"):
			f.MarkedRequired = true
		case key == "required" && operand == "false" || rule == "nullable":
			f.MarkedOptional = true
		case key == "description":
			describe(f, operand)
		case key == "type" && types == schema.Any:
			r.add(nil, key, directive.Bare(operand))
		case key == "type" && types&^schema.TypeNamed(operand) == 0: // it says what the Go type does
		case k == nil || key == "format" && !knownFormat:
			r.refused = append(r.refused, rule)
		case !assigns:
			r.add(within, key, nil)
		case k.Takes == schema.TakesInstances || key == "default" && types == schema.Array:
			if lists[key] == nil {
				lists[key] = &directive.Value{Raw: operand}
				r.add(within, key, lists[key])
			}
			lists[key].Parts = append(lists[key].Parts, directive.Part{Text: operand, Quoted: operand == ""})
		default:
			r.add(within, key, directive.Bare(operand))
		}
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
