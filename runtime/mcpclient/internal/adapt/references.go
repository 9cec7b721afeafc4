package adapt

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
)

// references resolves those of a server's schema. Each target gets a place of its
// own under "$defs", since the pointers to it may not survive the conversion.
type references struct {
	root *jsontree.Value
	// ignoresSiblings is set for drafts up to 7, where a schema with a "$ref" means nothing else.
	ignoresSiblings bool
	parents         map[*jsontree.Value]parent
	members         map[parent]*jsontree.Value
	identified      map[string]*jsontree.Value // by identifier, or by "#" and an anchor

	wanted  []*jsontree.Value                   // the targets, in the order in which they were met
	names   map[*jsontree.Value]string          // of the targets, under "$defs"
	taken   map[string]bool                     // those names
	built   map[*jsontree.Value]*jsontree.Value // the conversion of the root and of each target
	targets map[*jsontree.Value]*jsontree.Value // of each built schema that has a reference
}

// A parent is an object or array, with a key or index in it.
type parent struct {
	node *jsontree.Value
	key  string
}

var oldDraft = regexp.MustCompile(`/draft-0[3-7]/`)

func newReferences(root *jsontree.Value) references {
	r := references{
		root: root, ignoresSiblings: oldDraft.MatchString(root.Get("$schema").Str()),
		parents: map[*jsontree.Value]parent{}, members: map[parent]*jsontree.Value{}, identified: map[string]*jsontree.Value{},
		names: map[*jsontree.Value]string{}, taken: map[string]bool{},
		built: map[*jsontree.Value]*jsontree.Value{}, targets: map[*jsontree.Value]*jsontree.Value{},
	}
	r.index(root)
	return r
}

// index looks at every value, since a reference can point at any.
func (r *references) index(node *jsontree.Value) {
	if id := identifier(node); id != "" {
		r.identified[id] = node
	}
	if anchor := cmp.Or(node.Get("$anchor"), node.Get("$dynamicAnchor")).Str(); anchor != "" {
		r.identified["#"+anchor] = node
	}
	add := func(key string, child *jsontree.Value) {
		if child.Kind == jsontree.Object || child.Kind == jsontree.Array || child.Kind == jsontree.Bool {
			r.parents[child], r.members[parent{node, key}] = parent{node, key}, child
			r.index(child)
		}
	}
	for i, item := range node.Items {
		add(strconv.Itoa(i), item)
	}
	for _, m := range node.Members {
		add(m.Key, m.Value)
	}
}

func identifier(node *jsontree.Value) string {
	return strings.TrimSuffix(cmp.Or(node.Get("$id").Str(), node.Get("id").Str()), "#")
}

// pointer returns where node stands in the server's schema.
func (r *references) pointer(node *jsontree.Value) string {
	p, found := r.parents[node]
	if !found {
		return ""
	}
	return r.pointer(p.node) + jsontree.Step(p.key)
}

// resolve returns the schema that a reference in node leads to, or nil. Nothing is fetched.
func (r *references) resolve(node *jsontree.Value, reference string) *jsontree.Value {
	address, fragment, _ := strings.Cut(reference, "#")
	if fragment != "" && !strings.HasPrefix(fragment, "/") {
		return r.identified["#"+fragment]
	}
	if unescaped, err := url.PathUnescape(fragment); err == nil {
		fragment = unescaped
	}
	bases := []*jsontree.Value{r.identified[address]}
	if address == "" {
		bases = r.bases(node)
	}
	for _, base := range bases {
		if target := r.at(base, fragment); target.Is(jsontree.Object) || target.Is(jsontree.Bool) {
			return target
		}
	}
	return nil
}

// at is [jsontree.Value.At] through the index, so that many references into a large "$defs" stay cheap.
func (r *references) at(node *jsontree.Value, pointer string) *jsontree.Value {
	for _, step := range strings.Split(pointer, "/")[1:] {
		node = r.members[parent{node, jsontree.KeyOf(step)}]
	}
	return node
}

// bases returns the schemas from which a pointer in node may start, the likeliest first. The standard's comes first.
// The others are for servers that paste a whole schema, with its "$defs", into a property.
func (r *references) bases(node *jsontree.Value) []*jsontree.Value {
	var resources, others []*jsontree.Value
	for ; node != nil; node = r.parents[node].node {
		id := node.Get("$id").Str()
		if node == r.root || id != "" && id[0] != '#' {
			resources = append(resources, node)
		} else if node.Get("$defs") != nil || node.Get("definitions") != nil {
			others = append(others, node)
		}
	}
	return append(resources, others...)
}

