package derive

import "github.com/toolgen/toolgen/gen/internal/model"

// maxInlined is the size, in schemas, above which a type that is used twice is
// not inlined. Without a bound, nesting could double a schema at each level.
const maxInlined = 200

// definitions returns the named types under root that go in $defs: those that
// close a cycle, and large ones that are used more than once.
func definitions(root *model.Type) map[*model.Type]bool {
	defined, uses, open := map[*model.Type]bool{}, map[*model.Type]int{}, map[*model.Type]bool{}
	var finished []*model.Type
	var visit func(t *model.Type)
	visit = func(t *model.Type) {
		if t = t.Deref(); t.OpenUnion {
			return // its schema is that of any value
		}
		if t.Name != "" {
			if uses[t]++; uses[t] > 1 {
				defined[t] = defined[t] || open[t]
				return
			}
			open[t] = true
			defer func() { open[t], finished = false, append(finished, t) }()
		}
		for _, part := range t.Parts() {
			visit(part)
		}
	}
	visit(root)

	// Each type is finished after those that it inlines.
	sizes := map[*model.Type]int{}
	var inside func(t *model.Type) int
	inside = func(t *model.Type) (n int) {
		for _, part := range t.Parts() {
			if n, part = n+1, part.Deref(); part.Name == "" {
				n += inside(part)
			} else if !defined[part] {
				n += sizes[part]
			}
		}
		return n
	}
	for _, t := range finished {
		if sizes[t] = inside(t); sizes[t] > maxInlined && uses[t] > 1 {
			defined[t] = true
		}
	}
	return defined
}
