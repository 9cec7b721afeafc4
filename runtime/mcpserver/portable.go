package mcpserver

import (
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
	"github.com/toolgen/toolgen/runtime/internal/translate"
)

// inputTarget is an input schema as clients take it. They read it, and check no value against it.
var inputTarget = &translate.Target{}

// outputTarget is an output schema as clients take it. The official ones check each result
// against it, with other regular expressions, other formats and floats for numbers. A result
// that fails there is lost, though its function has run. So whatever they would judge more
// strictly than the registry is dropped.
var outputTarget = &translate.Target{
	ChecksValues: true, Refuses: isStricterInClients, Lenient: isLaxerInClients, Loosen: loosenForClients,
}

// sharedFormats are the formats whose valid values are all valid in the clients too.
var sharedFormats = []string{"date-time", "date", "time", "duration", "hostname", "ipv4", "ipv6", "uuid"}

// isStricterInClients reports whether a client could refuse a valid result because of one keyword of node.
func isStricterInClients(root, node *jsontree.Value, keyword jsontree.Member) bool {
	operand := keyword.Value
	switch keyword.Key {
	case "dependencies", "additionalItems": // from older drafts
		return true
	case "items": // so is a list of items
		return operand.Is(jsontree.Array)
	case "format":
		return !slices.Contains(sharedFormats, operand.Str())
	case "exclusiveMinimum", "exclusiveMaximum":
		return translate.IsLarge(operand)
	case "multipleOf": // 0.3 is no multiple of 0.1 in floats
		return schema.TypeOf(operand) != schema.Integer || !survivesRounding(node)
	case "uniqueItems":
		return operand.IsTrue() && !survivesRounding(schema.Resolve(root, node.Get("items")))
	case "minProperties", "dependentRequired":
		return mayBeFile(node)
	}
	return false
}

// isLaxerInClients reports whether a client may accept a value that node's own keywords refuse.
func isLaxerInClients(node *jsontree.Value) bool {
	// Python's $ also matches before a last line break, and it checks no format or encoding.
	if translate.HasAny(node, "pattern", "format", "contentEncoding", "contentMediaType") {
		return true
	}
	numbers := append([]*jsontree.Value{node.Get("minimum"), node.Get("maximum"), node.Get("const")}, node.Get("enum").Elements()...)
	return slices.ContainsFunc(numbers, translate.IsLarge) || mayBeFile(node) || len(optionalInheritedProperties(node)) > 0
}

// ajvKeywords mean nothing here, but the TypeScript client's validator acts on them or refuses them.
var ajvKeywords = []string{"id", "nullable", "$async", "formatMinimum", "formatMaximum", "formatExclusiveMinimum", "formatExclusiveMaximum"}

func loosenForClients(node *jsontree.Value) {
	for _, name := range ajvKeywords {
		node.Delete(name)
	}
	for _, property := range optionalInheritedProperties(node) {
		translate.SpellOut(property)
		property.Members = slices.DeleteFunc(property.Members, func(m jsontree.Member) bool { return m.Key != "description" })
	}
	if mayBeFile(node) {
		schema.Unrequire(node, "data") // it is sent in the file's own block
	}
}

// inheritedNames are the properties that every object has in JavaScript.
var inheritedNames = []string{
	"constructor", "hasOwnProperty", "isPrototypeOf", "propertyIsEnumerable", "toLocaleString", "toString", "valueOf", "__proto__",
}

// optionalInheritedProperties returns the schemas of the optional properties with such a name.
// Where one is absent, the TypeScript client checks the inherited function against its schema.
func optionalInheritedProperties(node *jsontree.Value) (schemas []*jsontree.Value) {
	for _, m := range node.Get("properties").Entries() {
		if slices.Contains(inheritedNames, m.Key) && !schema.IsRequired(node, m.Key) {
			schemas = append(schemas, m.Value)
		}
	}
	return schemas
}

// survivesRounding reports whether the values of node are sure to reach a
// client unchanged. Objects may not, since files lose their data.
func survivesRounding(node *jsontree.Value) bool {
	switch node.Get("type").Str() {
	case "string", "boolean":
		return true
	case "integer":
		low, high := node.Get("minimum"), node.Get("maximum")
		return low != nil && high != nil && !translate.IsLarge(low) && !translate.IsLarge(high)
	}
	return false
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

// hasForeignReferences reports whether node is of a draft, or has a kind of
// reference, that a client refuses or resolves in its own way.
func hasForeignReferences(node *jsontree.Value) bool {
	draft := node.Get("$schema").Str()
	known := []string{"/2020-12/", "/2019-09/", "/draft-07/", "/draft-06/"}
	if draft != "" && !slices.ContainsFunc(known, func(name string) bool { return strings.Contains(draft, name) }) {
		return true
	}
	ref := node.Get("$ref")
	return ref != nil && !strings.HasPrefix(ref.Str(), "#") || translate.HasAny(node, "$id", "$dynamicRef", "$recursiveRef")
}
