package oracle

import (
	"bytes"
	"errors"
	"net/url"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/toolgen/toolgen/internal/format"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
)

// The names that subjects give to a union's discriminator and to an open map.
const (
	discriminator = "kind"
	openMap       = "Extra"
)

// A document is a published schema.
type document struct {
	root     *jsontree.Value
	compiler *jsonschema.Compiler
	compiled map[string]*jsonschema.Schema // by JSON pointer
}

const location = "oracle:///schema.json"

func newDocument(text []byte) *document {
	doc, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	must(err)
	c := jsonschema.NewCompiler()
	c.DefaultDraft(jsonschema.Draft2020)
	c.AssertFormat()
	c.AssertContent()
	// The library's own checks fail some of the standard's cases; ours have tests of their own.
	for _, name := range format.Names() {
		f, _ := format.Lookup(name)
		c.RegisterFormat(&jsonschema.Format{Name: name, Validate: func(v any) error {
			if s, ok := v.(string); ok && !f.Valid(s) {
				return errors.New("invalid")
			}
			return nil
		}})
	}
	must(c.AddResource(location, doc))
	return &document{jsontree.MustParse(string(text)), c, map[string]*jsonschema.Schema{}}
}

// validate asks the library whether v fits the part of the schema at pointer.
func (d *document) validate(pointer string, v *jsontree.Value) error {
	if d.compiled[pointer] == nil {
		d.compiled[pointer] = d.compiler.MustCompile(location + "#" + (&url.URL{Fragment: pointer}).EscapedFragment())
	}
	instance, err := jsonschema.UnmarshalJSON(strings.NewReader(v.String()))
	must(err)
	return d.compiled[pointer].Validate(instance)
}

// applying returns the schema that gives v its shape: past a reference, "or
// null" and a union. It is the union itself where v has none of its tags.
func (d *document) applying(node, v *jsontree.Value) *jsontree.Value {
	node = schema.Resolve(d.root, schema.NonNull(node))
	for _, branch := range node.Get("anyOf").Elements() {
		if strings.EqualFold(branch.At("/properties/"+discriminator+"/const").Str(), v.Get(discriminator).Str()) {
			return branch
		}
	}
	return node
}

// within replaces each value directly inside v by what edit makes of it.
func within(node, v *jsontree.Value, edit func(node, v *jsontree.Value) *jsontree.Value) *jsontree.Value {
	for i, item := range v.Items {
		v.Items[i] = edit(node.Get("items"), item)
	}
	for i, m := range v.Members {
		child := node.Get("properties").Get(m.Key)
		if child == nil {
			child = node.Get("additionalProperties")
		}
		v.Members[i].Value = edit(child, m.Value)
	}
	return v
}

func isOpen(node *jsontree.Value) bool {
	return node.Get("properties") != nil && node.Get("additionalProperties").Is(jsontree.Object)
}

// forDecoding does to valid arguments what encoding/json has no notion of: it
// adds defaults, spells 5.0 as 5, and moves extra keys under the open map.
func (d *document) forDecoding(node, v *jsontree.Value) *jsontree.Value {
	node = d.applying(node, v)
	if v.Kind == jsontree.Number && schema.TypesOf(node)&^schema.Null == schema.Integer {
		return jsontree.NewNumber(v.Decimal().Rat().Num().String())
	} else if v.Kind == jsontree.Number && schema.TypesOf(node)&schema.Fraction == 0 {
		return jsontree.NewNumber(v.Canonical())
	}
	for _, p := range node.Get("properties").Entries() {
		if value := p.Value.Get("default"); value != nil && v.Kind == jsontree.Object && v.Get(p.Key) == nil {
			v.Set(p.Key, value.Clone())
		}
	}
	if within(node, v, d.forDecoding); !isOpen(node) {
		return v
	}
	own, extra := jsontree.NewObject(), jsontree.NewObject()
	for _, m := range v.Members {
		if node.Get("properties").Get(m.Key) != nil {
			own.Set(m.Key, m.Value)
		} else {
			own.Set(openMap, extra.Set(m.Key, m.Value))
		}
	}
	return own
}

// asWritten turns what encoding/json wrote into what toolgen promises: nil
// slices and maps are empty, and an open map's keys join their object.
func (d *document) asWritten(node, v *jsontree.Value) *jsontree.Value {
	if v.Kind == jsontree.Null {
		if schema.NonNull(node) != node {
			return v
		}
		if empty, ok := map[schema.Types]string{schema.Array: "[]", schema.Object: "{}", schema.String: `""`}[schema.TypesOf(schema.Resolve(d.root, node))]; ok {
			return jsontree.MustParse(empty)
		}
	}
	if node = d.applying(node, v); isOpen(node) {
		extra := v.Delete(openMap)
		v.Members = append(v.Members, extra.Entries()...)
	}
	return within(node, v, d.asWritten)
}
