package mcpclient

import (
	"context"
	"crypto/sha256"
	"slices"

	"github.com/toolgen/toolgen/runtime"
)

// A mirror makes a group of tools follow a server's list. A tool that has not changed is left alone, and so keeps its cache.
type mirror struct {
	group   *runtime.Group
	options *Options
	call    callFunc
	names   *namer
	known   map[string]mirrored // by the server's names
}

// mirrored is a tool that has been offered to the registry.
type mirrored struct {
	digest [sha256.Size]byte
	given  string // the name that the namer gave it
	name   string // the name that it has after Options.Edit, or "" if it was left out
}

func newMirror(group *runtime.Group, options *Options, call callFunc) *mirror {
	return &mirror{group: group, options: options, call: call, names: newNamer(options.Prefix, group.CanUse)}
}

func (m *mirror) update(ctx context.Context, s *session, list []listedTool) {
	if keep := m.options.Keep; keep != nil {
		list = slices.DeleteFunc(list, func(l listedTool) bool { return !keep(l.name) })
	}
	// Another server can take a name between the naming and the update, and the tool then needs another.
	for ctx.Err() == nil && m.tryUpdate(ctx, s, list) {
	}
}

func (m *mirror) tryUpdate(ctx context.Context, s *session, list []listedTool) (lostName bool) {
	m.names.assign(s.server, list)
	next := make(map[string]mirrored, len(list))
	owners := map[string]string{} // the server's names, by the registry's
	var changed []listedTool
	for _, l := range list {
		if old, ok := m.known[l.name]; ok && old.digest == l.digest && old.given == m.names.given[l.name] {
			next[l.name], owners[old.name] = old, l.name
		} else {
			changed = append(changed, l)
		}
	}

	var put []runtime.Tool
	for _, l := range changed {
		given := m.names.given[l.name]
		tool := l.tool(ctx, given, m.call, s.logger)
		tool.Instance = m.options.Name
		if m.options.Edit != nil {
			m.options.Edit(l.name, &tool)
		}
		if _, taken := owners[tool.Name]; taken {
			s.logger.ErrorContext(ctx, "an outside tool is left out, since Edit gave it the name of another", "tool", given)
			next[l.name] = mirrored{digest: l.digest, given: given}
			continue
		}
		next[l.name], owners[tool.Name] = mirrored{l.digest, given, tool.Name}, l.name
		put = append(put, tool)
	}

	var remove []string
	for _, old := range m.known {
		if _, stays := owners[old.name]; !stays {
			remove = append(remove, old.name)
		}
	}
	m.known = next
	for name, err := range m.group.Update(ctx, put, remove) {
		if name == next[owners[name]].given && !m.group.CanUse(name) {
			lostName = true
		} else if ctx.Err() == nil {
			s.logger.ErrorContext(ctx, "an outside tool is left out", "error", err)
		}
	}
	return lostName
}
