package derive

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/directive"
	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/engine"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
)

// applyKeywords narrows node, the schema of t, and queues a check that some value can still meet it.
func (b *builder) applyKeywords(node *jsontree.Value, t *model.Type, label string, keywords []model.Keyword) {
	keywords = slices.DeleteFunc(slices.Clone(keywords), func(k model.Keyword) bool { return k.Name == "nullable" })
	t = t.Shape()
	if t.Kind == model.Invalid || len(keywords) == 0 {
		return
	}
	// type= comes first, as it decides how the other operands are read.
	slices.SortStableFunc(keywords, func(a, b model.Keyword) int { return rank(a.Name) - rank(b.Name) })
	allApplied := true
	for _, k := range keywords {
		if err := b.applyKeyword(node, t, label, k); err != nil {
			b.blame(k, label, err.Error())
			allApplied = false
		}
	}
	b.checks = append(b.checks, func(rules *schema.Compiler) {
		if why := withinRange(rules, node, t).Conflict(); why != "" && allApplied {
			b.errorf(keywords[0].Pos, label, "%s", why)
		}
	})
}

// applyType narrows node, the schema of t, by type=NAMES.
func applyType(node *jsontree.Value, t *model.Type, value *directive.Value) error {
	if t.Types() != schema.Any || value == nil {
		return errors.New("type=NAME is for a value that can be anything, such as one with its own JSON methods")
	}
	node.Delete("examples") // the hint at its form may not fit
	names := jsontree.NewArray()
	for _, part := range value.Parts {
		names.Items = append(names.Items, jsontree.NewString(part.Text))
	}
	return schema.Merge(node, node, jsontree.NewObject().Set("type", cmp.Or(value.JSON, names)))
}

// applyKeyword narrows node, the schema of t, by k, or says why k does not fit.
func (b *builder) applyKeyword(node *jsontree.Value, t *model.Type, label string, k model.Keyword) error {
	if k.Name == "type" {
		return applyType(node, t, k.Value)
	}
	keyword := schema.Lookup(k.Name)
	schema.KeepOneSpelling(node, keyword)
	types := schema.TypesOf(node) & t.Types()
	if types&keyword.On == 0 {
		hint := ""
		if t.Types() == schema.Array && t.Elem != nil && t.Elem.Types()&keyword.On != 0 {
			hint = "; for its elements, write items." + k.Name
		}
		return fmt.Errorf("%s applies to %s, and this is %s%s", k.Name, keyword.On, types, hint)
	}
	if t.Kind == model.Union && keyword.Constrains() {
		return fmt.Errorf("%s cannot be set on a union; set it on its variants, with //toolgen:type", k.Name)
	}
	if k.Name == "enum" && types == schema.Array && k.Value != nil && k.Value.JSON == nil {
		return errors.New("enum lists whole arrays here; for its elements, write items.enum")
	}
	operand, err := operandOf(keyword, k.Value, types, t)
	if err != nil {
		return fmt.Errorf("%s %w", k.Name, err)
	}
	switch {
	case k.Name == "default" && !b.input:
		return nil // a struct that also comes in may have one
	case k.Name == "format" && model.Leaves[t.Kind].Keyword != "" && !operand.Equal(node.Get("format")):
		return fmt.Errorf("format=%s does not fit the way that its type is written", operand.Text)
	case keyword.Takes == schema.TakesInstance: // one value: default, const
		b.checkInstance(node, t, operand, k, label, k.Name)
	case keyword.Takes == schema.TakesInstances && (b.input || keyword.Constrains()): // a list of values: enum, examples
		if len(operand.Items) == 0 {
			return fmt.Errorf("%s needs at least one value", k.Name)
		}
		if k.Name == "enum" && (t.IsClosedEnum() || t.Enum != nil && !k.IsOn()) {
			if err := checkAmongConstants(t, operand); err != nil {
				return err
			}
		}
		for _, value := range operand.Items {
			b.checkInstance(node, t, value, k, label, k.Name+" value")
		}
	case keyword.Takes == schema.TakesInstances:
		return nil // examples of arguments leave out what a result always has
	}
	hasInferredExamples := (t.Enum != nil || t.Kind == model.Stated || t.Example != nil) && !t.Keywords.Has("examples")
	if hasInferredExamples && slices.Contains([]string{"enum", "const", "format", "pattern"}, k.Name) {
		node.Delete("examples") // they may no longer fit
	}
	return schema.Narrow(node, keyword, operand)
}

