package mcpserver

import (
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
)

// The official clients check each result against the output schema, with other
// regular expressions, other formats and floats for numbers. A result that fails
// there is lost, though its function has run. So whatever they would judge more
// strictly than the registry has is taken out of a schema, and put into words.

// makeReadable rewrites the patterns of an input schema that only Go reads.
func makeReadable(root *jsontree.Value) {
	w := newWidening(root)
	for _, node := range w.nodes {
		if expr := node.Get("pattern"); expr.Is(jsontree.String) && dialectOf(expr.Text) == goOnly {
			w.translatePattern(node)
		}
		w.translatePatternProperties(node, goOnly)
	}
	w.mendOpposites()
}

// makeCheckable changes an output schema so that each result that fits it here
// fits it in a client too. It reports false for one where that cannot be known.
func makeCheckable(root *jsontree.Value) bool {
	if !root.Is(jsontree.Object) {
		return true
	}
	// The TypeScript client takes two schemas with one $id for the same.
	root.Delete("$id")
	w := newWidening(root)
	if slices.ContainsFunc(w.nodes, hasForeignReferences) {
		return false
	}
	for _, node := range w.nodes {
		w.dropDialects(node)
		w.widenStrings(node)
		w.widenNumbers(node)
		w.widenObject(node)
	}
	w.mendOpposites()
	return true
}

// A widening changes a schema so that it admits more, never less.
type widening struct {
	root  *jsontree.Value
	nodes []*jsontree.Value // each before those inside it
	// widened has the nodes at which a client may admit what the registry does not.
	widened map[*jsontree.Value]bool
	// pruned is set once a subschema has been taken out.
	pruned bool
	// unwidened has the operand of each "not" as it was written.
	unwidened map[*jsontree.Value]*jsontree.Value
}

func newWidening(root *jsontree.Value) *widening {
	w := &widening{root: root, nodes: subschemas(root), widened: map[*jsontree.Value]bool{}, unwidened: map[*jsontree.Value]*jsontree.Value{}}
	for _, node := range w.nodes {
		if operand := node.Get("not"); operand != nil {
			w.unwidened[node] = operand.Clone()
		}
	}
	return w
}

// subschemas returns root and the schemas in it, also those that only a reference leads to.
func subschemas(root *jsontree.Value) []*jsontree.Value {
	var nodes []*jsontree.Value
	seen := map[*jsontree.Value]bool{}
	collect := func(_ string, node *jsontree.Value) {
		if !seen[node] {
			seen[node] = true
			nodes = append(nodes, node)
		}
	}
	schema.Walk(root, collect)
	for i := 0; i < len(nodes); i++ {
		if target := schema.Target(root, nodes[i]); target != nil && !seen[target] {
			schema.Walk(target, collect)
		}
	}
	return nodes
}

// drop takes keywords out of node. What they said goes into its description, where it has words.
func (w *widening) drop(node *jsontree.Value, keywords ...string) {
	for _, name := range keywords {
		operand := node.Delete(name)
		if operand == nil {
			continue
		}
		w.widened[node] = true
		keyword := schema.Lookup(name)
		w.pruned = w.pruned || keyword == nil || keyword.Takes == schema.TakesSchema
		if keyword != nil && keyword.Check(operand) == nil && keyword.Phrase(operand) != "" {
			description := node.Get("description").Str() + " It must " + keyword.Phrase(operand) + "."
			node.Set("description", jsontree.NewString(strings.TrimSpace(description)))
		}
	}
}

// hasForeignReferences reports whether node is of a draft, or has a kind of
// reference, that a client refuses or resolves in its own way.
func hasForeignReferences(node *jsontree.Value) bool {
	if draft := node.Get("$schema").Str(); draft != "" {
		known := []string{"/2020-12/", "/2019-09/", "/draft-07/", "/draft-06/"}
		if !slices.ContainsFunc(known, func(name string) bool { return strings.Contains(draft, name) }) {
			return true
		}
	}
	if ref := node.Get("$ref"); ref != nil && !strings.HasPrefix(ref.Str(), "#") {
		return true
	}
	return node.Get("$id") != nil || node.Get("$dynamicRef") != nil || node.Get("$recursiveRef") != nil
}

