package emit

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
)

// A ruleGraph has the compiled rules of a package's tools. It decides which of them
// are left out, and which get a function of their own.
type ruleGraph struct {
	pkg   string // what the file calls package rule
	nodes []*ruleNode
	byKey map[ruleKey]*ruleNode
	// roots has the node of each schema, unless that must be compiled at run time.
	roots map[*jsontree.Value]*ruleNode
	// functions has a node for each top-level function, and functionsOf has the same by Go type.
	functions   []*ruleNode
	functionsOf map[*model.Type][]*ruleNode
	shareEnum   func(values *jsontree.Value, name string) string
}

// A ruleKey is a spec together with the Go value that it checks.
type ruleKey struct {
	spec *schema.Spec
	t    *model.Type // nil where no Go type corresponds
	// converted is set inside a type that converts itself, where generated code has no line for each property.
	converted bool
}

// A ruleNode is one rule of one tool.
type ruleNode struct {
	ruleKey
	name   string // for its function, should it get one
	suffix string // tells the function of a result from that of an argument
	isRoot bool
	inner  []*ruleNode
	// unchecked is set on a part of a result that cannot break its rule, or that the encoder does not look into.
	unchecked bool
	// pruned is set on every rule of a result whose unchecked parts are left out.
	pruned bool

	outline  string // its expression, without those of the inner nodes
	class    int    // equal for nodes whose whole expressions are
	function string // the name of the top-level function that returns it, or "" if it is written in place
	written  bool   // its function is in the file
}

// compileRules compiles the schemas of the package's tools.
func (em *emitter) compileRules() {
	g := &ruleGraph{
		pkg: em.imports[rulePath], shareEnum: em.shareEnum, byKey: map[ruleKey]*ruleNode{},
		roots: map[*jsontree.Value]*ruleNode{}, functionsOf: map[*model.Type][]*ruleNode{},
	}
	em.rules = g
	for _, set := range em.pkg.Sets {
		for _, t := range set.Tools {
			g.addSchema(t.InputSchema, t.Input.Type, t.Func)
			if t.OutputSchema == nil {
				continue
			}
			first := len(g.nodes)
			traits := g.addSchema(t.OutputSchema, t.Output.Type, t.Func)
			for _, n := range g.nodes[first:] {
				n.suffix = "Result"
			}
			// In the other cases the runtime validates the whole result after it is encoded.
			if !hasOpaqueOutput(t) && !traits.Partial && !traits.Branching {
				markUnchecked(g.nodes[first:])
			}
		}
	}
	g.dropUnchecked()
	g.classify()
	g.assignFunctions(func(name string) string { return em.declare(Tag + "Rule" + model.Capitalized(name)) })
}

// addSchema adds a node for each rule of a schema.
func (g *ruleGraph) addSchema(root *jsontree.Value, t *model.Type, name string) schema.Traits {
	spec, traits, ok := schema.CompileStatic(root)
	if !ok {
		return traits
	}
	first := len(g.nodes)
	g.roots[root] = g.node(ruleKey{spec: cmp.Or(spec, &schema.Spec{Types: schema.Any}), t: t}, name)
	g.roots[root].isRoot = true
	for i := first; i < len(g.nodes); i++ {
		g.link(g.nodes[i]) // which adds the nodes inside it
	}
	return traits
}

// node returns the node for key, or nil if its spec says nothing.
func (g *ruleGraph) node(key ruleKey, name string) *ruleNode {
	if key.spec == nil || g.byKey[key] != nil {
		return g.byKey[key]
	}
	if key.t != nil {
		name = cmp.Or(key.t.Deref().Name, name)
	}
	n := &ruleNode{ruleKey: key, name: name}
	g.byKey[key] = n
	g.nodes = append(g.nodes, n)
	return n
}

// link sets n's outline and inner nodes.
func (g *ruleGraph) link(n *ruleNode) {
	n.inner = nil
	n.outline = g.expression(n, func(inner *ruleNode) string {
		n.inner = append(n.inner, inner)
		return "_"
	})
}

// markUnchecked finds the rules of a result that need not be written: those that neither check anything nor hold one that does.
func markUnchecked(nodes []*ruleNode) {
	for _, n := range nodes {
		n.pruned, n.unchecked = true, !n.checksResult()
	}
	isChecked := func(n *ruleNode) bool { return !n.unchecked }
	for changed := true; changed; {
		changed = false
		for _, n := range slices.Backward(nodes) {
			if n.unchecked && !writesItself(n.t) && slices.ContainsFunc(n.inner, isChecked) {
				n.unchecked, changed = false, true
			}
		}
	}
}

