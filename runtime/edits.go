package runtime

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
	"github.com/toolgen/toolgen/internal/suggest"
)

// edits are what a hook asked for, packed so that they can be a cache key. Each
// is an operation, the number of the place it acts on, a name and a value.
// Operations that reach a new place give it the next number.
type edits []byte

type operation byte

const (
	describeTool operation = iota
	reachField
	reachItems
	reachValues
	addField
	narrow
	merge
	require
	remove
)

// The places that are there from the start.
const inputRoot, outputRoot int32 = 0, 1

// dynamic marks a property that is not the signature's. It is never shown.
const dynamic = "x-toolgen-dynamic"

func (e edits) add(op operation, place int32, name, value string) edits {
	e = binary.AppendUvarint(append(e, byte(op)), uint64(place))
	e = append(binary.AppendUvarint(e, uint64(len(name))), name...)
	return append(binary.AppendUvarint(e, uint64(len(value))), value...)
}

func (e *edits) number() int {
	n, size := binary.Uvarint(*e)
	*e = (*e)[size:]
	return int(n)
}

func (e *edits) text() string {
	n := e.number()
	text := string((*e)[:n])
	*e = (*e)[n:]
	return text
}

// A place is what a Param stands for: one spot, or one in each variant of a union.
type place struct {
	root  *jsontree.Value
	path  string
	spots []spot
}

type spot struct {
	node, parent *jsontree.Value // parent is nil unless node is a property
	key          string
}

// edited returns v with the edits made.
func (v *view) edited(packed string) (*view, error) {
	input, output := v.trees()
	next := &view{entry: v.entry, description: v.description, input: input.Clone(), output: output.Clone()}
	places := []place{{next.input, "", []spot{{node: next.input}}}, {next.output, "the result", []spot{{node: next.output}}}}
	for rest := edits(packed); len(rest) > 0; {
		op, at, name, value := operation(rest.number()), places[rest.number()], rest.text(), rest.text()
		var err error
		switch op {
		case describeTool:
			next.description = value
		case reachField, reachItems, reachValues:
			at, err = at.reach(op, name)
			places = append(places, at)
		case addField:
			var given *jsontree.Value
			if given, err = jsontree.Parse(value); err == nil {
				at, err = at.add(v.entry, name, given)
			}
			places = append(places, at)
		default:
			err = at.edit(op, name, value)
		}
		if err != nil && at.path != "" {
			err = fmt.Errorf("%s: %w", at.path, err)
		}
		if err != nil {
			return nil, err
		}
	}
	return next, nil
}

// shapes returns the schemas that a value at p may have, each ready to be edited alone.
func (p place) shapes() (shapes []*jsontree.Value) {
	for _, s := range p.spots {
		node := p.value(s)
		branches := schema.Branches(node)
		if node.Get("properties") != nil || branches == nil {
			shapes = append(shapes, node)
			continue
		}
		for _, branch := range branches {
			shapes = append(shapes, schema.Unroll(p.root, branch))
		}
	}
	return shapes
}

// value returns the schema of the values at s other than null.
func (p place) value(s spot) *jsontree.Value {
	return schema.Unroll(p.root, schema.NonNull(schema.Unroll(p.root, s.node)))
}

func (p place) reach(op operation, name string) (place, error) {
	to := place{root: p.root, path: p.path + jsontree.Step(cmp.Or(name, "*"))}
	var names []string
	for _, shape := range p.shapes() {
		switch types, properties := schema.TypesOf(shape), shape.Get("properties"); {
		case op == reachField && properties.Get(name) != nil:
			to.spots = append(to.spots, spot{schema.Child(properties, name), shape, name})
		case op == reachItems && types&schema.Array != 0 && shape.Get("prefixItems") == nil && !shape.Get("items").Is(jsontree.Array):
			to.spots = append(to.spots, spot{node: schema.Child(shape, "items")})
		case op == reachValues && types&schema.Object != 0 && !shape.Get("additionalProperties").IsFalse() && shape.Get("patternProperties") == nil:
			to.spots = append(to.spots, spot{node: schema.Child(shape, "additionalProperties")})
		default:
			for _, m := range properties.Entries() {
				names = append(names, m.Key)
			}
		}
	}
	switch {
	case to.spots != nil:
		return to, nil
	case op == reachItems:
		return p, errors.New("it is not an array")
	case op == reachValues:
		return p, errors.New("it is not a map")
	}
	return p, fmt.Errorf("there is no parameter or field %q%s", name, suggest.Hint(name, names))
}