var unsafeInName = regexp.MustCompile(`[^A-Za-z0-9_.-]+`)

// refer makes the built schema node refer to the conversion of target.
func (r *references) refer(node, target *jsontree.Value) {
	r.targets[node] = target
	if target == r.root {
		node.Set("$ref", jsontree.NewString("#"))
		return
	}
	if r.names[target] == "" {
		name := unsafeInName.ReplaceAllString(cmp.Or(r.parents[target].key, "_"), "_")
		name = name[:min(len(name), 100)]
		for r.taken[name] {
			name += "_" + strconv.Itoa(len(r.wanted))
		}
		r.names[target], r.taken[name] = name, true
		r.wanted = append(r.wanted, target)
	}
	node.Set("$ref", jsontree.NewString("#/$defs/"+r.names[target]))
}

// target returns the built schema that node's reference leads to, or nil.
func (r *references) target(node *jsontree.Value) *jsontree.Value {
	if node.Get("$ref") == nil {
		return nil
	}
	return r.built[r.targets[node]]
}

// cutLoops takes out each reference that leads back to itself for the same value, which no value could be checked by.
func (c *converter) cutLoops(root *jsontree.Value) {
	entered, done := map[*jsontree.Value]bool{}, map[*jsontree.Value]bool{}
	var visit func(node *jsontree.Value)
	visit = func(node *jsontree.Value) {
		if entered[node] {
			return
		}
		entered[node] = true
		if target := c.target(node); entered[target] && !done[target] {
			c.leave(node, "$ref", "leads back to itself")
		} else if target != nil {
			visit(target)
		}
		for sub := range schema.Subschemas(node) {
			if sub.Keyword.SameValue {
				visit(sub.Node)
			}
		}
		done[node] = true
	}
	// The targets go first, so that a loop is always entered at one and closed by a reference.
	visit(root)
	for _, m := range root.Get("$defs").Entries() {
		visit(m.Value)
	}
}

// spreadWidening mends the keywords under which a widened schema would let less pass, not more.
func (c *converter) spreadWidening(root *jsontree.Value) {
	users := map[*jsontree.Value][]*jsontree.Value{}
	var all, queue []*jsontree.Value
	schema.Walk(root, func(_ string, node *jsontree.Value) {
		all = append(all, node)
		if c.widened[node] {
			queue = append(queue, node)
		}
		if target := c.target(node); target != nil {
			users[target] = append(users[target], node)
		}
		for sub := range schema.Subschemas(node) {
			users[sub.Node] = append(users[sub.Node], node)
		}
	})
	for i := 0; i < len(queue); i++ {
		for _, user := range users[queue[i]] {
			if !c.widened[user] {
				c.widened[user] = true
				queue = append(queue, user)
			}
		}
	}
	for _, node := range all {
		if c.widened[node] {
			c.keepWide(node)
		}
	}
}

func (c *converter) keepWide(node *jsontree.Value) {
	const why = "depends on a part that cannot be checked"
	isWidened := func(v *jsontree.Value) bool { return c.widened[v] }
	if isWidened(node.Get("not")) {
		c.leave(node, "not", why)
	}
	if isWidened(node.Get("if")) {
		c.leave(node, "if", why)
		node.Delete("then")
		node.Delete("else")
	}
	if isWidened(node.Get("contains")) && node.Get("maxContains") != nil {
		c.leave(node, "maxContains", why)
	}
	if branches := node.Get("oneOf"); slices.ContainsFunc(branches.Elements(), isWidened) {
		node.Delete("oneOf")
		addAlternatives(node, branches)
	}
	for _, keyword := range []string{"unevaluatedProperties", "unevaluatedItems"} {
		if node.Get(keyword) != nil {
			c.leave(node, keyword, why)
		}
	}
}

// addAlternatives gives node an "anyOf", beside any that it has.
func addAlternatives(node, branches *jsontree.Value) {
	if node.Get("anyOf") == nil {
		node.Set("anyOf", branches)
		return
	}
	schema.AddToAllOf(node, jsontree.NewObject().Set("anyOf", branches))
}