// checksResult reports whether the encoder could find that a value of n's Go type breaks n's own rule.
func (n *ruleNode) checksResult() bool {
	t := n.t
	if t == nil || t.Kind == model.Any {
		return true
	}
	mayBeNull := t.Kind == model.Pointer || t.Kind == model.Union || t.Kind == model.NullStruct || t.Promoter != nil
	if mayBeNull && n.spec.Types&schema.Null == 0 && !n.spec.OrNull {
		return true
	}
	return n.spec.HasChecks() && !writesItself(t) && !alwaysPasses(t.Deref(), n.spec)
}

// alwaysPasses reports whether s only restates what a t is, as the bounds of an int32 and the format of a time do.
func alwaysPasses(t *model.Type, s *schema.Spec) bool {
	if t.Kind != model.Time && t.Kind != model.Int {
		return false
	}
	r := schema.NewStatic(s).Build().Rule
	switch {
	case t.Kind == model.Time:
		return r.AnyDateTime
	case t.Unsigned:
		// Ints says nothing of the upper half of a uint64.
		return t.Bits < 64 && r.Ints.Has(0) && r.Ints.Has(1<<t.Bits-1)
	}
	greatest := int64(math.MaxInt64) >> (64 - t.Bits)
	return r.Ints.Has(-greatest-1) && r.Ints.Has(greatest)
}

// writesItself reports whether the encoder copies a t's JSON from a method or a library, and so follows no rule in it.
func writesItself(t *model.Type) bool {
	kind := t.Deref().Kind
	return kind == model.JSON || kind == model.Raw || kind == model.Message
}

// dropUnchecked keeps only the nodes that are written.
func (g *ruleGraph) dropUnchecked() {
	reached := map[*ruleNode]bool{}
	var reach func(n *ruleNode)
	reach = func(n *ruleNode) {
		if n.unchecked || reached[n] {
			return
		}
		reached[n] = true
		g.link(n)
		for _, inner := range n.inner {
			reach(inner)
		}
	}
	for _, root := range g.roots {
		reach(root)
	}
	g.nodes = slices.DeleteFunc(g.nodes, func(n *ruleNode) bool { return !reached[n] })
}

// classify gives equal rules one class, recursive ones too. It starts from their
// outlines, and splits classes by those of their inner nodes until none splits.
func (g *ruleGraph) classify() {
	keys := make([]string, len(g.nodes))
	for i, n := range g.nodes {
		keys[i] = n.outline
		if n.hasHelper() {
			keys[i] += n.name
		}
	}
	for count := -1; ; {
		classes := map[string]int{}
		for i, n := range g.nodes {
			if _, known := classes[keys[i]]; !known {
				classes[keys[i]] = len(classes)
			}
			n.class = classes[keys[i]]
		}
		if len(classes) == count {
			return
		}
		count = len(classes)
		for i, n := range g.nodes {
			keys[i] = strconv.Itoa(n.class)
			for _, inner := range n.inner {
				keys[i] += " " + strconv.Itoa(inner.class)
			}
		}
	}
}

// assignFunctions gives a function to the rule of each struct that has a decoder or encoder of
// its own, and to each long rule that is used more than once. Every cycle has one of those.
func (g *ruleGraph) assignFunctions(declare func(name string) string) {
	const shortRuleBytes = 80
	uses, counted := map[int]int{}, map[int]bool{}
	for _, n := range g.nodes {
		if n.isRoot {
			uses[n.class]++
		}
		if !counted[n.class] {
			counted[n.class] = true
			for _, inner := range n.inner {
				uses[inner.class]++
			}
		}
	}
	functions := map[int]string{}
	for _, n := range g.nodes {
		if functions[n.class] == "" && (n.hasHelper() || uses[n.class] > 1 && n.bytesLeft(shortRuleBytes) < 0) {
			functions[n.class] = declare(n.name + n.suffix)
			g.functions = append(g.functions, n)
			if n.t != nil {
				g.functionsOf[n.t.Deref()] = append(g.functionsOf[n.t.Deref()], n)
			}
		}
	}
	for _, n := range g.nodes {
		n.function = functions[n.class]
	}
}

// bytesLeft returns what is left of a budget once n is written out in full. It stops counting below zero.
func (n *ruleNode) bytesLeft(budget int) int {
	budget -= len(n.outline)
	for _, inner := range n.inner {
		if budget >= 0 {
			budget = inner.bytesLeft(budget)
		}
	}
	return budget
}

// hasHelper reports whether n is the rule of a struct that has a decoder or encoder function.
func (n *ruleNode) hasHelper() bool {
	shape, converted := n.shape()
	return shape.Kind == model.Struct && hasHelpers(shape) && !converted && n.spec.Properties != nil
}

// shape returns the type whose parts n's inner rules check, and whether a type converts itself on the way to it.
func (n *ruleNode) shape() (shape *model.Type, converted bool) {
	if n.t == nil {
		return &model.Type{}, true
	}
	t := n.t.Deref()
	return t.Shape(), n.converted || t.As != nil && t.Kind != model.NullStruct
}
