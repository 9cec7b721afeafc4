package loader

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/directive"
	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/jsontree"
)

// textRules are go-playground/validator's rules for strings, as a keyword and its operand.
var textRules = map[string][2]string{
	"email":               {"format", "email"},
	"url":                 {"format", "uri"},
	"uri":                 {"format", "uri"},
	"uuid":                {"format", "uuid"},
	"uuid_rfc4122":        {"format", "uuid"},
	"ipv4":                {"format", "ipv4"},
	"ipv6":                {"format", "ipv6"},
	"hostname":            {"format", "hostname"},
	"hostname_rfc1123":    {"format", "hostname"},
	"datetime=2006-01-02": {"format", "date"},

	"datetime=2006-01-02T15:04:05Z07:00": {"format", "date-time"},

	"uuid4":       {"pattern", `^[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$`},
	"http_url":    {"pattern", `^[Hh][Tt][Tt][Pp][Ss]?://[^\s/?#]+\S*$`},
	"alpha":       {"pattern", `^[a-zA-Z]+$`},
	"alphanum":    {"pattern", `^[a-zA-Z0-9]+$`},
	"number":      {"pattern", `^[0-9]+$`},
	"numeric":     {"pattern", `^[-+]?[0-9]+(\.[0-9]+)?$`},
	"hexadecimal": {"pattern", `^(0[xX])?[0-9a-fA-F]+$`},
	"ascii":       {"pattern", `^[\x00-\x7F]*$`},
	"lowercase":   {"pattern", `^[^\p{Lu}\p{Lt}]+$`},
	"uppercase":   {"pattern", `^[^\p{Ll}\p{Lt}]+$`},
	"e164":        {"pattern", `^\+[1-9]?[0-9]{7,14}$`},
	"base64":      {"contentEncoding", "base64"},
}

var (
	affixRules  = map[string][2]string{"startswith": {"^", ""}, "endswith": {"", "$"}, "contains": {"", ""}}
	numberRules = map[string]string{"min": "minimum", "gte": "minimum", "gt": "exclusiveMinimum", "max": "maximum", "lte": "maximum", "lt": "exclusiveMaximum", "len": "const", "eq": "const"}
	sizeNames   = map[model.Kind]string{model.String: "Length", model.Slice: "Items", model.Array: "Items", model.Map: "Properties"}
	oneOfWords  = regexp.MustCompile(`'[^']*'|\S+`)
	unescape    = strings.NewReplacer("0x2C", ",", "0x7C", "|")
)

// validate reads a tag of go-playground/validator.
func (r *tagReader) validate(text string) {
	t, within := r.field.Type, []string(nil)
	for rule := range strings.SplitSeq(text, ",") {
		switch rule = strings.TrimSpace(rule); {
		case rule == "" || rule == "-":
		case rule == "omitempty" || rule == "omitnil" || rule == "omitzero":
			r.field.Optional = r.field.Optional || within == nil
			// A caller can leave the zero value out, but a result that writes it must not fail for it.
			writesZero := t.Kind != model.Pointer && (within != nil || len(r.field.Written) == 0)
			r.mayBeZero = r.dir == outward && rule != "omitnil" && writesZero
		case rule == "dive" && sizeNames[t.Deref().Kind] != "" && t.Deref().Elem != nil:
			step := "items"
			if t.Deref().Kind == model.Map {
				step = "values"
			}
			t, within, r.mayBeZero = t.Deref().Elem, append(slices.Clip(within), step), false
		case rule == "required":
			r.field.MarkedRequired = r.field.MarkedRequired || within == nil
			r.nonZero(t, within)
		case rule == "keys":
			r.refused = append(r.refused, rule)
			return
		case strings.Contains(rule, "|") || !r.rule(t.Deref(), within, unescape.Replace(rule)):
			r.refused = append(r.refused, rule)
		}
	}
}

// nonZero rules out the zero value, as "required" does.
func (r *tagReader) nonZero(t *model.Type, within []string) {
	switch {
	case t.Kind == model.String && t.Enum == nil:
		r.add(within, "minLength", directive.Bare("1"))
	case t.Kind == model.Bool:
		r.add(within, "const", directive.Bare("true"))
	case t.Kind == model.Int || t.Kind == model.Float:
		r.exclude(within, jsontree.NewInt(0))
	}
}

func (r *tagReader) exclude(within []string, value *jsontree.Value) {
	operand := jsontree.NewObject().Set("const", value)
	r.add(within, "not", &directive.Value{Raw: operand.String(), JSON: operand})
}

// rule adds one rule about a value of type t, and reports whether it could.
func (r *tagReader) rule(t *model.Type, within []string, rule string) bool {
	name, operand, _ := strings.Cut(rule, "=")
	isText := t.Kind == model.String
	isNumber := t.Kind == model.Int || t.Kind == model.Float
	affix, isAffix := affixRules[name]
	switch {
	case (isText || t.Kind == model.Text) && textRules[rule][0] != "":
		r.add(within, textRules[rule][0], directive.Bare(textRules[rule][1]))
	case t.Kind == model.URL && textRules[rule][1] == "uri":
		r.add(within, "format", directive.Bare("uri"))
	case isText && isAffix:
		r.add(within, "pattern", directive.Bare(affix[0]+regexp.QuoteMeta(operand)+affix[1]))
	case name == "oneof" && (isText || isNumber):
		list := &directive.Value{Raw: operand}
		for _, word := range oneOfWords.FindAllString(operand, -1) {
			list.Parts = append(list.Parts, directive.Part{Text: strings.Trim(word, "'"), Quoted: isText})
		}
		r.add(within, "enum", list)
	case name == "eq" && (isText || t.Kind == model.Bool):
		r.add(within, "const", &directive.Value{Raw: operand, Parts: []directive.Part{{Text: operand, Quoted: isText}}})
	case name == "ne" && isText:
		r.exclude(within, jsontree.NewString(operand))
	case name == "ne" && isNumber && jsontext.IsNumber(operand):
		r.exclude(within, jsontree.NewNumber(operand))
	case isNumber && numberRules[name] != "":
		r.add(within, numberRules[name], directive.Bare(operand))
	case isNumber && (rule == "latitude" || rule == "longitude"):
		limit := map[string]string{"latitude": "90", "longitude": "180"}[rule]
		r.add(within, "minimum", directive.Bare("-"+limit))
		r.add(within, "maximum", directive.Bare(limit))
	case isNumber && (rule == "number" || rule == "numeric"):
	case rule == "unique" && sizeNames[t.Kind] == "Items":
		r.add(within, "uniqueItems", nil)
	default:
		return r.size(sizeNames[t.Kind], within, name, operand)
	}
	return true
}

// size adds a rule that compares a length or a count.
func (r *tagReader) size(of string, within []string, name, operand string) bool {
	n, err := strconv.Atoi(operand)
	if err != nil || of == "" || numberRules[name] == "" {
		return false
	}
	n += map[string]int{"gt": 1, "lt": -1}[name]
	if !slices.Contains([]string{"max", "lte", "lt"}, name) {
		r.add(within, "min"+of, directive.Bare(strconv.Itoa(n)))
	}
	if !slices.Contains([]string{"min", "gte", "gt"}, name) {
		r.add(within, "max"+of, directive.Bare(strconv.Itoa(n)))
	}
	return true
}
