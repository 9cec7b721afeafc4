package loader

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/engine"
	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
)

// A validatorRule is one rule of go-playground/validator, such as min=1.
type validatorRule struct{ name, operand string }

var (
	unescape   = strings.NewReplacer("0x2C", ",", "0x7C", "|")
	oneOfWords = regexp.MustCompile(`'[^']*'|\S+`)
)

// parseRule keeps an operand's spaces, which count in startswith=Bearer and the like.
func parseRule(text string) validatorRule {
	name, operand, _ := strings.Cut(text, "=")
	return validatorRule{strings.TrimSpace(name), unescape.Replace(operand)}
}

// words splits the operand of oneof, oneofci or noneof.
func (r validatorRule) words() []string {
	words := oneOfWords.FindAllString(r.operand, -1)
	for i, word := range words {
		words[i] = strings.ReplaceAll(word, "'", "")
	}
	return words
}

// A constraint is a schema keyword and its operand.
type constraint struct {
	keyword string
	operand *jsontree.Value
}

func withPattern(pattern string) constraint {
	return constraint{"pattern", jsontree.NewString(pattern)}
}

func withoutPattern(pattern string) constraint {
	return constraint{"not", jsontree.NewObject().Set("type", schema.String.Value()).Set("pattern", jsontree.NewString(pattern))}
}

func otherThan(value *jsontree.Value) constraint {
	return constraint{"not", jsontree.NewObject().Set("const", value)}
}

// satisfiedBy reports whether value meets all of constraints.
func satisfiedBy(constraints []constraint, value *jsontree.Value) bool {
	return !slices.ContainsFunc(constraints, func(c constraint) bool {
		return engine.Misfit(value, schema.Compile(jsontree.NewObject().Set(c.keyword, c.operand))) != ""
	})
}

var (
	// boundNames has the keyword of each comparison, and sizeNames what follows "min" and "max" for each kind with a size.
	boundNames = map[string]string{
		"min": "minimum", "gte": "minimum", "gt": "exclusiveMinimum",
		"max": "maximum", "lte": "maximum", "lt": "exclusiveMaximum",
		"len": "const", "eq": "const",
	}
	sizeNames    = map[model.Kind]string{model.String: "Length", model.Slice: "Items", model.Array: "Items", model.Map: "Properties"}
	numberRanges = map[string][2]int{"latitude": {-90, 90}, "longitude": {-180, 180}, "port": {1, 65535}}
)

// constraints translates a rule to schema keywords, and reports whether it could.
func (t validatorTarget) constraints(r validatorRule) ([]constraint, bool) {
	if t.isURL && (r.name == "url" || r.name == "uri") {
		return t.textConstraints(textRule{format: "uri"}), true
	}
	if spec, ok := textRuleOf(r); ok && t.isText() {
		return t.textConstraints(spec), true
	}
	if values, ok := t.values(r); ok {
		return []constraint{listConstraint(r.name, values)}, true
	}
	switch {
	case t.isNumber():
		return t.numberConstraints(r)
	case t.shape.Kind == model.Quoted && t.shape.Elem.Kind == model.Int:
		return quotedConstraints(r)
	case r.name == "boolean":
		return nil, t.shape.Kind == model.Bool
	case r == validatorRule{name: "unique"} && sizeNames[t.shape.Kind] == "Items":
		elem, ok := t.element()
		return []constraint{{"uniqueItems", jsontree.NewBool(true)}}, ok && (elem.isUUID() || hasOneSpelling(elem.shape))
	}
	return sizeConstraints(sizeNames[t.shape.Kind], r)
}

func (t validatorTarget) textConstraints(spec textRule) (constraints []constraint) {
	if spec.format != "" {
		constraints = append(constraints, constraint{"format", jsontree.NewString(spec.format)})
	}
	if spec.encoding != "" {
		constraints = append(constraints, constraint{"contentEncoding", jsontree.NewString(spec.encoding)})
	}
	if t.dir == inResults && constraints != nil {
		return constraints // the rest is for what reaches the validator
	}
	if spec.pattern != "" {
		constraints = append(constraints, withPattern(spec.pattern))
	}
	if spec.excluded != "" {
		constraints = append(constraints, withoutPattern(spec.excluded))
	}
	if spec.maxLength > 0 {
		constraints = append(constraints, constraint{"maxLength", jsontree.NewInt(spec.maxLength)})
	}
	return constraints
}

