package derive

import "github.com/toolgen/toolgen/gen/internal/model"

// Estimates of the bytes that parts of a schema take.
const (
	schemaBytes    = 20 // braces and "type"
	keywordBytes   = 20
	referenceBytes = 50 // a "$ref", and its share of the entry in $defs
)

// minSavedBytes is what a definition must save. Below it a type is inlined,
// since a schema with no references is easier for a model to read.
const minSavedBytes = 512

// definitions returns the named types under root that go in $defs: those that
// hold themselves, and those whose repeated schema is much longer than references to it.
func definitions(root *model.Type) map[*model.Type]bool {
	p := planner{
		defined: map[*model.Type]bool{}, visiting: map[*model.Type]bool{},
		uses: map[*model.Type]int{}, sizes: map[*model.Type]int{},
	}
	p.visit(root)
	for _, t := range p.innerFirst {
		p.sizes[t] = p.inlinedSize(t)
		saved := (p.uses[t]-1)*p.sizes[t] - p.uses[t]*referenceBytes
		// A scalar stays inline, so that a property shows its own type and values.
		if saved >= minSavedBytes && len(t.Parts()) > 0 {
			p.defined[t] = true
		}
	}
	return p.defined
}

// A planner decides which named types go in $defs.
type planner struct {
	defined  map[*model.Type]bool
	uses     map[*model.Type]int
	visiting map[*model.Type]bool
	sizes    map[*model.Type]int
	// innerFirst has each named type after those that it holds.
	innerFirst []*model.Type
}

// visit counts the uses of the named types in t, and defines those that close a cycle.
func (p *planner) visit(t *model.Type) {
	t = t.Deref()
	if t.OpenUnion {
		return // its schema is that of any value
	}
	if t.Name == "" {
		p.visitParts(t)
		return
	}
	p.uses[t]++
	if p.visiting[t] {
		p.defined[t] = true
	}
	if p.uses[t] == 1 {
		p.visiting[t] = true
		p.visitParts(t)
		p.visiting[t] = false
		p.innerFirst = append(p.innerFirst, t)
	}
}

func (p *planner) visitParts(t *model.Type) {
	for _, part := range t.Parts() {
		p.visit(part)
	}
}

// inlinedSize estimates the bytes of t's schema. The named types in it must have been decided.
func (p *planner) inlinedSize(t *model.Type) int {
	size := schemaBytes + keywordBytes*len(t.Keywords)
	if t.OpenUnion {
		return size
	}
	for _, c := range t.Shape().Enum {
		size += len(c.Value.Text) + len(`"",`)
	}
	for _, f := range t.AllFields() {
		size += len(f.Name) + keywordBytes*len(f.Keywords)
		if text := description(&f.Value); text != "" {
			size += keywordBytes + len(text)
		}
	}
	for _, part := range t.Parts() {
		part = part.Deref()
		switch {
		case p.defined[part]:
			size += referenceBytes
		case part.Name != "":
			size += p.sizes[part]
		default:
			size += p.inlinedSize(part)
		}
	}
	return size
}
