package derive

import (
	"cmp"
	"errors"
	"fmt"
	"go/token"
	"path/filepath"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/engine"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
	"github.com/toolgen/toolgen/internal/suggest"
)

// A fileChecker checks a schema file against the Go types that it stands for.
type fileChecker struct {
	diags    *model.Diagnostics
	file     *model.SchemaFile
	root     *jsontree.Value
	input    bool
	seen     map[pairing]bool        // ends the recursion of a recursive type
	reported map[token.Position]bool // the keywords that checkNoKeywords has reported
	objects  []fileObject
}

type pairing struct {
	node *jsontree.Value
	t    *model.Type
}

// schemaFromFile returns the schema in file, checked against v.
func schemaFromFile(diags *model.Diagnostics, v *model.Value, file *model.SchemaFile, input bool) *jsontree.Value {
	c := &fileChecker{diags: diags, file: file, input: input, seen: map[pairing]bool{}, reported: map[token.Position]bool{}}
	root, err := engine.ParseSchema(file.Text)
	if err == nil && input {
		err = schema.MakeRoot(root)
	}
	c.root = root
	if syntax, ok := errors.AsType[*jsontree.SyntaxError](err); ok {
		c.errorf(syntax.Offset, "%s", syntax.Reason)
	} else if placed, ok := errors.AsType[*schema.PlacedError](err); ok {
		c.errorf(placed.Offset, "%v", placed)
	} else if err != nil {
		c.errorf(0, "%v", err)
	} else {
		c.checkNoKeywords(v)
		c.checkSpelling()
		c.checkValue(c.root, v.Type, "")
		c.closeObjects()
	}
	return c.root
}

func (c *fileChecker) at(offset int) token.Position {
	line, column := jsontree.LineColumn(c.file.Text, offset)
	return token.Position{Filename: c.file.Path, Offset: offset, Line: line, Column: column}
}

func (c *fileChecker) errorf(offset int, format string, args ...any) {
	c.diags.Errorf(c.at(offset), format, args...)
}

// checkSpelling reports keys that are nearly a rule. The standard takes an
// unknown key as a note, so the rule would never apply.
func (c *fileChecker) checkSpelling() {
	rules := schema.Assertions()
	schema.Walk(c.root, func(_ string, node *jsontree.Value) {
		for _, member := range node.Members {
			key := member.Key
			isHarmless := len(key) <= 3 || schema.Find(key) != nil || strings.HasPrefix(key, "x-") || slices.Contains(harmlessKeys, key)
			if _, isNear := suggest.Nearest(key, rules); isNear && !isHarmless {
				c.diags.Misspelt(c.at(member.Offset+1), fmt.Sprintf("unknown keyword %q", key), key, rules)
			}
		}
	})
}

// harmlessKeys are keys that rule nothing out, though they look like one that does.
var harmlessKeys = []string{"note", "notes", "comment", "content"}

// checkRulesKept reports the rules of a struct's field that the file leaves out: the
// function counts on them, and they would not be enforced.
func (c *fileChecker) checkRulesKept(node *jsontree.Value, f *model.Field, path string) {
	for _, k := range f.Keywords {
		if !c.input || !k.IsRule() || c.reported[k.Pos] || c.hasKeyword(node, k.Within, k.Name) {
			continue
		}
		c.errorf(node.Offset, "%s has no %s, which %s has in Go; state it here, since this file replaces the derived schema",
			path, strings.Join(append(slices.Clip(k.Within), k.Name), "."), f.GoName)
	}
}

// hasKeyword reports whether node has the keyword, or lists its values, at the end of the steps.
func (c *fileChecker) hasKeyword(node *jsontree.Value, steps []string, keyword string) bool {
	return slices.ContainsFunc(c.applicableSchemas(node), func(part *jsontree.Value) bool {
		if len(steps) == 0 {
			return cmp.Or(part.Get(keyword), part.Get("enum"), part.Get("const")) != nil
		}
		inner := part.Get(map[string]string{"items": "items", "values": "additionalProperties"}[steps[0]])
		return inner != nil && c.hasKeyword(inner, steps[1:], keyword)
	})
}