// values returns what eq, ne, oneof or noneof lists.
func (t validatorTarget) values(r validatorRule) (values []*jsontree.Value, ok bool) {
	if t.shape.Kind == model.Quoted {
		values, ok = t.unquoted().values(r)
		for i, value := range values {
			values[i] = jsontree.NewString(value.String())
		}
		// Only an integer or a boolean has just one spelling there.
		return values, ok && (t.shape.Elem.Kind == model.Int || t.shape.Elem.Kind == model.Bool)
	}
	words, isList := []string{r.operand}, r.name == "oneof" || r.name == "noneof"
	if isList {
		words = r.words()
	} else if r.name != "eq" && r.name != "ne" {
		return nil, false
	}
	for _, word := range words {
		value := t.value(word)
		// A list is compared as text, so 01 is never 1.
		if value == nil || isList && value.Text != word && t.shape.Kind == model.Int {
			return nil, false
		}
		values = append(values, value)
	}
	return values, len(values) > 0
}

// value reads an operand as the validator does, or returns nil.
func (t validatorTarget) value(word string) *jsontree.Value {
	trimmed := strings.TrimSpace(word)
	switch t.shape.Kind {
	case model.String:
		return jsontree.NewString(word)
	case model.Bool:
		if b, err := strconv.ParseBool(trimmed); err == nil {
			return jsontree.NewBool(b)
		}
	case model.Int, model.Float:
		if n, err := strconv.ParseInt(trimmed, 0, 64); err == nil && t.shape.Kind == model.Int {
			return jsontree.NewNumber(strconv.FormatInt(n, 10))
		}
		if jsontext.IsNumber(trimmed) {
			return jsontree.NewNumber(trimmed)
		}
		if f, err := strconv.ParseFloat(trimmed, 64); err == nil && jsontext.IsNumber(fmt.Sprint(f)) {
			return jsontree.NewNumber(fmt.Sprint(f))
		}
	}
	return nil
}

// listConstraint translates eq, ne, oneof or noneof.
func listConstraint(name string, values []*jsontree.Value) constraint {
	switch name {
	case "eq":
		return constraint{"const", values[0]}
	case "ne":
		return otherThan(values[0])
	case "noneof":
		return constraint{"not", jsontree.NewObject().Set("enum", jsontree.NewArray(values...))}
	}
	return constraint{"enum", jsontree.NewArray(values...)}
}

func (t validatorTarget) numberConstraints(r validatorRule) ([]constraint, bool) {
	if limits, ok := numberRanges[r.name]; ok {
		return []constraint{{"minimum", jsontree.NewInt(limits[0])}, {"maximum", jsontree.NewInt(limits[1])}}, true
	}
	if value := t.value(r.operand); value != nil && boundNames[r.name] != "" {
		return []constraint{{boundNames[r.name], value}}, true
	}
	return nil, r.name == "number" || r.name == "numeric"
}

// quotedConstraints translates the rules on the sign of an integer inside a string.
func quotedConstraints(r validatorRule) ([]constraint, bool) {
	switch r {
	case validatorRule{"gt", "0"}, validatorRule{"min", "1"}, validatorRule{"gte", "1"}:
		return []constraint{withPattern(`^[1-9]`)}, true
	case validatorRule{"min", "0"}, validatorRule{"gte", "0"}:
		return []constraint{withPattern(`^[0-9]`)}, true
	}
	return nil, r.name == "number" || r.name == "numeric"
}

// sizeConstraints translates a rule that compares a length or a count. of is one of sizeNames.
func sizeConstraints(of string, r validatorRule) (constraints []constraint, ok bool) {
	n, err := strconv.ParseInt(strings.TrimSpace(r.operand), 0, 32)
	bound := boundNames[r.name]
	if err != nil || of == "" || bound == "" {
		return nil, false
	}
	size := int(n) + map[string]int{"gt": 1, "lt": -1}[r.name]
	if bound != "maximum" && bound != "exclusiveMaximum" {
		constraints = append(constraints, constraint{"min" + of, jsontree.NewInt(max(size, 0))})
	}
	if bound != "minimum" && bound != "exclusiveMinimum" {
		constraints = append(constraints, constraint{"max" + of, jsontree.NewInt(size)})
	}
	return constraints, size >= 0 || strings.HasSuffix(strings.ToLower(bound), "minimum")
}

// hasOneSpelling reports whether equal Go values of t are equal in JSON too,
// as "60s" and "1m" are not, nor two numbers that round to one float.
func hasOneSpelling(t *model.Type) bool {
	switch t.Kind {
	case model.String, model.Int, model.Bool:
		return true
	case model.Array:
		return hasOneSpelling(t.Elem)
	case model.Struct:
		return !slices.ContainsFunc(t.Fields, func(f *model.Field) bool {
			return !hasOneSpelling(f.Type) || mayBeLeftOut(f)
		})
	}
	return false
}

func mayBeLeftOut(f *model.Field) bool {
	return !f.MarkedRequired && (f.Optional || f.MarkedOptional || f.HasDefault())
}
