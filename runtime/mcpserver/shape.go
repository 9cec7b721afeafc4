package mcpserver

import (
	"context"
	"sync"

	"github.com/toolgen/toolgen/internal/jsontree"
)

// A shape is what a call needs to know of its tool. No hook can change it.
type shape struct {
	wrapped bool // the output schema admits more than objects
	confirm bool
}

// A toolCache lasts until the registry changes. Its keys are the names of tools.
type toolCache struct {
	shapes   sync.Map // spares a call a second run of its tool's hooks
	listings sync.Map // the latest *listing
}

// shapeOf returns the zero shape for a tool that is unknown. A confirm tool is
// looked up anew for each caller, or the way in which its calls are answered
// would tell a hidden one from an unknown one.
func (b *bridge) shapeOf(ctx context.Context, name string) (s shape, known bool) {
	cache := &b.cache.Load().shapes
	if cached, ok := cache.Load(name); ok {
		return cached.(shape), true
	}
	def, err := b.reg.Definition(ctx, name)
	if err != nil {
		return s, false
	}
	output, err := jsontree.Parse(string(def.OutputSchema))
	if s = (shape{wrapped: err == nil && !onlyObjects(output), confirm: def.Confirm}); !s.confirm {
		cache.Store(name, s)
	}
	return s, true
}
