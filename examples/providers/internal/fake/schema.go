package fake

import (
	"slices"
	"strings"
)

// eachSchema visits node and the schemas below it, with how deep their values are nested.
func eachSchema(node any, depth int, visit func(node object, depth int)) {
	schema, ok := node.(object)
	if !ok {
		return
	}
	visit(schema, depth)
	for _, child := range as[object](schema["properties"]) {
		eachSchema(child, depth+1, visit)
	}
	for _, def := range as[object](schema["$defs"]) {
		eachSchema(def, 1, visit)
	}
	eachSchema(schema["items"], depth+1, visit)
	eachSchema(schema["additionalProperties"], depth+1, visit)
	for _, key := range []string{"anyOf", "oneOf", "allOf", "prefixItems"} {
		for _, branch := range as[[]any](schema[key]) {
			eachSchema(branch, depth, visit)
		}
	}
}

func hasType(node object, name string) bool {
	list, _ := node["type"].([]any)
	return node["type"] == name || slices.Contains(list, any(name))
}

func target(root, node object) object {
	if node["$ref"] == nil {
		return node
	}
	found := as[object](as[object](root["$defs"])[strings.TrimPrefix(as[string](node["$ref"]), "#/$defs/")])
	require(found != nil, "%v leads nowhere", node["$ref"])
	return found
}

// hasCycle reports whether references lead from node back to one on the way to it.
func hasCycle(root, node object, requiredOnly bool, path ...any) bool {
	if ref := node["$ref"]; ref != nil {
		return slices.Contains(path, ref) || hasCycle(root, target(root, node), requiredOnly, append(path, ref)...)
	}
	children := append(objects(node["anyOf"]), as[object](node["items"]))
	for key, child := range as[object](node["properties"]) {
		if !requiredOnly || slices.Contains(as[[]any](node["required"]), any(key)) {
			children = append(children, as[object](child))
		}
	}
	return slices.ContainsFunc(children, func(child object) bool { return child != nil && hasCycle(root, child, requiredOnly, path...) })
}

func noRootCombinators(root object) {
	for _, key := range []string{"anyOf", "oneOf", "allOf"} {
		require(root[key] == nil, "%s is not permitted at the top level", key)
	}
}

// constrained checks what each service that compiles a schema to a grammar asks of it.
func constrained(root, node object, formats string) {
	target(root, node)
	require(node["type"] != nil || node["anyOf"] != nil || node["$ref"] != nil, "a schema must have a type: %v", node)
	require(!hasType(node, "object") || node["additionalProperties"] == false, "additionalProperties must be false")
	require(!hasType(node, "array") || as[object](node["items"]) != nil, "an array must have items")
	for _, property := range as[object](node["properties"]) {
		as[object](property)
	}
	if node["format"] != nil {
		matching(node["format"], `^(date-time|time|date|duration|email|hostname|ipv4|ipv6|uuid`+formats+`)$`)
	}
}

// withNulls returns value as a model held to the schema would write it.
func withNulls(root, node object, value any) any {
	node = target(root, node)
	switch value := value.(type) {
	case []any:
		for i := range value {
			value[i] = withNulls(root, as[object](alternative(root, node, value)["items"]), value[i])
		}
	case object:
		properties := as[object](alternative(root, node, value)["properties"])
		for key := range properties {
			value[key] = withNulls(root, as[object](properties[key]), value[key])
		}
	}
	return value
}

func alternative(root, node object, value any) object {
	for _, branch := range objects(node["anyOf"]) {
		branch = alternative(root, target(root, branch), value)
		fields, isObject := value.(object)
		fits := isObject && hasType(branch, "object") || !isObject && hasType(branch, "array")
		for key, field := range fields {
			property := as[object](as[object](branch["properties"])[key])
			fits = fits && property != nil && (property["const"] == nil || property["const"] == field)
		}
		if fits {
			return branch
		}
	}
	return node
}
