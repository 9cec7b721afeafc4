package oracle

import (
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
)

// A mender makes the documented repairs on a tree, sharing no code with the decoder's.
type mender struct {
	*document
	changed bool
	// mayDecline is set where a repair depends on more than the schema: on a float's size, or on a limit.
	mayDecline bool
	unwrapped  int
}

// arguments returns the repaired arguments, or nil if they are not JSON.
func (m *mender) arguments(text []byte, tree *jsontree.Value) *jsontree.Value {
	if slices.Contains([]string{"", "null", `""`}, strings.Trim(string(text), " \t\r\n")) {
		m.changed = true
		return jsontree.NewObject()
	}
	if tree == nil {
		return nil
	}
	return m.value(m.root, tree.Clone())
}

func (m *mender) value(node, v *jsontree.Value) *jsontree.Value {
	if v.Kind == jsontree.String {
		mended := m.text(schema.Resolve(m.root, schema.NonNull(node)), v)
		m.changed, v = m.changed || mended != v, mended
	}
	node = m.applying(node, v)
	v.Members = slices.DeleteFunc(v.Members, func(member jsontree.Member) bool {
		property := node.Get("properties").Get(member.Key)
		absent := property != nil && member.Value.Kind == jsontree.Null && !schema.IsRequired(node, member.Key) && m.types(property)&schema.Null == 0
		m.changed = m.changed || absent
		return absent
	})
	return within(node, v, m.value)
}

func (m *mender) types(node *jsontree.Value) schema.Types {
	node = schema.Resolve(m.root, node)
	var types schema.Types
	for _, branch := range node.Get("anyOf").Elements() {
		types |= m.types(branch)
	}
	if types == 0 {
		types = schema.Any
	}
	if node.Get("not").Get("const").Is(jsontree.Null) {
		types &^= schema.Null
	}
	return types & schema.TypesOf(node)
}

func (m *mender) text(node, v *jsontree.Value) *jsontree.Value {
	if m.types(node)&schema.String != 0 {
		choices := append(node.Get("enum").Strings(), node.Get("const").Str())
		choices = slices.DeleteFunc(choices, func(choice string) bool { return choice == "" || !strings.EqualFold(choice, v.Text) })
		if len(choices) == 1 && choices[0] != v.Text {
			return jsontree.NewString(choices[0])
		}
		return v
	}
	inner, err := jsontree.Parse(v.Text)
	switch {
	case err != nil || inner.Kind == jsontree.Null || inner.Kind == jsontree.String:
		return v
	case inner.Kind == jsontree.Array || inner.Kind == jsontree.Object:
		m.unwrapped++
		m.mayDecline = m.mayDecline || m.unwrapped > 4
	case inner.Text != v.Text:
		return v
	case inner.Kind == jsontree.Number && m.types(node)&schema.Fraction != 0:
		f, err := strconv.ParseFloat(inner.Text, 32)
		m.mayDecline = m.mayDecline || err != nil || jsontext.ParseDecimal(strconv.FormatFloat(f, 'e', -1, 32)).Cmp(inner.Decimal()) != 0
	}
	return inner
}