var ajvKeywords = []string{"id", "nullable", "$async", "formatMinimum", "formatMaximum", "formatExclusiveMinimum", "formatExclusiveMaximum"}

// dropDialects takes out the keywords of older drafts, and those that mean
// nothing here but that the TypeScript client's validator acts on or refuses.
func (w *widening) dropDialects(node *jsontree.Value) {
	for _, name := range ajvKeywords {
		node.Delete(name)
	}
	w.drop(node, "dependencies", "additionalItems")
	if node.Get("items").Is(jsontree.Array) {
		w.drop(node, "items")
	}
	if values := node.Get("enum"); values != nil && len(values.Items) == 0 {
		node.Delete("enum")
		w.widened[node] = true
	}
}

// sharedFormats are those of which each value that is valid here is valid in the clients too.
var sharedFormats = []string{"date-time", "date", "time", "duration", "hostname", "ipv4", "ipv6", "uuid"}

func (w *widening) widenStrings(node *jsontree.Value) {
	if format := node.Get("format"); format != nil && !slices.Contains(sharedFormats, format.Str()) {
		w.drop(node, "format")
	}
	if expr := node.Get("pattern"); expr.Is(jsontree.String) && dialectOf(expr.Text) >= stricterElsewhere {
		w.translatePattern(node)
	}
	w.translatePatternProperties(node, laxerElsewhere)
	// Python's $ also matches before a last line break, and it checks no format or encoding.
	for _, name := range []string{"pattern", "format", "contentEncoding", "contentMediaType"} {
		if node.Get(name) != nil {
			w.widened[node] = true
		}
	}
}

func (w *widening) translatePattern(node *jsontree.Value) {
	if translated, ok := translatePattern(node.Get("pattern").Text); ok {
		node.Set("pattern", jsontree.NewString(translated))
	} else {
		w.drop(node, "pattern")
	}
}

// translatePatternProperties translates the keys that are at least as far from the common dialect as from.
func (w *widening) translatePatternProperties(node *jsontree.Value, from dialect) {
	patterns := node.Get("patternProperties")
	for i, member := range patterns.Entries() {
		if dialectOf(member.Key) < from {
			continue
		}
		translated, ok := translatePattern(member.Key)
		if !ok || translated != member.Key && patterns.Get(translated) != nil {
			w.drop(node, "patternProperties", "additionalProperties")
			return
		}
		patterns.Members[i].Key = translated
	}
}

// maxExactInteger is 2^53-1. Above it, two integers can be one float.
var maxExactInteger = jsontext.ParseDecimal("9007199254740991")

func isLarge(v *jsontree.Value) bool {
	return v.Is(jsontree.Number) && jsontext.ParseDecimal(strings.TrimPrefix(v.Text, "-")).Cmp(maxExactInteger) > 0
}

// widenNumbers allows for numbers that a client has rounded.
func (w *widening) widenNumbers(node *jsontree.Value) {
	for _, name := range []string{"exclusiveMinimum", "exclusiveMaximum"} {
		if isLarge(node.Get(name)) {
			w.drop(node, name)
		}
	}
	operands := []*jsontree.Value{node.Get("minimum"), node.Get("maximum"), node.Get("const")}
	if slices.ContainsFunc(operands, isLarge) || slices.ContainsFunc(node.Get("enum").Elements(), isLarge) {
		w.widened[node] = true
	}
	// 0.3 is no multiple of 0.1 in floats.
	if step := node.Get("multipleOf"); step != nil && (schema.TypeOf(step) != schema.Integer || !survivesRounding(node)) {
		w.drop(node, "multipleOf")
	}
	if node.Get("uniqueItems").IsTrue() && !survivesRounding(schema.Resolve(w.root, node.Get("items"))) {
		w.drop(node, "uniqueItems")
	}
}

