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

// A matcher checks a schema file against the Go types that it stands for.
type matcher struct {
	diags   *model.Diagnostics
	file    *model.SchemaFile
	root    *jsontree.Value
	input   bool
	seen    map[pairing]bool
	voided  map[token.Position]bool // the keywords that noKeywords has dealt with
	objects []filled
}

type pairing struct {
	node *jsontree.Value
	t    *model.Type
}

// explicit returns the schema in file, checked against v.
func explicit(diags *model.Diagnostics, v *model.Value, file *model.SchemaFile, input bool) *jsontree.Value {
	m := &matcher{diags: diags, file: file, input: input, seen: map[pairing]bool{}, voided: map[token.Position]bool{}}
	var err error
	if m.root, err = engine.ParseSchema(file.Text); err == nil && input {
		err = schema.MakeRoot(m.root)
	}
	if syntax, ok := errors.AsType[*jsontree.SyntaxError](err); ok {
		diags.Errorf(m.at(syntax.Offset), "%s", syntax.Reason)
	} else if placed, ok := errors.AsType[*schema.PlacedError](err); ok {
		diags.Errorf(m.at(placed.Offset), "%v", placed)
	} else if err != nil {
		diags.Errorf(m.at(0), "%v", err)
	} else {
		m.noKeywords(v)
		m.noMisspellings()
		m.match(m.root, v.Type, "")
		m.closeObjects()
	}
	return m.root
}

func (m *matcher) at(offset int) token.Position {
	line, column := jsontree.LineColumn(m.file.Text, offset)
	return token.Position{Filename: m.file.Path, Offset: offset, Line: line, Column: column}
}

// noMisspellings reports keys that are nearly a rule. The standard takes an
// unknown key as a note, so the rule would never apply.
func (m *matcher) noMisspellings() {
	rules := schema.Assertions()
	schema.Walk(m.root, func(_ string, node *jsontree.Value) {
		for _, member := range node.Members {
			key := member.Key
			if _, near := suggest.Nearest(key, rules); near && len(key) > 3 && !slices.Contains(rules, key) && schema.Lookup(key) == nil &&
				!strings.HasPrefix(key, "x-") && !slices.Contains(notes, key) {
				m.diags.Misspelt(m.at(member.Offset+1), fmt.Sprintf("unknown keyword %q", key), key, rules)
			}
		}
	})
}

// notes are keys that rule nothing out, though they look like one that does.
var notes = []string{"$defs", "note", "notes", "comment", "content"}

// keepsRules reports the rules of a struct's field that the file leaves out: the
// function counts on them, and they would not be enforced.
func (m *matcher) keepsRules(node *jsontree.Value, f *model.Field, path string) {
	for _, k := range f.Keywords {
		if !m.input || annotates(k) || m.voided[k.Pos] || m.states(node, k.Within, k.Name) {
			continue
		}
		m.diags.Errorf(m.at(node.Offset), "%s has no %s, which %s has in Go; state it here, since this file replaces the derived schema",
			path, strings.Join(append(slices.Clip(k.Within), k.Name), "."), f.GoName)
	}
}

// states reports whether node has the keyword, or lists its values, at the end of the steps.
func (m *matcher) states(node *jsontree.Value, steps []string, keyword string) bool {
	return slices.ContainsFunc(m.facets(node), func(facet *jsontree.Value) bool {
		if len(steps) == 0 {
			return cmp.Or(facet.Get(keyword), facet.Get("enum"), facet.Get("const")) != nil
		}
		inner := facet.Get(map[string]string{"items": "items", "values": "additionalProperties"}[steps[0]])
		return inner != nil && m.states(inner, steps[1:], keyword)
	})
}

// noKeywords reports the function's own directives that the file makes void.
func (m *matcher) noKeywords(v *model.Value) {
	keywords := v.Keywords
	if v.Type.GoType == nil {
		for _, f := range v.Type.Fields {
			if keywords = slices.Concat(keywords, f.Keywords); f.MarkedOptional || f.MarkedRequired {
				keywords = append(keywords, model.Keyword{Name: "optional or required", Pos: f.Pos})
			}
		}
	}
	for _, k := range keywords {
		if m.voided[k.Pos] = true; k.Name != "format" || k.Value == nil || k.Value.Text() != "date" {
			m.diags.Errorf(k.Pos, "%s has no effect, since %s replaces the derived schema; state it there", k.Name, filepath.Base(m.file.Path))
		}
	}
}

// facets returns node and each schema that may apply to the same value.
func (m *matcher) facets(node *jsontree.Value) []*jsontree.Value {
	all := []*jsontree.Value{node}
	for i := 0; i < len(all); i++ {
		next := slices.Concat(all[i].Get("allOf").Elements(), all[i].Get("anyOf").Elements(), all[i].Get("oneOf").Elements(),
			[]*jsontree.Value{schema.Target(m.root, all[i]), all[i].Get("then"), all[i].Get("else")})
		for _, facet := range next {
			if facet != nil && !slices.Contains(all, facet) {
				all = append(all, facet)
			}
		}
	}
	return all
}

// types returns the types that node can let through.
func (m *matcher) types(node *jsontree.Value, depth int) schema.Types {
	types := schema.TypesOf(node)
	if depth > 32 {
		return types
	}
	within := func(values []*jsontree.Value, typeOf func(*jsontree.Value) schema.Types) {
		var some schema.Types
		for _, v := range values {
			some |= typeOf(v)
		}
		if values != nil {
			types &= some
		}
	}
	nested := func(v *jsontree.Value) schema.Types { return m.types(v, depth+1) }
	within(node.Get("enum").Elements(), schema.TypeOf)
	within(schema.Branches(node), nested)
	if value := node.Get("const"); value != nil {
		types &= schema.TypeOf(value)
	}
	for _, also := range append(slices.Clip(node.Get("allOf").Elements()), schema.Target(m.root, node)) {
		if also != nil {
			types &= nested(also)
		}
	}
	return types
}

