package runtime

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
)

// Register adds tools. If one is invalid, repeats a name or fails to
// initialize, none is added.
func (r *Registry) Register(tools ...Tool) error {
	return r.RegisterContext(context.Background(), tools...)
}

// RegisterContext is [Registry.Register] with a context for [Tool.Initialize].
func (r *Registry) RegisterContext(ctx context.Context, tools ...Tool) error {
	entries, errs := make([]*toolEntry, len(tools)), make([]error, len(tools))
	for i, t := range tools {
		entries[i], errs[i] = r.newEntry(t, r.overrides, r.prepares)
	}
	if err := errors.Join(errs...); err != nil {
		return err
	}
	// Names are checked before Initialize, which may be costly, and again after, since it runs unlocked.
	if err := r.locked(func() error { return r.admit(entries) }); err != nil {
		return err
	}
	for i, e := range entries {
		if e.Initialize != nil {
			if err := e.Initialize(ctx); err != nil {
				return errors.Join(fmt.Errorf("initializing %s: %w", e.Name, err), retire(entries[:i]))
			}
		}
	}
	err := r.change(func() error {
		if err := r.admit(entries); err != nil {
			return err
		}
		for _, e := range entries {
			r.add(e)
		}
		r.resizeEditCache(entries, +1)
		return nil
	})
	if err != nil {
		return errors.Join(err, retire(entries))
	}
	return nil
}

// add puts e last in the order of listing. The lock is held.
func (s *registryState) add(e *toolEntry) {
	s.added++
	e.order = s.added
	s.entries[e.Name] = e
}

// admit checks that entries can join, and gives them the operator's fields.
func (s *registryState) admit(entries []*toolEntry) error {
	var errs []error
	batch := make(map[string]bool, len(entries))
	for _, e := range entries {
		if batch[e.Name] || s.entries[e.Name] != nil {
			errs = append(errs, nameTaken(e.Name))
		}
		batch[e.Name] = true
		errs = append(errs, s.giveFields(e))
	}
	return errors.Join(errs...)
}

func nameTaken(name string) error { return fmt.Errorf("a tool named %s is already registered", name) }

// giveFields gives e the operator's fields. The lock is held.
func (s *registryState) giveFields(e *toolEntry) error {
	withDynamicFields, err := s.fields.applyTo(e)
	e.withDynamicFields.Store(withDynamicFields)
	return err
}

// Remove takes the named tools away; calls in flight go on. If a name is
// unknown, none is removed. A tool's Close runs once its last call has ended:
// here if there is none, and otherwise later, with an error going to the log.
func (r *Registry) Remove(names ...string) error {
	var removed []*toolEntry
	err := r.change(func() error {
		for _, name := range names {
			if r.entries[name] == nil {
				return unknownTool(name)
			}
		}
		for _, name := range names {
			if e := r.entries[name]; e != nil { // a name may be repeated
				removed = append(removed, e)
				delete(r.entries, name)
			}
		}
		r.resizeEditCache(removed, -1)
		return nil
	})
	r.dropEdits(removed)
	return errors.Join(err, retire(removed))
}

// Close removes every tool, waits until the Close of each has run, and closes every [Group].
func (r *Registry) Close() error {
	var removed []*toolEntry
	var groups []*Group
	err := r.change(func() error {
		groups, r.groups = r.groups, nil
		removed = r.inOrder()
		clear(r.entries)
		r.resizeEditCache(removed, -1)
		return nil
	})
	r.dropEdits(removed)
	err = errors.Join(err, retire(removed))
	for _, g := range groups {
		err = errors.Join(err, g.Close())
	}
	for _, e := range removed {
		if e.lifetime != nil {
			<-e.lifetime.closed
		}
	}
	return err
}

// OnChange calls notify after each change to the tools or the operator's
// fields, and after [Registry.Changed], until stop is called.
func (r *Registry) OnChange(notify func()) (stop func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.listeners[&notify] = struct{}{}
	return func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		delete(r.listeners, &notify)
	}
}

// Changed tells listeners, such as MCP clients, to list the tools again. Call
// it when something that a hook reads has changed.
func (r *Registry) Changed() {
	r.mu.Lock()
	listeners := slices.Collect(maps.Keys(r.listeners))
	r.mu.Unlock()
	for _, notify := range listeners {
		(*notify)()
	}
}

// locked runs a step of a change under the lock. It refuses to for a subset.
func (r *Registry) locked(do func() error) error {
	if r.allows != nil {
		return errors.New("a subset cannot be changed; change the registry that it came from")
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	return do()
}

// change makes a change under the lock, and announces it unless it fails.
func (r *Registry) change(do func() error) error {
	err := r.locked(func() error {
		defer r.catalog.Store(nil)
		return do()
	})
	if err == nil {
		r.Changed()
	}
	return err
}
