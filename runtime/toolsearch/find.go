// Package toolsearch lets a model search for the tools that it needs, in place of
// reading every definition with every request.
package toolsearch

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/toolgen/toolgen/runtime"
)

// MaxQueryBytes is the length of the longest query that [Find] takes.
const MaxQueryBytes = 32 << 10

// Find returns up to n of the tools that this caller may see, those that fit the
// query best first. It reads their names, titles, tags, descriptions and
// parameters. A tool that is hidden from the caller has no effect on the answer.
func Find(ctx context.Context, reg *runtime.Registry, query string, n int) ([]runtime.Definition, error) {
	if len(query) > MaxQueryBytes {
		return nil, fmt.Errorf("the query takes %d bytes, and the limit is %d", len(query), MaxQueryBytes)
	}
	if n <= 0 {
		return nil, fmt.Errorf("the number of tools to find must be positive, got %d", n)
	}
	x, unhooked := indexOf(reg)
	hooked, err := reg.Hooked(ctx)
	if err != nil {
		return nil, err
	}
	hookedByName := make(map[string]*runtime.Definition, len(hooked))
	for i := range hooked {
		hookedByName[hooked[i].Name] = &hooked[i]
	}
	visible := append(make([]*document, 0, len(hooked)+len(unhooked)), x.documentsOf(hooked)...)
	for _, doc := range unhooked {
		// A name is in both if its tool was replaced just now.
		if reg.Has(doc.name) && hookedByName[doc.name] == nil {
			visible = append(visible, doc)
		}
	}

	var found []runtime.Definition
	for _, name := range x.rank(query, visible, n) {
		if def := hookedByName[name]; def != nil {
			found = append(found, detached(*def))
			continue
		}
		def, err := reg.Definition(ctx, name)
		if errors.Is(err, runtime.ErrUnknownTool) {
			continue // it was removed just now
		}
		if err != nil {
			return nil, err
		}
		found = append(found, def)
	}
	return found, nil
}

// detached copies a definition's schemas out of the buffer that they share with all that were listed.
func detached(def runtime.Definition) runtime.Definition {
	def.InputSchema, def.OutputSchema = slices.Clone(def.InputSchema), slices.Clone(def.OutputSchema)
	return def
}