func (m *matcher) match(node *jsontree.Value, t *model.Type, path string) {
	if t = t.Shape(); t.Kind == model.Invalid || t.Types() == schema.Any || m.seen[pairing{node, t}] {
		return
	}
	m.seen[pairing{node, t}] = true
	stated, name := m.types(node, 0)&^schema.Null, cmp.Or(path, "the root")
	if m.input && stated&^t.Types() != 0 || !m.input && t.Types()&^stated != 0 {
		m.diags.Errorf(m.at(node.Offset), "%s is %s here, but %s in Go", name, cmp.Or(map[schema.Types]string{schema.Any &^ schema.Null: "any value"}[stated], stated.String()), t.Types())
		return
	}
	facets := m.facets(node)
	keyword := func(key string) *jsontree.Value {
		for _, facet := range facets {
			if value := facet.Get(key); value != nil {
				return value
			}
		}
		return nil
	}
	switch t.Kind {
	case model.Time, model.Date:
		if want, got := model.Leaves[t.Kind].Operand, keyword("format").Str(); got != want && (m.input || got != "") {
			m.diags.Errorf(m.at(node.Offset), `%s needs "format": %q to fit its Go type; a time.Time is a date with the keyword format=date`, name, want)
		}
	case model.Slice, model.Array:
		if items := keyword("items"); items.Is(jsontree.Object) {
			m.match(items, t.Elem, path+"/*")
		} else if m.input && t.Elem.Types() != schema.Any && keyword("prefixItems") == nil {
			m.diags.Errorf(m.at(node.Offset), `%s needs "items", as its elements are each %s in Go`, name, t.Elem.Types())
		}
	case model.Map:
		m.object(node, facets, []*model.Field{{Value: model.Value{Type: t}, Open: true}}, path)
	case model.Struct:
		m.object(node, facets, t.Fields, path)
	case model.Union:
		m.union(node, facets, t, path)
	}
}

// union checks each alternative that has a tag against the variant of that tag.
func (m *matcher) union(node *jsontree.Value, facets []*jsontree.Value, t *model.Type, path string) {
	var tags []string
	for _, v := range t.Variants {
		tags = append(tags, v.Tag)
	}
	tagged := false
	for _, facet := range facets {
		tag := facet.Get("properties").Get(t.Discriminator)
		stated := slices.Concat(tag.Get("enum").Elements(), []*jsontree.Value{tag.Get("const")})
		stated, tagged = slices.DeleteFunc(stated, func(v *jsontree.Value) bool { return v == nil }), tagged || tag != nil
		for _, value := range stated {
			if at := slices.Index(tags, value.Str()); at < 0 {
				m.diags.Errorf(m.at(value.Offset), "%s is the tag of no variant of %s%s", value, t.Name, suggest.Hint(value.Str(), tags))
			} else if len(stated) == 1 {
				key := &model.Field{Name: t.Discriminator, Value: model.Value{Type: &model.Type{Kind: model.String}}}
				m.object(facet, m.facets(facet), append([]*model.Field{key}, t.Variants[at].Type.Fields...), path)
			}
		}
	}
	if !tagged {
		m.diags.Errorf(m.at(node.Offset), "the property %s is missing, which tells the variants of %s apart", path+jsontree.Step(t.Discriminator), t.Name)
	}
}

func (m *matcher) object(node *jsontree.Value, facets []*jsontree.Value, fields []*model.Field, path string) {
	open := (&model.Type{Fields: fields}).OpenField()
	var names []string
	byName := map[string]*model.Field{}
	for _, f := range fields {
		if !f.Open {
			names, byName[f.Name] = append(names, f.Name), f
		}
	}
	m.objects = append(m.objects, filled{node, facets, names, open != nil})
	stated := map[string]bool{}
	for _, facet := range facets {
		for _, p := range facet.Get("properties").Entries() {
			at := path + jsontree.Step(p.Key)
			// A later facet may only add a rule to a property, without repeating its type.
			switch f := byName[p.Key]; {
			case stated[p.Key] && m.types(p.Value, 0) == schema.Any || p.Value.IsFalse():
			case f != nil:
				m.match(p.Value, f.Type, at)
				if !stated[p.Key] {
					m.keepsRules(p.Value, f, at)
				}
			case open != nil:
				m.match(p.Value, open.Type.Elem, at)
			default:
				m.diags.Errorf(m.at(p.Offset), "the property %s has no parameter or field in Go%s", at, suggest.Hint(p.Key, names))
			}
			stated[p.Key] = true
		}
		if extra := facet.Get("additionalProperties"); extra.Is(jsontree.Object) && open != nil {
			m.match(extra, open.Type.Elem, path+"/*")
		} else if extra.Is(jsontree.Object) && m.input {
			m.diags.Errorf(m.at(extra.Offset), "%s takes extra keys here, but has no open map for them in Go", cmp.Or(path, "the root"))
		}
	}
	for _, name := range node.Get("required").Elements() {
		if open == nil && byName[name.Text] == nil && !stated[name.Text] {
			m.diags.Errorf(m.at(name.Offset), "%s is required, but has no parameter or field in Go%s", path+jsontree.Step(name.Text), suggest.Hint(name.Text, names))
		}
	}
	for _, name := range names {
		if !stated[name] {
			m.diags.Errorf(m.at(node.Offset), "the property %s is missing, for %s in Go", path+jsontree.Step(name), byName[name].GoName)
		}
	}
}
