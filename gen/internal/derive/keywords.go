package derive

import (
	"cmp"
	"errors"
	"fmt"
	"go/token"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/directive"
	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/engine"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
)

// keywords narrows node, the schema of t, and has it checked once it is whole.
func (b *builder) keywords(node *jsontree.Value, t *model.Type, label string, keywords []model.Keyword) {
	keywords = slices.DeleteFunc(slices.Clone(keywords), func(k model.Keyword) bool { return k.Name == "nullable" })
	if t = t.Shape(); t.Kind == model.Invalid || len(keywords) == 0 {
		return
	}
	// The type decides how the other operands are read.
	keywords = slices.SortedStableFunc(slices.Values(keywords), func(a, b model.Keyword) int { return rank[a.Name] - rank[b.Name] })
	sound := true
	for _, k := range keywords {
		if err := b.keyword(node, t, label, k); err != nil {
			b.blame(k, label, err.Error())
			sound = false
		}
	}
	b.checks = append(b.checks, func(rules *schema.Compiler) {
		if why := withinRange(rules, node, t).Conflict(); why != "" && sound {
			b.errorf(keywords[0].Pos, label, "%s", why)
		}
	})
}

func (b *builder) keyword(node *jsontree.Value, t *model.Type, label string, k model.Keyword) error {
	if k.Name == "type" {
		if t.Types() != schema.Any || k.Value == nil {
			return errors.New("type=NAME is for a value that can be anything, such as one with its own JSON methods")
		}
		node.Delete("examples") // the hint at its form may not fit
		names := k.Value.JSON
		if names == nil {
			names = jsontree.NewArray()
			for _, part := range k.Value.Parts {
				names.Items = append(names.Items, jsontree.NewString(part.Text))
			}
		}
		return schema.Merge(node, node, jsontree.NewObject().Set("type", names))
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
	case keyword.Takes == schema.TakesInstance:
		b.checkInstance(node, t, operand, k.Pos, label, k.Name)
	case keyword.Takes == schema.TakesInstances && (b.input || keyword.Constrains()):
		if len(operand.Items) == 0 {
			return fmt.Errorf("%s needs at least one value", k.Name)
		}
		if k.Name == "enum" && (isClosed(t) || t.Enum != nil && !k.IsOn()) {
			if err := checkAmongConstants(t, operand); err != nil {
				return err
			}
		}
		for _, value := range operand.Items {
			b.checkInstance(node, t, value, k.Pos, label, k.Name+" value")
		}
	case keyword.Takes == schema.TakesInstances:
		return nil // examples of arguments leave out what a result always has
	}
	isInferred := t.Enum != nil || t.Kind == model.Stated || t.Example != nil
	if isInferred && slices.Contains([]string{"enum", "const", "format", "pattern"}, k.Name) && !slices.ContainsFunc(t.Keywords, isExamples) {
		node.Delete("examples") // they may no longer fit
	}
	return schema.Narrow(node, keyword, operand)
}

func isExamples(k model.Keyword) bool { return k.Name == "examples" }

// checkAmongConstants reports a value of enum= that the closed enum t lacks.
func checkAmongConstants(t *model.Type, operand *jsontree.Value) error {
	var constants []*jsontree.Value
	for _, c := range t.Enum {
		constants = append(constants, c.Value)
	}
	for _, value := range operand.Items {
		if !slices.ContainsFunc(constants, value.Equal) {
			return fmt.Errorf("%s is none of its type's constants, %s; to let in other values, write openEnum on this line", schema.Show(value), schema.List(constants))
		}
	}
	return nil
}

// checkInstance has a value checked against the schema that it stands in.
func (b *builder) checkInstance(node *jsontree.Value, t *model.Type, value *jsontree.Value, pos token.Position, label, what string) {
	blamed := model.Keyword{Pos: pos}
	if name, _, _ := strings.Cut(what, " "); schema.Lookup(name) != nil {
		blamed.Name = name
	}
	b.checks = append(b.checks, func(rules *schema.Compiler) {
		if why := cmp.Or(engine.Misfit(value, rules.Rule(node)), outOfRange(value, t)); why != "" {
			b.blame(blamed, label, fmt.Sprintf("%s %s does not fit: %s", what, schema.Show(value), why))
		}
	})
}

// operandOf reads what a keyword was given, for a value of the types that t has.
func operandOf(k *schema.Keyword, v *directive.Value, types schema.Types, t *model.Type) (*jsontree.Value, error) {
	switch {
	case v == nil && k.Takes == schema.TakesFlag:
		return jsontree.NewBool(true), nil
	case v == nil:
		return nil, fmt.Errorf("needs a value, as in %s=VALUE", k.Name)
	case k.Takes == schema.TakesText:
		return jsontree.NewString(v.Text()), nil
	case k.Takes == schema.TakesInstances:
		return instances(v, types)
	case v.JSON != nil:
		return v.JSON.Clone(), nil
	case k.Takes != schema.TakesInstance:
		return scalar(directive.Part{Text: v.Text()}, schema.Any)
	case types == schema.Array && v.Raw != "null" && t.Elem != nil:
		return instances(v, t.Elem.Types())
	case len(v.Parts) == 1:
		return scalar(v.Parts[0], types)
	}
	return jsontree.NewString(v.Raw), nil
}

// instances reads a JSON array, or a list written a,b,c.
func instances(v *directive.Value, types schema.Types) (*jsontree.Value, error) {
	if v.JSON.Is(jsontree.Array) {
		return v.JSON.Clone(), nil
	} else if v.JSON != nil {
		return jsontree.NewArray(v.JSON.Clone()), nil
	}
	list := jsontree.NewArray()
	for _, part := range v.Parts {
		value, err := scalar(part, types)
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

// scalar reads a word as a string where it is quoted or only a string will do,
// and otherwise as the JSON that it spells, if any.
func scalar(part directive.Part, types schema.Types) (*jsontree.Value, error) {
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
