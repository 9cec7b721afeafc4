package adapt

import (
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
	"github.com/toolgen/toolgen/internal/wording"
)

// A place is where a schema stands.
type place struct {
	depth int
	// partial is set if other schemas may apply to the same value, and declare its properties.
	partial bool
}

const wrongOperand = "has a value of the wrong kind"

// convert builds the schema that stands for source, which may be any value.
func (c *converter) convert(source *jsontree.Value, at place) *jsontree.Value {
	node := jsontree.NewObject()
	c.sources[node] = source
	c.budget--
	switch {
	case source.Is(jsontree.Bool) && at.depth > 0:
		return jsontree.NewBool(source.IsTrue())
	case at.depth > maxDepth || c.budget < 0:
		c.leave(node, "*", "is nested too deeply")
		return node
	case source.Is(jsontree.String) && typeNamed(source.Text) != 0:
		return node.Set("type", typeNamed(source.Text).Value())
	case !source.Is(jsontree.Object):
		c.widened[node] = !source.IsTrue()
		return node
	}

	upgraded := c.upgrade(source)
	var words []string
	for _, m := range upgraded.Members {
		k := schema.Find(m.Key)
		switch {
		case k == nil && isHarmless(m) && len(node.Members) < maxKeywords:
			node.Set(m.Key, m.Value)
		case k == nil || k.Role == schema.Defining:
		case m.Value.Is(jsontree.Null) && k.Takes != schema.TakesInstance: // how some languages write an absent field
		case k.HoldsSchemas() && k.Name != "dependencies":
			c.subschemas(node, k, m.Value, at)
		default:
			words = append(words, c.keyword(node, k, m.Value))
		}
	}
	words = append(words, c.reconcile(node, at)...)
	isNullable := upgraded.Get("nullable").IsTrue() || upgraded.Get("x-nullable").IsTrue()
	if isNullable && source != c.root {
		c.allowNull(node)
	}
	words = slices.DeleteFunc(words, func(sentence string) bool { return sentence == "" })
	if len(words) > 0 {
		text := wording.Extend(node.Get("description").Str(), words...)
		node.Set("description", jsontree.NewString(jsontext.Shorten(text, 2*MaxText)))
	}
	return node
}

// maxKeywords is how many members a schema may have before unknown ones are dropped.
const maxKeywords = 100

// isHarmless reports whether a member that is no keyword can be shown as it is. It may
// still tell a model something, unless it would mean something to us or to a client.
func isHarmless(m jsontree.Member) bool {
	isContainer := func(v *jsontree.Value) bool { return v.Is(jsontree.Object) || v.Is(jsontree.Array) }
	switch m.Key {
	case "id", "nullable", "x-nullable", "contentSchema", "discriminator":
		return false
	case "readOnly", "writeOnly":
		return m.Value.Is(jsontree.Bool)
	}
	isReserved := strings.HasPrefix(m.Key, "$") || strings.HasPrefix(m.Key, "x-toolgen") || strings.HasPrefix(m.Key, "x-mcp")
	return !isReserved && !m.Value.Is(jsontree.Object) && !slices.ContainsFunc(m.Value.Items, isContainer)
}

// subschemas converts the operand of a keyword that holds schemas.
func (c *converter) subschemas(node *jsontree.Value, k *schema.Keyword, operand *jsontree.Value, at place) {
	inner := place{depth: at.depth + 1, partial: k.SameValue}
	switch {
	case k.Takes == schema.TakesSchemaMap && operand.Is(jsontree.Object):
		schemas := jsontree.NewObject()
		for _, m := range operand.Members {
			schemas.Members = append(schemas.Members, jsontree.Member{Key: m.Key, Value: c.convert(m.Value, inner)})
		}
		node.Set(k.Name, schemas)
	case k.Takes == schema.TakesSchemaMap && operand.Is(jsontree.Array) && len(operand.Items) == 0: // PHP's empty object
	case k.Takes == schema.TakesSchemaList && len(operand.Items) > 0:
		schemas := jsontree.NewArray()
		for _, item := range operand.Items {
			schemas.Items = append(schemas.Items, c.convert(item, inner))
		}
		node.Set(k.Name, schemas)
	case k.Takes == schema.TakesSchema && (operand.Is(jsontree.Object) || operand.Is(jsontree.Bool) || typeNamed(operand.Str()) != 0):
		node.Set(k.Name, c.convert(operand, inner))
	default:
		c.leave(node, k.Name, wrongOperand)
	}
}