// checkNoKeywords reports the keywords in the function's directives, which have no effect beside a schema file.
func (c *fileChecker) checkNoKeywords(v *model.Value) {
	keywords := v.Keywords
	if v.Type.GoType == nil { // the struct of the parameters or results
		for _, f := range v.Type.Fields {
			keywords = slices.Concat(keywords, f.Keywords)
			if f.MarkedOptional || f.MarkedRequired {
				keywords = append(keywords, model.Keyword{Name: "optional or required", Pos: f.Pos})
			}
		}
	}
	for _, k := range keywords {
		c.reported[k.Pos] = true
		if !k.IsDateFormat() { // which also says how a time.Time is read
			c.diags.Errorf(k.Pos, "%s has no effect, since %s replaces the derived schema; state it there",
				k.Name, filepath.Base(c.file.Path))
		}
	}
}

// applicableSchemas returns node and each schema that may apply to the same value.
func (c *fileChecker) applicableSchemas(node *jsontree.Value) []*jsontree.Value {
	all := []*jsontree.Value{node}
	for i := 0; i < len(all); i++ {
		next := slices.Concat(all[i].Get("allOf").Elements(), all[i].Get("anyOf").Elements(), all[i].Get("oneOf").Elements())
		next = append(next, schema.Target(c.root, all[i]), all[i].Get("then"), all[i].Get("else"))
		for _, part := range next {
			if part != nil && !slices.Contains(all, part) {
				all = append(all, part)
			}
		}
	}
	return all
}

// allowedTypes returns the types that node can let through.
func (c *fileChecker) allowedTypes(node *jsontree.Value, depth int) schema.Types {
	types := schema.TypesOf(node)
	if depth > 32 { // references may form a cycle
		return types
	}
	restrict := func(values []*jsontree.Value, typeOf func(*jsontree.Value) schema.Types) {
		var some schema.Types
		for _, v := range values {
			some |= typeOf(v)
		}
		if values != nil {
			types &= some
		}
	}
	nested := func(v *jsontree.Value) schema.Types { return c.allowedTypes(v, depth+1) }
	restrict(node.Get("enum").Elements(), schema.TypeOf)
	restrict(schema.Branches(node), nested)
	if value := node.Get("const"); value != nil {
		types &= schema.TypeOf(value)
	}
	for _, also := range append(slices.Clip(node.Get("allOf").Elements()), schema.Target(c.root, node)) {
		if also != nil {
			types &= nested(also)
		}
	}
	return types
}

// checkValue checks node against the Go type t. path is a JSON pointer to the value, for messages.
func (c *fileChecker) checkValue(node *jsontree.Value, t *model.Type, path string) {
	t = t.Shape()
	if t.Kind == model.Invalid || t.Types() == schema.Any || c.seen[pairing{node, t}] {
		return
	}
	c.seen[pairing{node, t}] = true
	stated, name := c.allowedTypes(node, 0)&^schema.Null, cmp.Or(path, "the root")
	if c.input && stated&^t.Types() != 0 || !c.input && t.Types()&^stated != 0 {
		here := stated.String()
		if stated == schema.Any&^schema.Null {
			here = "any value"
		}
		c.errorf(node.Offset, "%s is %s here, but %s in Go", name, here, t.Types())
		return
	}
	applicable := c.applicableSchemas(node)
	keyword := func(key string) *jsontree.Value {
		for _, part := range applicable {
			if value := part.Get(key); value != nil {
				return value
			}
		}
		return nil
	}
	switch t.Kind {
	case model.Time, model.Date:
		want, got := model.Leaves[t.Kind].Operand, keyword("format").Str()
		if got != want && (c.input || got != "") {
			c.errorf(node.Offset, `%s needs "format": %q to fit its Go type; a time.Time is a date with the keyword format=date`,
				name, want)
		}
	case model.Slice, model.Array:
		if items := keyword("items"); items.Is(jsontree.Object) {
			c.checkValue(items, t.Elem, path+"/*")
		} else if c.input && t.Elem.Types() != schema.Any && keyword("prefixItems") == nil {
			c.errorf(node.Offset, `%s needs "items", as its elements are each %s in Go`, name, t.Elem.Types())
		}
	case model.Map:
		c.checkObject(node, applicable, []*model.Field{{Value: model.Value{Type: t}, Open: true}}, path)
	case model.Struct:
		c.checkObject(node, applicable, t.Fields, path)
	case model.Union:
		c.checkUnion(node, applicable, t, path)
	}
}