// checkAmongConstants reports a value of enum= that the closed enum t lacks.
func checkAmongConstants(t *model.Type, operand *jsontree.Value) error {
	var constants []*jsontree.Value
	for _, c := range t.Enum {
		constants = append(constants, c.Value)
	}
	for _, value := range operand.Items {
		if !slices.ContainsFunc(constants, value.Equal) {
			return fmt.Errorf("%s is none of its type's constants, %s; to let in other values, write openEnum on this line",
				schema.Show(value), schema.List(constants))
		}
	}
	return nil
}

// checkInstance queues a check that a value which k gives, such as a default, fits node. what names it in the message.
func (b *builder) checkInstance(node *jsontree.Value, t *model.Type, value *jsontree.Value, k model.Keyword, label, what string) {
	b.checks = append(b.checks, func(rules *schema.Compiler) {
		if why := cmp.Or(engine.Misfit(value, rules.Rule(node)), outOfRange(value, t)); why != "" {
			b.blame(k, label, fmt.Sprintf("%s %s does not fit: %s", what, schema.Show(value), why))
		}
	})
}

// operandOf reads the value of a keyword. The types of t decide whether a bare word is a string.
func operandOf(k *schema.Keyword, v *directive.Value, types schema.Types, t *model.Type) (*jsontree.Value, error) {
	switch {
	case v == nil && k.Takes == schema.TakesFlag:
		return jsontree.NewBool(true), nil
	case v == nil:
		return nil, fmt.Errorf("needs a value, as in %s=VALUE", k.Name)
	case k.Takes == schema.TakesText:
		return jsontree.NewString(v.Text()), nil
	case k.Takes == schema.TakesInstances:
		return parseList(v, types)
	case v.JSON != nil:
		return v.JSON.Clone(), nil
	case k.Takes != schema.TakesInstance:
		return parseScalar(directive.Part{Text: v.Text()}, schema.Any)
	case types == schema.Array && v.Raw != "null" && t.Elem != nil:
		return parseList(v, t.Elem.Types())
	case len(v.Parts) == 1:
		return parseScalar(v.Parts[0], types)
	}
	return jsontree.NewString(v.Raw), nil
}

// parseList reads a JSON array, or a list written a,b,c.
func parseList(v *directive.Value, types schema.Types) (*jsontree.Value, error) {
	if v.JSON.Is(jsontree.Array) {
		return v.JSON.Clone(), nil
	}
	if v.JSON != nil {
		return jsontree.NewArray(v.JSON.Clone()), nil
	}
	list := jsontree.NewArray()
	for _, part := range v.Parts {
		value, err := parseScalar(part, types)
		if part == (directive.Part{}) {
			err = errors.New(`has an empty entry; write a,b,c with no spaces, and "" for an empty string`)
		} else if !part.Quoted && strings.HasPrefix(part.Text, "[") {
			err = errors.New(`is not a JSON array; write ["a","b"] or a,b`)
		}
		if err != nil {
			return list, err
		}
		list.Items = append(list.Items, value)
	}
	return list, nil
}

// parseScalar reads a word as a string where it is quoted or only a string will do,
// and otherwise as the JSON that it spells, if any.
func parseScalar(part directive.Part, types schema.Types) (*jsontree.Value, error) {
	if part.Quoted {
		return jsontree.NewString(part.Text), nil
	}
	if part.Text == "null" && types != schema.Any {
		return nil, errors.New(`cannot be null; leave it out, or write "null" for that string`)
	}
	if value, err := jsontree.Parse(part.Text); err == nil && types != schema.String {
		return value, nil
	}
	return jsontree.NewString(part.Text), nil
}