// add declares a dynamic field of the objects at p.
func (p place) add(e *entry, name string, given *jsontree.Value) (place, error) {
	to := place{root: p.root, path: p.path + jsontree.Step(name)}
	if p.root == nil {
		return p, fmt.Errorf("%q cannot be added, since the tool has no output schema", name)
	}
	for _, object := range p.shapes() {
		if old := object.Get("properties").Get(name); old != nil && old.Get(dynamic) == nil {
			return p, fmt.Errorf("%q is one of the tool's own fields, which cannot be retyped", name)
		}
		// A hand-built function that uses encoding/json would take one for the other.
		if e.Generated == nil && slices.ContainsFunc(object.Get("properties").Entries(), func(m jsontree.Member) bool { return m.Key != name && strings.EqualFold(m.Key, name) }) {
			return p, fmt.Errorf("%q cannot be added, since it is another field's name in another letter case", name)
		}
		// A struct under an author's schema would drop the key, however open the schema is.
		if e.Generated != nil && object.Get("additionalProperties") == nil && len(object.Get("properties").Entries()) > len(dynamicKeys(object)) {
			return p, fmt.Errorf("%q cannot be added, since there is no open map to take it", name)
		}
		node, err := schema.AddProperty(object, name)
		if err == nil {
			schema.Unrequire(object, name)
			err = schema.Merge(p.root, node, given)
		}
		if err != nil {
			return to, err
		}
		to.spots = append(to.spots, spot{node.Set(dynamic, jsontree.NewBool(true)), object, name})
	}
	return to, nil
}

func dynamicKeys(object *jsontree.Value) (keys []string) {
	for _, m := range object.Get("properties").Entries() {
		if m.Value.Get(dynamic) != nil && m.Value.Get(schema.Removed) == nil {
			keys = append(keys, m.Key)
		}
	}
	return keys
}

func (p place) edit(op operation, keyword, value string) error {
	for _, s := range p.spots {
		var err error
		switch {
		case op == narrow || op == merge:
			err = p.narrow(s, keyword, value)
		case s.parent == nil:
			err = errors.New("only a parameter or a field can be required or removed")
		case op == require:
			schema.Require(s.parent, s.key)
		case schema.IsRequired(s.parent, s.key):
			err = errors.New("it is required, so it cannot be removed")
		default:
			s.node.Set(schema.Removed, jsontree.NewBool(true))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// narrow adds one keyword, or with none a whole schema.
func (p place) narrow(s spot, keyword, value string) error {
	given, err := jsontree.Parse(value)
	if err != nil {
		return err
	}
	if keyword != "" {
		given = jsontree.NewObject().Set(keyword, given)
	}
	// Annotations belong beside a reference or a choice of null, not inside it.
	given.Members = slices.DeleteFunc(given.Members, func(m jsontree.Member) bool {
		k := schema.Lookup(m.Key)
		annotates := k != nil && !k.Constrains()
		if annotates {
			err = errors.Join(err, schema.Narrow(s.node, k, m.Value))
		}
		return annotates
	})
	if err != nil || given.Is(jsontree.Object) && len(given.Members) == 0 {
		return err
	}
	node := p.value(s)
	// Keywords beside a union would stop its rule from being one, so each variant takes them.
	if _, tags := schema.Discriminator(p.root, schema.Branches(node)); tags != nil && node.Get("properties") == nil {
		for _, variant := range schema.Branches(node) {
			if err := schema.Merge(p.root, variant, given); err != nil {
				return err
			}
		}
		return nil
	}
	return schema.Merge(p.root, node, given)
}