// survivesRounding reports whether it is plain that the values of node reach a
// client unchanged. Objects may not, since files lose their data.
func survivesRounding(node *jsontree.Value) bool {
	switch node.Get("type").Str() {
	case "string", "boolean":
		return true
	case "integer":
		low, high := node.Get("minimum"), node.Get("maximum")
		return low != nil && high != nil && !isLarge(low) && !isLarge(high)
	}
	return false
}

// inheritedNames are the properties that every object has in JavaScript.
var inheritedNames = []string{
	"constructor", "hasOwnProperty", "isPrototypeOf", "propertyIsEnumerable", "toLocaleString", "toString", "valueOf", "__proto__",
}

func (w *widening) widenObject(node *jsontree.Value) {
	if mayBeFile(node) {
		schema.Unrequire(node, "data") // it is sent in the file's own block
		w.drop(node, "minProperties", "dependentRequired")
		w.widened[node] = true
	}
	properties := node.Get("properties")
	for _, name := range inheritedNames {
		// Where such a property is absent, the TypeScript client checks the inherited function.
		if property := properties.Get(name); property != nil && !schema.IsRequired(node, name) {
			anything := jsontree.NewObject()
			if description := property.Get("description"); description != nil {
				anything.Set("description", description)
			}
			properties.Set(name, anything)
			w.widened[node], w.pruned = true, true
		}
	}
}

// mayBeFile reports whether node may describe a runtime.File, or a struct that embeds one.
func mayBeFile(node *jsontree.Value) bool {
	properties := node.Get("properties")
	if properties.Get("media_type") != nil || schema.IsRequired(node, "media_type") {
		return properties.Get("data") != nil || schema.IsRequired(node, "data")
	}
	// A schema that was written by hand may name only some of a file's keys.
	for _, property := range properties.Entries() {
		if property.Key != "name" && property.Key != "data" {
			return false
		}
	}
	isText := schema.TypesOf(properties.Get("data"))&schema.String != 0
	return schema.IsRequired(node, "data") && isText && !node.Get("additionalProperties").IsFalse()
}

// mendOpposites deals with the keywords under which a wider subschema makes the whole narrower.
func (w *widening) mendOpposites() {
	if len(w.widened) == 0 {
		return
	}
	for _, node := range slices.Backward(w.nodes) {
		if w.holdsWidened(node.Get("not")) {
			node.Set("not", w.unwidened[node])
			w.drop(node, "not")
		}
		if w.holdsWidened(node.Get("if")) {
			w.drop(node, "if", "then", "else")
		}
		if w.holdsWidened(node.Get("contains")) {
			w.drop(node, "maxContains")
		}
		if slices.ContainsFunc(node.Get("oneOf").Elements(), w.holdsWidened) {
			w.relaxOneOf(node)
		}
	}
	if !w.pruned {
		return
	}
	for _, node := range w.nodes {
		// These two depend on what the other subschemas have looked at.
		w.drop(node, "unevaluatedProperties", "unevaluatedItems")
	}
	for _, node := range w.nodes {
		if strings.HasPrefix(node.Get("$ref").Str(), "#/") && schema.Target(w.root, node) == nil {
			node.Delete("$ref")
		}
	}
}

// holdsWidened reports whether anything in node is widened. A reference may lead to something that is.
func (w *widening) holdsWidened(node *jsontree.Value) (found bool) {
	schema.Walk(node, func(_ string, inner *jsontree.Value) {
		found = found || w.widened[inner] || inner.Get("$ref") != nil
	})
	return found
}

// relaxOneOf lets a value fit several of node's alternatives, unless a tag tells them apart.
func (w *widening) relaxOneOf(node *jsontree.Value) {
	branches := node.Get("oneOf")
	if _, tags := schema.Discriminator(w.root, branches.Items); tags != nil {
		return
	}
	w.drop(node, "oneOf")
	if node.Get("anyOf") == nil {
		node.Set("anyOf", branches)
	}
}
