package runtime

import (
	"context"
	"fmt"
	"strconv"
	"strings"
)

const maxSuggestions = 3

// noSuchTool is the error for a tool that is unknown or hidden, which it does not
// tell apart. It suggests the nearest names among those that this caller may see.
func (r *Registry) noSuchTool(ctx context.Context, name string) error {
	snap := r.current()
	near := snap.names().Nearest(name, maxSuggestions, func(candidate string) bool {
		e := r.findIn(snap, candidate)
		return e != nil && candidate != name && ctx.Err() == nil && e.listedView(ctx) != nil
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
