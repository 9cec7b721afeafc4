package emit

import (
	"slices"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
)

// rootRule returns the function that gives the rule of a whole schema.
func (em *emitter) rootRule(root *jsontree.Value) jen.Code {
	g, n := em.rules, em.rules.roots[root]
	switch {
	case n.unchecked || n.spec.IsAny():
		return em.qual(rulePath, "Any")
	case n.function != "" && g.modifiers(n) == "":
		return jen.Id(n.function)
	}
	return jen.Func().Params().Add(em.ruleBody(g.reference(n) + g.modifiers(n)))
}

// ruleFunctions writes the functions of the nodes, unless they are written already.
func (em *emitter) ruleFunctions(nodes []*ruleNode) {
	g := em.rules
	for _, n := range nodes {
		if !n.written {
			n.written = true
			em.file.Func().Id(n.function).Params().Add(em.ruleBody(g.expression(n, g.reference))).Line()
		}
	}
}

// ruleBody returns the result type and the body of a function. gofmt leaves a short one on one line.
func (em *emitter) ruleBody(expression string) jen.Code {
	return em.qual(rulePath, "Rule").Op("{ return " + expression + " }")
}

// reference returns the expression for n where it is used, without its modifiers.
func (g *ruleGraph) reference(n *ruleNode) string {
	if n.function != "" {
		return call(g.pkg+".Named", n.function)
	}
	return g.expression(n, g.reference)
}

// expression returns n's rule as Go, without its modifiers. refer gives the same for a node inside it.
func (g *ruleGraph) expression(n *ruleNode, refer func(*ruleNode) string) string {
	w := ruleWriter{ruleGraph: g, n: n, refer: refer}
	w.shape, w.converted = n.shape()
	s := n.spec
	text := w.constructor()
	if s.Names != nil {
		text += call(".Keys", w.untyped(s.Names))
	}
	for _, keys := range s.Exclusive {
		text += call(".AtMostOne", quoteAll(keys)...)
	}
	if s.Choice != "" {
		text += w.branches()
	}
	for _, c := range s.Conditions {
		args := []string{strconv.Quote(c.Keyword), g.operand(c.Operand)}
		for _, inner := range c.Specs {
			args = append(args, w.untyped(inner))
		}
		text += call(".Condition", args...)
	}
	if !hasParts(s) {
		text += g.constraints(n)
	}
	return text
}

// modifiers returns the calls that are written where n is used, so that uses of a type that differ only in them share a function.
func (g *ruleGraph) modifiers(n *ruleNode) string {
	var text string
	if hasParts(n.spec) {
		text = g.constraints(n)
	}
	if baseTypes(n.spec) != n.spec.Types {
		text += ".OrNull()"
	}
	if n.spec.OrNull {
		text += ".Nullable()"
	}
	return text
}

func hasParts(s *schema.Spec) bool { return s.Properties != nil || s.Branches != nil }

// baseTypes returns the types of s, less a null that a modifier adds.
func baseTypes(s *schema.Spec) schema.Types {
	if s.Types == schema.Any || s.Types == schema.Null {
		return s.Types
	}
	return s.Types &^ schema.Null
}

func (g *ruleGraph) constraints(n *ruleNode) string {
	var text string
	for _, c := range n.spec.Constraints {
		operand := g.operand(c.Operand)
		if c.Keyword.Name == "enum" && len(operand) >= minSharedEnumBytes {
			operand = call(g.pkg+".List", g.shareEnum(c.Operand, n.name))
		}
		text += call(".With", strconv.Quote(c.Keyword.Name), operand)
	}
	return text
}

// A ruleWriter writes the parts of one node's expression, and pairs each inner spec with its Go type.
type ruleWriter struct {
	*ruleGraph
	n         *ruleNode
	refer     func(*ruleNode) string
	shape     *model.Type
	converted bool
}

var scalarRules = map[schema.Types]string{
	schema.String: "String", schema.Integer: "Integer", schema.Number: "Number", schema.Boolean: "Boolean",
}

// constructor returns the start of the expression, which has the types, properties and items.
func (w ruleWriter) constructor() string {
	s, types := w.n.spec, baseTypes(w.n.spec)
	text, made := w.pkg+".Any()", schema.Any
	switch {
	case s.HasMembers() || types == schema.Object && s.Choice == "":
		text, made = w.object(), schema.Object
	case types == schema.Array:
		return call(w.pkg+".Array", w.items())
	case scalarRules[types] != "":
		text, made = call(w.pkg+"."+scalarRules[types]), types
	}
	if types != made {
		text += call(".Type", quoteAll(types.Names())...)
	}
	if s.Items != nil {
		text += call(".Items", w.items())
	}
	return text
}

