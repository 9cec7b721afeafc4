package schema

import (
	"net/url"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontree"
)

// Target returns what node's "$ref" points at inside root, or nil.
func Target(root, node *jsontree.Value) *jsontree.Value {
	fragment, local := strings.CutPrefix(node.Get("$ref").Str(), "#")
	pointer, err := url.PathUnescape(fragment)
	if !local || err != nil {
		return nil
	}
	return root.At(pointer)
}

// Resolve returns node, or its target if it is a reference that has one.
func Resolve(root, node *jsontree.Value) *jsontree.Value {
	if target := Target(root, node); target != nil {
		return target
	}
	return node
}

// Branches returns the alternatives under node's "anyOf" or "oneOf".
func Branches(node *jsontree.Value) []*jsontree.Value {
	if branches := node.Get("anyOf"); branches != nil {
		return branches.Items
	}
	return node.Get("oneOf").Elements()
}

// NonNull returns X for the schema "X or null", written with anyOf, and any
// other schema as it is.
func NonNull(node *jsontree.Value) *jsontree.Value {
	if branches := node.Get("anyOf").Elements(); len(branches) == 2 {
		for i, branch := range branches {
			if TypesOf(branch) == Null && assertions(branch) == 1 {
				return branches[1-i]
			}
		}
	}
	return node
}

// Discriminator finds a required key whose fixed string tells the branches
// apart. It returns that string for each branch, or none.
func Discriminator(root *jsontree.Value, branches []*jsontree.Value) (key string, tags []string) {
	if len(branches) == 0 {
		return "", nil
	}
	for _, key := range Resolve(root, branches[0]).Get("required").Strings() {
		tags = nil
		for _, branch := range branches {
			branch = Resolve(root, branch)
			tag := fixedValue(branch.Get("properties").Get(key))
			hasTag := TypesOf(branch) == Object && IsRequired(branch, key) && tag.Is(jsontree.String)
			if !hasTag || slices.Contains(tags, tag.Text) {
				break
			}
			tags = append(tags, tag.Text)
		}
		if len(tags) == len(branches) {
			return key, tags
		}
	}
	return "", nil
}

func fixedValue(node *jsontree.Value) *jsontree.Value {
	if values := node.Get("enum").Elements(); len(values) == 1 && node.Get("const") == nil {
		return values[0]
	}
	return node.Get("const")
}

// IsRequired reports whether the object schema requires key.
func IsRequired(object *jsontree.Value, key string) bool {
	return slices.ContainsFunc(object.Get("required").Elements(), func(v *jsontree.Value) bool { return v.Str() == key })
}

// Require makes the object schema require key.
func Require(object *jsontree.Value, key string) {
	if !IsRequired(object, key) {
		object.Set("required", jsontree.NewArray(append(object.Get("required").Elements(), jsontree.NewString(key))...))
	}
}

// AddToAllOf makes node ask that a value fit part too.
func AddToAllOf(node, part *jsontree.Value) {
	node.Set("allOf", jsontree.NewArray(append(node.Get("allOf").Elements(), part)...))
}

// Unrequire makes key optional in the object schema.
func Unrequire(object *jsontree.Value, key string) {
	if required := object.Get("required"); required != nil {
		required.Items = slices.DeleteFunc(required.Items, func(v *jsontree.Value) bool { return v.Str() == key })
	}
}
