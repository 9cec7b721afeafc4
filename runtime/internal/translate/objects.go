package translate

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
)

// refuse records why a closed target cannot express the schema of the value at path.
func (t *translator) refuse(path, reason string) {
	if t.Closed && t.Refusal == "" {
		t.Refusal = cmp.Or(path, "the input") + " " + reason
	}
}

// mayNameKeys are the keywords under which an object may need keys that its properties do not list.
var mayNameKeys = []string{
	"anyOf", "oneOf", "allOf", "if", "$ref", "dependentSchemas", "dependentRequired", "dependencies",
	"unevaluatedProperties", "minProperties", "propertyNames",
}

// checkClosable refuses a schema whose closed form would keep the model from sending something that the tool asks for.
func (t *translator) checkClosable(node *jsontree.Value, dropped *dropped, path string) {
	if !HasAny(node, "type", "$ref", "anyOf") {
		t.refuse(path, "has no one type")
	}
	if hasType(node, schema.Array) && (!node.Get("items").Is(jsontree.Object) || HasAny(node, "prefixItems")) {
		t.refuse(path, "is an array whose items have no one type")
	}
	if !hasType(node, schema.Object) {
		return
	}
	properties, additional := node.Get("properties"), node.Get("additionalProperties")
	isClosed := additional.IsFalse()
	if additional == nil && len(properties.Entries()) > 0 {
		// An object that lists its keys and is silent on others loses nothing by being closed.
		isClosed = !HasAny(node, mayNameKeys...) && !HasAny(&dropped.quoted, mayNameKeys...)
	}
	isUnlisted := func(key string) bool { return properties.Get(key) == nil }
	if !isClosed || HasAny(node, "patternProperties") || slices.ContainsFunc(node.Get("required").Strings(), isUnlisted) {
		t.refuse(path, "takes keys that are not listed, as a map does")
	}
}

func (t *translator) closeObject(object *jsontree.Value) {
	properties := schema.Child(object, "properties")
	if t.RequiresAll {
		keys := jsontree.NewArray()
		for _, m := range properties.Members {
			keys.Items = append(keys.Items, jsontree.NewString(m.Key))
		}
		object.Set("required", keys)
	}
	object.Set("additionalProperties", jsontree.NewBool(false))
}

// checkFirstKeys moves the discriminator of each branch to the front, and refuses branches that still begin alike.
func (t *translator) checkFirstKeys(branches []*jsontree.Value, path string) {
	objects := slices.DeleteFunc(slices.Clone(branches), func(branch *jsontree.Value) bool {
		return len(schema.Resolve(t.source, branch).Get("properties").Entries()) == 0
	})
	tagKey, tags := schema.Discriminator(t.source, objects)
	type beginning struct{ key, tag string }
	seen := map[beginning]bool{}
	for i, branch := range objects {
		properties := schema.Resolve(t.source, branch).Get("properties")
		if tags != nil && branch.Get("$ref") == nil { // a def is shared, so its order stays
			tag := jsontree.Member{Key: tagKey, Value: properties.Delete(tagKey)}
			properties.Members = slices.Insert(properties.Members, 0, tag)
		}
		first := beginning{key: properties.Members[0].Key}
		if tags != nil && first.key == tagKey {
			first.tag = tags[i]
		}
		if seen[first] {
			t.refuse(path, "has alternatives that begin with the same key")
		}
		seen[first] = true
	}
}

// renameProperties gives each property whose name the target refuses one that it takes.
func (t *translator) renameProperties(object *jsontree.Value) {
	properties := object.Get("properties")
	for i, m := range properties.Entries() {
		if t.PropertyNames.MatchString(m.Key) {
			continue
		}
		alias := UnusedName(PlainName(m.Key, "key"), func(name string) bool { return properties.Get(name) != nil })
		properties.Members[i].Key = alias
		t.RealNames[m.Value] = m.Key
		t.annotate(m.Value, "Stands for "+jsontext.Quote(m.Key)+".") // errors use the real name
		for _, key := range object.Get("required").Elements() {
			if key.Text == m.Key {
				key.Text = alias
			}
		}
	}
}

var unusualCharacters = regexp.MustCompile(`[^a-zA-Z0-9_]+`)

// PlainName writes name in characters that every provider takes. It returns fallback if none are left.
func PlainName(name, fallback string) string {
	const maxLength = 56 // of the 64 characters that are allowed, the rest are for UnusedName's number
	name = strings.Trim(unusualCharacters.ReplaceAllString(name, "_"), "_")
	return cmp.Or(name[:min(len(name), maxLength)], fallback)
}

// UnusedName returns base, with a number after it if it is taken.
func UnusedName(base string, isTaken func(string) bool) string {
	name := base
	for n := 2; isTaken(name); n++ {
		name = base + "_" + strconv.Itoa(n)
	}
	return name
}