// keyword converts a keyword that holds no schema. If that is left to the server, it may return a sentence that tells a model of it.
func (c *converter) keyword(node *jsontree.Value, k *schema.Keyword, operand *jsontree.Value) (words string) {
	switch k.Name {
	case "type":
		c.types(node, operand)
	case "$ref":
		if target := c.resolve(c.sources[node], operand.Str()); target != nil && operand.Is(jsontree.String) {
			c.refer(node, target)
		} else {
			c.leave(node, k.Name, "leads to nothing in this schema")
		}
	case "$dynamicRef", "$recursiveRef", "dependencies":
		c.leave(node, k.Name, "cannot be checked here")
	case "required":
		if names := distinctNames(operand); names != nil {
			node.Set(k.Name, names)
		} else if !operand.Is(jsontree.Bool) { // draft 3's, which the parent has read
			c.leave(node, k.Name, wrongOperand)
		}
	case "dependentRequired":
		c.dependentRequired(node, operand)
	case "title", "description":
		if operand.Is(jsontree.String) {
			node.Set(k.Name, jsontree.NewString(jsontext.Shorten(operand.Text, MaxText)))
		}
	case "pattern":
		return c.pattern(node, operand)
	case "format", "contentEncoding", "contentMediaType":
		return c.content(node, k, operand)
	default:
		c.plain(node, k, operand)
	}
	return ""
}

// plain converts a keyword whose operand only has to be of the right kind.
func (c *converter) plain(node *jsontree.Value, k *schema.Keyword, operand *jsontree.Value) {
	if k.Takes != schema.TakesInstance && operand.Is(jsontree.String) {
		if unquoted, err := jsontree.Parse(operand.Text); err == nil {
			operand = unquoted // such as "minimum": "1"
		}
	}
	switch {
	case c.rounded && MayBeRounded(operand) && k.Asserts():
		c.leave(node, k.Name, "has a number that may have been rounded")
	case c.rounded && MayBeRounded(operand):
	case k.Name == "enum" && len(operand.Items) == 0:
		c.leave(node, k.Name, "lists no value")
	case k.Check(operand) == nil:
		node.Set(k.Name, operand)
	case k.Asserts() || k.Role == schema.Qualifying:
		c.leave(node, k.Name, wrongOperand)
	}
}

// MayBeRounded reports whether v holds a number so large that a float64 cannot tell it from the next integer.
func MayBeRounded(v *jsontree.Value) bool {
	if v.Is(jsontree.Number) {
		f, _ := strconv.ParseFloat(v.Text, 64) // out of range it is an infinity
		return IsPastExactIntegers(f)
	}
	inMember := func(m jsontree.Member) bool { return MayBeRounded(m.Value) }
	return slices.ContainsFunc(v.Items, MayBeRounded) || slices.ContainsFunc(v.Members, inMember)
}

// IsPastExactIntegers reports whether several integers round to f.
func IsPastExactIntegers(f float64) bool { return f >= 1<<53 || f <= -(1<<53) }

// content converts a keyword on what a string holds. An unknown format stays, and checks nothing.
func (c *converter) content(node *jsontree.Value, k *schema.Keyword, operand *jsontree.Value) (words string) {
	name := operand.Str()
	switch {
	case name == "":
	case k.Name == "format" && name == "regex": // the check would be RE2's
		c.leave(node, k.Name, "cannot be checked here")
		return "Must be a regular expression."
	case k.Name == "contentEncoding" && name != "base64":
		c.leave(node, k.Name, "cannot be checked here")
		return "Must be encoded as " + name + "."
	case k.Name == "contentMediaType":
		return "Its media type is " + name + "."
	default:
		node.Set(k.Name, operand)
	}
	return ""
}

func (c *converter) dependentRequired(node, operand *jsontree.Value) {
	lists := jsontree.NewObject()
	for _, m := range operand.Entries() {
		if names := distinctNames(m.Value); names != nil {
			lists.Members = append(lists.Members, jsontree.Member{Key: m.Key, Value: names})
		}
	}
	if !operand.Is(jsontree.Object) || len(lists.Members) < len(operand.Members) {
		c.leave(node, "dependentRequired", wrongOperand)
		return
	}
	node.Set("dependentRequired", lists)
}

// distinctNames returns the strings of a list without repeats, or nil if it is no list.
func distinctNames(list *jsontree.Value) *jsontree.Value {
	if !list.Is(jsontree.Array) {
		return nil
	}
	names, seen := jsontree.NewArray(), map[string]bool{}
	for _, item := range list.Items {
		if item.Is(jsontree.String) && !seen[item.Text] {
			seen[item.Text] = true
			names.Items = append(names.Items, item)
		}
	}
	return names
}
