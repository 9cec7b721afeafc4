// Package adapt rewrites the schemas that other people's servers send as JSON Schema 2020-12 that
// a registry takes. What cannot be enforced here is taken out, so that the server decides on it.
package adapt

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/engine"
	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
)

// Limits on one schema.
const (
	maxSchemas = 20_000 // that it is made of
	maxDepth   = 64     // of schemas inside one another
	maxNotes   = 20
	// MaxText is the size in bytes at which a description or a title is cut.
	MaxText = 32 << 10
)

// A Schema is a server's schema as a registry takes it.
type Schema struct {
	JSON []byte
	// Left says what was left to the server, each with its place in the server's schema.
	Left []string
}

// Input adapts a tool's input schema, which may be nil. It cannot fail: at worst any object passes.
// rounded says that the schema's numbers have been through a float64.
func Input(root *jsontree.Value, rounded bool) Schema {
	if root == nil || root.Kind == jsontree.Null {
		root = jsontree.NewObject()
	}
	if isBareProperties(root) {
		root = jsontree.NewObject().Set("properties", root)
	}
	c := newConverter(root, rounded)
	adapted, err := c.document()
	if err == nil {
		err = makeRoot(adapted)
	}
	if err == nil {
		c.dropMisfits(adapted)
		_, err = engine.ParseSchema(adapted.String())
	}
	if err != nil {
		return Schema{outline(root).Append(nil), []string{"the whole schema: " + err.Error()}}
	}
	return Schema{adapted.Append(nil), c.notes}
}

// Output adapts a tool's output schema. JSON is nil if there is none that can be shown.
func Output(root *jsontree.Value, rounded bool) Schema {
	if len(root.Entries()) == 0 {
		return Schema{}
	}
	c := newConverter(root, rounded)
	adapted, err := c.document()
	if err == nil {
		c.dropMisfits(adapted)
		_, err = engine.ParseSchema(adapted.String())
	}
	if err != nil {
		return Schema{Left: []string{"the output schema: " + err.Error()}}
	}
	return Schema{JSON: adapted.Append(nil)} // no part of it is enforced, so what was taken out is no news
}

// makeRoot is [schema.MakeRoot]. That copies the target of a reference at the root, so the original may no longer be needed.
func makeRoot(root *jsontree.Value) error {
	reference := root.Get("$ref")
	if err := schema.MakeRoot(root); err != nil {
		return err
	}
	if reference != nil && !strings.Contains(root.String(), reference.String()) {
		defs := root.Get("$defs")
		defs.Delete(path.Base(reference.Text))
		if len(defs.Members) == 0 {
			root.Delete("$defs")
		}
	}
	return nil
}

// isBareProperties reports whether a server has sent the value of "properties" in place of its schema.
func isBareProperties(root *jsontree.Value) bool {
	hasOwnName := false
	for _, m := range root.Entries() {
		if !m.Value.Get("type").Is(jsontree.String) {
			return false
		}
		hasOwnName = hasOwnName || !schema.Find(m.Key).HoldsSchemas()
	}
	return hasOwnName
}

// outline returns a schema that any object fits, with the names and descriptions of root's properties.
func outline(root *jsontree.Value) *jsontree.Value {
	properties := jsontree.NewObject()
	members := root.Get("properties").Entries()
	for _, m := range members[:min(len(members), maxSchemas)] {
		property := jsontree.NewObject()
		if text := m.Value.Get("description").Str(); text != "" {
			property.Set("description", jsontree.NewString(jsontext.Shorten(text, MaxText)))
		}
		properties.Members = append(properties.Members, jsontree.Member{Key: m.Key, Value: property})
	}
	return jsontree.NewObject().Set("type", schema.Object.Value()).Set("properties", properties)
}

// A converter builds the new schema from the server's, which it does not change.
type converter struct {
	references
	rounded bool
	budget  int // how many more schemas may be built
	notes   []string
	// sources has the server's schema for each one that was built.
	sources map[*jsontree.Value]*jsontree.Value
	// widened has the built schemas that let more pass than their sources may.
	widened map[*jsontree.Value]bool
}

func newConverter(root *jsontree.Value, rounded bool) *converter {
	return &converter{
		references: newReferences(root), rounded: rounded, budget: maxSchemas,
		sources: map[*jsontree.Value]*jsontree.Value{}, widened: map[*jsontree.Value]bool{},
	}
}

// document converts the root, and all that its references lead to.
func (c *converter) document() (*jsontree.Value, error) {
	root := c.convert(c.root, place{})
	c.built[c.root] = root
	defs := jsontree.NewObject()
	for i := 0; i < len(c.wanted) && c.budget >= 0; i++ { // converting one may add others
		target := c.wanted[i]
		c.built[target] = c.convert(target, place{partial: true})
		defs.Members = append(defs.Members, jsontree.Member{Key: c.names[target], Value: c.built[target]})
	}
	if c.budget < 0 {
		return nil, fmt.Errorf("it is made of more than %d schemas", maxSchemas)
	}
	if len(defs.Members) > 0 {
		root.Set("$defs", defs)
	}
	c.cutLoops(root)
	c.spreadWidening(root)
	return root, nil
}

// leave takes a keyword out of a built schema, if it is there, and so leaves it to the server.
func (c *converter) leave(node *jsontree.Value, keyword, why string) {
	node.Delete(keyword)
	c.widened[node] = true
	c.note(node, keyword, why)
}

func (c *converter) note(node *jsontree.Value, keyword, why string) {
	if len(c.notes) > maxNotes {
		return
	}
	note := jsontext.Shorten(c.pointer(c.sources[node])+"/"+keyword, 200) + " " + why
	switch {
	case slices.Contains(c.notes, note):
	case len(c.notes) == maxNotes:
		c.notes = append(c.notes, "and more")
	default:
		c.notes = append(c.notes, note)
	}
}

// dropMisfits takes out the defaults and examples that break their own schema.
func (c *converter) dropMisfits(root *jsontree.Value) {
	// A compiler's schema must not change under it, so the changes wait until all is judged.
	rules := schema.NewCompiler(root)
	var badDefaults []*jsontree.Value
	goodExamples := map[*jsontree.Value][]*jsontree.Value{}
	schema.Walk(root, func(_ string, node *jsontree.Value) {
		misfits := func(v *jsontree.Value) bool { return engine.Misfit(v, rules.Rule(node)) != "" }
		if value := node.Get("default"); value != nil && misfits(value) {
			badDefaults = append(badDefaults, node)
		}
		if examples := node.Get("examples"); examples != nil {
			goodExamples[node] = slices.DeleteFunc(slices.Clone(examples.Items), misfits)
		}
	})
	for _, node := range badDefaults {
		if value := node.Delete("default"); value.Kind != jsontree.Null { // other languages write null for no default
			c.note(node, "default", "does not fit its schema")
		}
	}
	for node, examples := range goodExamples {
		node.Set("examples", jsontree.NewArray(examples...))
		if len(examples) == 0 {
			node.Delete("examples")
		}
	}
}