// checkUnion checks each alternative that has a tag against the variant of that tag.
func (c *fileChecker) checkUnion(node *jsontree.Value, applicable []*jsontree.Value, t *model.Type, path string) {
	var tags []string
	for _, v := range t.Variants {
		tags = append(tags, v.Tag)
	}
	tagged := false
	for _, part := range applicable {
		tag := part.Get("properties").Get(t.Discriminator)
		stated := slices.Concat(tag.Get("enum").Elements(), []*jsontree.Value{tag.Get("const")})
		stated = slices.DeleteFunc(stated, func(v *jsontree.Value) bool { return v == nil })
		tagged = tagged || tag != nil
		for _, value := range stated {
			if at := slices.Index(tags, value.Str()); at < 0 {
				c.errorf(value.Offset, "%s is the tag of no variant of %s%s", value, t.Name, suggest.Hint(value.Str(), tags))
			} else if len(stated) == 1 {
				key := &model.Field{Name: t.Discriminator, Value: model.Value{Type: &model.Type{Kind: model.String}}}
				c.checkObject(part, c.applicableSchemas(part), append([]*model.Field{key}, t.Variants[at].Type.Fields...), path)
			}
		}
	}
	if !tagged {
		c.errorf(node.Offset, "the property %s is missing, which tells the variants of %s apart",
			path+jsontree.Step(t.Discriminator), t.Name)
	}
}

// checkObject checks the properties of node and of the schemas that apply with it against Go's fields.
func (c *fileChecker) checkObject(node *jsontree.Value, applicable []*jsontree.Value, fields []*model.Field, path string) {
	open := (&model.Type{Fields: fields}).OpenField()
	var names []string
	byName := map[string]*model.Field{}
	for _, f := range fields {
		if !f.Open {
			names = append(names, f.Name)
			byName[f.Name] = f
		}
	}
	c.objects = append(c.objects, fileObject{node, applicable, names, open != nil})
	stated := map[string]bool{}
	for _, part := range applicable {
		for _, p := range part.Get("properties").Entries() {
			at := path + jsontree.Step(p.Key)
			f := byName[p.Key]
			switch {
			case p.Value.IsFalse(): // the property is forbidden
			case stated[p.Key] && c.allowedTypes(p.Value, 0) == schema.Any: // a later schema adds a rule, and need not repeat the type
			case f != nil:
				c.checkValue(p.Value, f.Type, at)
				if !stated[p.Key] {
					c.checkRulesKept(p.Value, f, at)
				}
			case open != nil:
				c.checkValue(p.Value, open.Type.Elem, at)
			default:
				c.errorf(p.Offset, "the property %s has no parameter or field in Go%s", at, suggest.Hint(p.Key, names))
			}
			stated[p.Key] = true
		}
		if extra := part.Get("additionalProperties"); extra.Is(jsontree.Object) && open != nil {
			c.checkValue(extra, open.Type.Elem, path+"/*")
		} else if extra.Is(jsontree.Object) && c.input {
			c.errorf(extra.Offset, "%s takes extra keys here, but has no open map for them in Go", cmp.Or(path, "the root"))
		}
	}
	for _, name := range node.Get("required").Elements() {
		if open == nil && byName[name.Text] == nil && !stated[name.Text] {
			c.errorf(name.Offset, "%s is required, but has no parameter or field in Go%s",
				path+jsontree.Step(name.Text), suggest.Hint(name.Text, names))
		}
	}
	for _, name := range names {
		if !stated[name] {
			c.errorf(node.Offset, "the property %s is missing, for %s in Go", path+jsontree.Step(name), byName[name].GoName)
		}
	}
}
