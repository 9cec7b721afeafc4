package loader

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/directive"
	"github.com/toolgen/toolgen/internal/format"
	"github.com/toolgen/toolgen/internal/schema"
)

// readJSONSchema reads a jsonschema tag. google/jsonschema-go takes all of it as a
// description, invopop/jsonschema has a list, and mcp-go has a description with rules after it.
func (r *tagReader) readJSONSchema(text string) {
	text = strings.TrimLeft(text, " ")
	switch {
	case isRuleList(text):
		r.readInvopop(text)
	case rulesFollow.MatchString(text):
		r.readInvopop("description=" + text)
	case text != "-":
		setDoc(r.field, text)
	}
}

var (
	invopopFlags = []string{"required", "nullable", "omitempty", "uniqueItems", "deprecated", "readOnly", "writeOnly"}
	assignment   = regexp.MustCompile(`^(\w+|x-[\w-]+)=`)
	takesText    = regexp.MustCompile(`^(description|title|pattern|x-[\w-]+)=`)
	rulesFollow  = regexp.MustCompile(`, *enum=|,(required(,|$)|(` + strings.Join(schema.Names(), "|") + `)=)`)
	// A comma ends a rule unless a backslash comes before it.
	invopopRule = regexp.MustCompile(`(?:\\,|[^,])+`)
)

// isRuleList reports whether a jsonschema tag is invopop's list of rules, and no description.
func isRuleList(text string) bool {
	first, _, _ := strings.Cut(strings.TrimLeft(text, ","), ",")
	rest := strings.TrimPrefix(text, first)
	isSentence := strings.HasPrefix(rest, ", ") && !strings.Contains(rest, "=") // such as "required, unless it is new"
	return assignment.MatchString(first) || slices.Contains(invopopFlags, first) && !isSentence
}

// invopopRules splits a tag. Text after a comma that is no rule belongs to the
// description or pattern before it, where its author meant it to be.
func invopopRules(text string) (rules []string) {
	for _, rule := range invopopRule.FindAllString(text, -1) {
		rule = strings.ReplaceAll(rule, `\,`, ",")
		trimmed, last := strings.TrimSpace(rule), len(rules)-1
		key, _, assigns := strings.Cut(trimmed, "=")
		startsRule := slices.Contains(invopopFlags, trimmed) || assignment.MatchString(rule) || assigns && schema.Lookup(key) != nil
		switch {
		case !startsRule && last >= 0 && takesText.MatchString(rules[last]):
			rules[last] += "," + rule
		case !startsRule && !assigns && strings.Contains(trimmed, " "):
			rules = append(rules, "description="+trimmed)
		default:
			rules = append(rules, strings.TrimLeft(rule, " "))
		}
	}
	return rules
}

// formatHints are formats that say how a value is stored or shown, and ask nothing of it.
var formatHints = []string{"int32", "int64", "uint32", "uint64", "float", "double", "password", "binary", "textarea"}

// uncheckedFormats are the others that JSON Schema or OpenAPI names. invopop/jsonschema checks none.
var uncheckedFormats = []string{
	"idn-email", "idn-hostname", "iri", "iri-reference", "uri-template", "json-pointer", "relative-json-pointer", "regex", "byte", "url",
}

// readInvopop reads a list of rules, such as minimum=1,enum=a,enum=b.
func (r *tagReader) readInvopop(text string) {
	lists := map[string]*directive.Value{} // of the keywords that are repeated for each value
	for _, rule := range invopopRules(text) {
		key, operand, assigns := strings.Cut(rule, "=")
		if r.readInvopopExtra(key, operand, !assigns || operand == "true") {
			continue
		}
		if key == "example" {
			key = "examples"
		}
		k, types := schema.Lookup(key), r.field.Type.Types()
		_, knownFormat := format.Lookup(operand)
		// On a list, what does not fit a list is said of its elements.
		var within []string
		if k != nil && types == schema.Array && (k.On&schema.Array == 0 || k.Takes == schema.TakesInstances) {
			within = []string{"items"}
		}
		switch {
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

// readInvopopExtra reads a rule that is no keyword of the table, and reports whether it was one.
func (r *tagReader) readInvopopExtra(key, operand string, on bool) bool {
	f, types := r.field, r.field.Type.Types()
	switch {
	case key == "required":
		f.MarkedRequired, f.MarkedOptional = f.MarkedRequired || on, f.MarkedOptional || !on
	case key == "nullable":
		f.MarkedOptional = f.MarkedOptional || on
		r.add(nil, key, directive.Bare(strconv.FormatBool(on)))
	case key == "omitempty", key == "readOnly": // the application sets a read-only field
		f.Optional = f.Optional || on
	case key == "description":
		setDoc(f, operand)
	case (key == "type" || key == "oneof_type" || key == "anyof_type") && types == schema.Any:
		r.add(nil, "type", directive.List(operand, ";", ""))
	case key == "type":
		return types&^schema.TypeNamed(operand) == 0 // it says what the Go type does
	case key == "format" && slices.Contains(uncheckedFormats, operand):
		r.unchecked = append(r.unchecked, key+"="+operand)
	case key == "format":
		return slices.Contains(formatHints, operand)
	default:
		return key == "writeOnly" || key == "anchor" || strings.HasPrefix(key, "x-")
	}
	return true
}
