package runtime

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
)

// A Group is the tools that one source, such as another server, keeps in a registry
// while they change. It never replaces or removes a tool that it did not add.
type Group struct {
	registry *Registry
	entries  map[string]*toolEntry // guarded by the registry's lock
	close    func() error
}

var errGroupClosed = errors.New("its group is closed")

// NewGroup returns an empty group. onClose, which may be nil, runs once, when the group or the registry is closed.
func (r *Registry) NewGroup(onClose func() error) (*Group, error) {
	g := &Group{registry: r, entries: map[string]*toolEntry{}}
	g.close = sync.OnceValue(func() error {
		err := g.removeAll()
		if onClose != nil {
			err = errors.Join(err, onClose())
		}
		return err
	})
	err := r.locked(func() error {
		r.groups = append(r.groups, g)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return g, nil
}

// Close removes the group's tools, and refuses any more.
func (g *Group) Close() error { return g.close() }

func (g *Group) removeAll() error {
	r := g.registry
	r.mu.Lock()
	r.groups = slices.DeleteFunc(r.groups, func(other *Group) bool { return other == g })
	names := slices.Collect(maps.Keys(g.entries))
	r.mu.Unlock()
	return retire(g.swap(nil, names, nil))
}

// CanUse reports whether name is free, or is that of one of the group's own tools.
func (g *Group) CanUse(name string) bool {
	g.registry.mu.Lock()
	defer g.registry.mu.Unlock()
	return g.canUse(name)
}

func (g *Group) canUse(name string) bool {
	for r := g.registry; r.layer != nil; r = r.inner {
		if r.layer.find(name) != nil {
			return false
		}
	}
	holder := g.registry.entries[name]
	return holder == nil || holder == g.entries[name]
}

// Update puts tools in, each in the place of the group's tool of the same name, and takes the
// named ones out. It is one step, so a tool that is replaced is never unknown, and calls in flight go on.
// A tool that cannot join keeps no other out: refused has the reason, by its name, and its earlier version is removed.
func (g *Group) Update(ctx context.Context, put []Tool, remove []string) (refused map[string]error) {
	r := g.registry
	refused = map[string]error{}
	var entries []*toolEntry
	for _, t := range put {
		e, err := r.newEntry(t, r.overrides, r.prepares)
		if err == nil && e.Initialize != nil {
			err = e.Initialize(ctx)
		}
		if err != nil {
			refused[t.Name] = err
			remove = append(slices.Clip(remove), t.Name)
			continue
		}
		entries = append(entries, e)
	}
	if err := retire(g.swap(entries, remove, refused)); err != nil {
		r.Logger().ErrorContext(ctx, "tool failed to close", "error", err)
	}
	return refused
}

// swap makes the change, and returns the tools that have left or could not join.
func (g *Group) swap(put []*toolEntry, remove []string, refused map[string]error) []*toolEntry {
	r := g.registry
	var joined, left, keptOut []*toolEntry
	takeOut := func(name string) (old *toolEntry) {
		old = g.entries[name]
		delete(g.entries, name)
		if old == nil || r.entries[name] != old {
			return nil // the application has removed it, and may have given the name to another tool
		}
		delete(r.entries, name)
		left = append(left, old)
		return old
	}

	r.mu.Lock()
	for _, name := range remove {
		takeOut(name)
	}
	for _, e := range put {
		old := takeOut(e.Name)
		if err := g.admit(e); err != nil {
			refused[e.Name] = fmt.Errorf("tool %q: %w", e.Name, err)
			keptOut = append(keptOut, e)
			continue
		}
		r.add(e)
		if old != nil {
			e.order = old.order
		}
		g.entries[e.Name] = e
		joined = append(joined, e)
	}
	changed := len(joined)+len(left) > 0
	if changed {
		r.resizeEditCache(joined, +1)
		r.resizeEditCache(left, -1)
		r.catalog.Store(nil)
	}
	r.mu.Unlock()

	if changed {
		r.dropEdits(left)
		r.Changed()
	}
	return append(left, keptOut...)
}

// admit checks that e can join, and gives it the operator's fields. The registry's lock is held.
func (g *Group) admit(e *toolEntry) error {
	switch {
	case !slices.Contains(g.registry.groups, g):
		return errGroupClosed
	case !g.canUse(e.Name):
		return nameTaken(e.Name)
	}
	return g.registry.giveFields(e)
}