func (w ruleWriter) object() string {
	var args, unchecked []string
	endUnchecked := func() {
		if unchecked != nil {
			args = append(args, call(w.pkg+".Unchecked", quoteAll(unchecked)...))
		}
		unchecked = nil
	}
	for _, p := range w.n.spec.Properties {
		n := w.property(p)
		if w.n.pruned && (n == nil || n.unchecked) {
			unchecked = append(unchecked, p.Name)
			continue
		}
		endUnchecked()
		function := ".Optional"
		if p.Required {
			function = ".Required"
		}
		text := call(w.pkg+function, strconv.Quote(p.Name), w.use(n))
		if p.Default != nil {
			text += call(".Default", w.operand(p.Default))
		}
		args = append(args, text)
	}
	endUnchecked()
	text := w.list(w.pkg+".Object", args)
	if w.n.spec.Closed {
		return text
	}
	var values *model.Type
	if w.shape.Kind == model.Map {
		values = w.shape.Elem
	} else if open := w.shape.OpenField(); open != nil {
		values = open.Type.Elem
	}
	return text + call(".Extra", w.use(w.inner(w.n.spec.Extra, values, w.n.name+"Value")))
}

func (w ruleWriter) property(p schema.PropertySpec) *ruleNode {
	f := w.shape.Property(p.Name)
	if f == nil {
		return w.inner(p.Spec, nil, w.n.name)
	}
	return w.inner(p.Spec, writtenType(f), f.GoName)
}

func (w ruleWriter) items() string {
	var items *model.Type
	if w.shape.Kind == model.Slice || w.shape.Kind == model.Array {
		items = w.shape.Elem
	}
	return w.use(w.inner(w.n.spec.Items, items, w.n.name+"Item"))
}

func (w ruleWriter) branches() string {
	args := []string{strconv.Quote(w.n.spec.Choice)}
	for _, branch := range w.n.spec.Branches {
		args = append(args, w.use(w.inner(branch, variantOf(w.shape, branch), w.n.name)))
	}
	return call(".Branches", args...)
}

// variantOf returns the type of the union's variant whose tag the branch asks for, or nil.
func variantOf(union *model.Type, branch *schema.Spec) *model.Type {
	if branch == nil {
		return nil
	}
	for _, p := range branch.Properties {
		if p.Name != union.Discriminator || p.Spec == nil {
			continue
		}
		for _, v := range union.Variants {
			isTag := func(c schema.Constraint) bool { return c.Keyword.Name == "const" && c.Operand.Str() == v.Tag }
			if slices.ContainsFunc(p.Spec.Constraints, isTag) {
				return v.Type
			}
		}
	}
	return nil
}

func (w ruleWriter) inner(s *schema.Spec, t *model.Type, name string) *ruleNode {
	return w.node(ruleKey{spec: s, t: t, converted: w.converted}, name)
}

// untyped returns the expression for a spec that no Go type corresponds to.
func (w ruleWriter) untyped(s *schema.Spec) string { return w.use(w.inner(s, nil, w.n.name)) }

// use returns the whole expression for a node inside this one.
func (w ruleWriter) use(n *ruleNode) string {
	if n == nil || n.unchecked {
		return w.pkg + ".Any()"
	}
	return w.refer(n) + w.modifiers(n)
}

// list is call with a line for each argument, where the schema's text or the decoder has one for each too.
func (w ruleWriter) list(function string, args []string) string {
	if len(args) == 0 || w.converted && !w.n.isRoot {
		return call(function, args...)
	}
	return function + "(\n" + strings.Join(args, ",\n") + ",\n)"
}

// operand returns a JSON value as package rule takes it.
func (g *ruleGraph) operand(v *jsontree.Value) string {
	var parts []string
	switch {
	case v == nil || v.Kind == jsontree.Null:
		return "nil"
	case v.Kind == jsontree.String && strings.ContainsAny(v.Text, `"\`):
		return rawString(v.Text)
	case v.Kind == jsontree.String:
		return strconv.Quote(v.Text)
	case v.Kind == jsontree.Number && !isGoNumber(v.Text):
		return call(g.pkg+".Digits", strconv.Quote(v.Text))
	case v.Kind == jsontree.Array:
		for _, item := range v.Items {
			parts = append(parts, g.operand(item))
		}
		return "[]any{" + strings.Join(parts, ", ") + "}"
	case v.Kind == jsontree.Object:
		for _, m := range v.Members {
			parts = append(parts, strconv.Quote(m.Key), g.operand(m.Value))
		}
		return g.pkg + ".Members{" + strings.Join(parts, ", ") + "}"
	}
	return v.Text
}

// isGoNumber reports whether a JSON number, written as a Go constant, gives back the same text on every machine.
func isGoNumber(literal string) bool {
	if !strings.Contains(literal, ".") {
		n, err := strconv.ParseInt(literal, 10, 32)
		return err == nil && strconv.FormatInt(n, 10) == literal
	}
	f, err := strconv.ParseFloat(literal, 64)
	return err == nil && strconv.FormatFloat(f, 'f', -1, 64) == literal
}

func call(function string, args ...string) string {
	return function + "(" + strings.Join(args, ", ") + ")"
}

func quoteAll(texts []string) []string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = strconv.Quote(text)
	}
	return quoted
}
