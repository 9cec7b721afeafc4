package runtime

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/internal/suggest"
)

const maxSuggestions = 3

// noSuchTool is the error for a tool that is unknown or hidden, which it does not
// tell apart. It suggests the nearest names among those that this caller may see.
func (r *Registry) noSuchTool(ctx context.Context, name string) error {
	index := r.Catalog().names()
	if r.layer != nil {
		index = indexNames(r.callable())
	}
	near := index.Nearest(name, maxSuggestions, func(candidate string) bool {
		e := r.find(candidate)
		return e != nil && candidate != name && ctx.Err() == nil && e.listingFor(ctx) != nil
	})
	err := unknownTool(Redact(ctx, name))
	if len(near) > 0 {
		for i, candidate := range near {
			near[i] = strconv.Quote(candidate)
		}
		err = fmt.Errorf("%w; did you mean %s?", err, strings.Join(near, " or "))
	}
	return redactError(ctx, err)
}

func indexNames(entries []*toolEntry) *suggest.Index {
	names := make([]string, len(entries))
	for i, e := range entries {
		names[i] = e.Name
	}
	return suggest.NewIndex(names)
}
