package schema

import (
	"slices"

	"github.com/toolgen/toolgen/internal/jsontree"
)

// AtMostOne adds to an object's schema, under "allOf", the rule that at most one of the keys is sent.
func AtMostOne(object *jsontree.Value, keys []string) {
	if len(keys) > 1 {
		AddToAllOf(object, atMostOne(keys))
	}
}

func atMostOne(keys []string) *jsontree.Value {
	requiring := func(keys ...string) *jsontree.Value {
		return jsontree.NewObject().Set("required", jsontree.NewStrings(keys...))
	}
	if len(keys) == 2 {
		return jsontree.NewObject().Set("not", requiring(keys...))
	}
	each := jsontree.NewArray()
	for _, key := range keys {
		each.Items = append(each.Items, requiring(key))
	}
	none := jsontree.NewObject().Set("not", jsontree.NewObject().Set("anyOf", each.Clone()))
	return jsontree.NewObject().Set("oneOf", jsontree.NewArray(append(each.Items, none)...))
}

// ExclusiveKeys returns the groups of keys that [AtMostOne] added to an object's schema.
func ExclusiveKeys(object *jsontree.Value) (groups [][]string) {
	for _, part := range object.Get("allOf").Elements() {
		if keys := ExclusiveGroup(part); keys != nil {
			groups = append(groups, keys)
		}
	}
	return groups
}

// ExclusiveGroup returns the keys of one entry of "allOf" that [AtMostOne] wrote, and nil for any other.
func ExclusiveGroup(part *jsontree.Value) []string {
	if len(part.Entries()) != 1 {
		return nil
	}
	keys := part.Get("not").Get("required").Strings()
	for _, branch := range part.Get("oneOf").Elements() {
		keys = append(keys, branch.Get("required").Strings()...)
	}
	distinct := slices.Compact(slices.Sorted(slices.Values(keys)))
	if len(keys) < 2 || len(distinct) < len(keys) || !part.Equal(atMostOne(keys)) {
		return nil
	}
	return keys
}

// DropExclusive takes keys that can no longer be sent out of an object's groups.
func DropExclusive(object *jsontree.Value, gone []string) {
	groups := ExclusiveKeys(object)
	if groups == nil {
		return
	}
	all := object.Get("allOf")
	all.Items = slices.DeleteFunc(all.Items, func(part *jsontree.Value) bool { return ExclusiveGroup(part) != nil })
	if len(all.Items) == 0 {
		object.Delete("allOf")
	}
	for _, keys := range groups {
		AtMostOne(object, slices.DeleteFunc(keys, func(key string) bool { return slices.Contains(gone, key) }))
	}
}
