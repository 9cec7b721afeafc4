package provider

import (
	"bytes"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/rawjson"
	"github.com/toolgen/toolgen/internal/schema"
)

// A nullPlan says where in a value a null means "absent". Nearly every call in OpenAI's strict mode has
// such nulls, and a plan drops them in one pass, several times as fast as a walk of the parsed value.
type nullPlan struct {
	members map[string]nullMember
	items   *nullPlan // nil if they need no change
	// node is set, in place of the rest, for a schema in which the value itself decides what applies.
	node *jsontree.Value
}

type nullMember struct {
	index       int
	meansAbsent bool
	inner       *nullPlan // nil if the value needs no change
}

// planNulls returns the plan for the values of node, or nil if they need no change.
func (r *restorer) planNulls(node *jsontree.Value, plans map[*jsontree.Value]*nullPlan) *nullPlan {
	if plan, known := plans[node]; known || !node.Is(jsontree.Object) {
		return plan
	}
	plan := new(nullPlan)
	plans[node] = plan // for a recursion to find
	r.planBytes += 64
	only := soleSchema(r.Schema, node)
	if only == nil {
		plan.node = node
		return plan
	}
	plan.items = r.planNulls(only.Get("items"), plans)
	plan.members = map[string]nullMember{}
	for _, property := range only.Get("properties").Entries() {
		m := nullMember{len(plan.members), r.NullMeansAbsent[property.Value], r.planNulls(property.Value, plans)}
		if m.meansAbsent || m.inner != nil {
			plan.members[property.Key] = m
			r.planBytes += 128
		}
	}
	if plan.items == nil && len(plan.members) == 0 {
		plans[node] = nil
	}
	return plans[node]
}

// soleSchema follows references and "X or null" to the one schema that describes every
// object or array at node. It returns nil if there are several, or if that one is a map or a tuple.
func soleSchema(root, node *jsontree.Value) *jsontree.Value {
	const maxSteps = 16 // references may form a cycle
	for range maxSteps {
		if node.Get("allOf") != nil || node.Get("prefixItems") != nil || node.Get("additionalProperties").Is(jsontree.Object) {
			return nil
		}
		var next []*jsontree.Value
		if target := schema.Target(root, node); target != nil {
			next = append(next, target)
		}
		for _, branch := range schema.Branches(node) {
			if schema.TypesOf(branch) != schema.Null {
				next = append(next, branch)
			}
		}
		if next == nil {
			return node
		}
		if len(next) > 1 || node.Get("properties") != nil || node.Get("items") != nil {
			return nil
		}
		node = next[0]
	}
	return nil
}

// A nullDropper copies arguments without the nulls that mean "absent".
type nullDropper struct {
	restorer  *restorer
	args, out []byte
	in        *rawjson.Reader
}

// dropNulls returns args themselves if they are not valid JSON.
func (r *restorer) dropNulls(args []byte) []byte {
	d := nullDropper{restorer: r, args: args, out: make([]byte, 0, len(args)), in: rawjson.NewReader(args)}
	d.value(r.nulls, 0)
	if d.in.Close() != nil {
		return args
	}
	return d.out
}

func (d *nullDropper) value(plan *nullPlan, depth int) {
	const maxDepth = 2000 // above what a registry takes, and safe for the stack
	first := d.in.Peek()
	switch {
	case plan == nil, first != '{' && first != '[', depth > maxDepth:
		d.out = append(d.out, d.in.Raw()...)
	case plan.node != nil:
		value := d.in.Raw()
		if bytes.Contains(value, []byte("null")) {
			value = d.restorer.restoreParsed(value, plan.node)
		}
		d.out = append(d.out, value...)
	case first == '{':
		d.object(plan, depth)
	default:
		d.out = append(d.out, '[')
		d.in.Array(func() {
			d.out = comma(d.out)
			d.value(plan.items, depth+1)
		})
		d.out = append(d.out, ']')
	}
}

func (d *nullDropper) object(plan *nullPlan, depth int) {
	seen := make([]bool, len(plan.members))
	d.out = append(d.out, '{')
	d.in.AllMembers(func(key string, offset int) {
		m, isPlanned := plan.members[key]
		if isPlanned {
			if seen[m.index] { // dropping one of the two would hide this from the registry
				d.in.Fail(offset, rawjson.ErrRepeatedKey)
			}
			seen[m.index] = true
		}
		if m.meansAbsent && d.in.Peek() == 'n' {
			d.in.Raw()
			return
		}
		if _, err := d.in.Fault(); err == nil {
			d.out = append(comma(d.out), d.args[offset:d.in.Offset()]...)
			d.value(m.inner, depth+1)
		}
	})
	d.out = append(d.out, '}')
}
