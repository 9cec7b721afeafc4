package compat

import (
	"slices"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
)

// isOneof reports whether an entry of allOf says that at most one of some keys is sent, as a protobuf oneof does.
func isOneof(entry *jsontree.Value) bool { return schema.ExclusiveGroup(entry) != nil }

func (a *alternative) oneofs() (groups [][]string) {
	for _, part := range a.parts {
		groups = append(groups, schema.ExclusiveKeys(part)...)
	}
	return groups
}

// together returns two keys of a group that a may have at once, if there are such.
func (a *alternative) together(group []string) (x, y string, ok bool) {
	own, names := a.oneofs(), a.names()
	possible := slices.DeleteFunc(slices.Clone(group), func(key string) bool { return a.closed() && !names.has[key] })
	for i, x := range possible {
		for _, y := range possible[i+1:] {
			if !slices.ContainsFunc(own, func(g []string) bool { return slices.Contains(g, x) && slices.Contains(g, y) }) {
				return x, y, true
			}
		}
	}
	return "", "", false
}

// oneofs finds keys that may be sent together and are not accepted so, and the other way round.
func (c *comparison) oneofs(sent, accepted *alternative) (found findings) {
	for _, group := range accepted.oneofs() {
		if x, y, ok := sent.together(group); ok {
			found.add(true, "%s: see the rule that %q and %q exclude each other", c.way(true), x, y)
		}
	}
	for _, group := range sent.oneofs() {
		if x, y, ok := accepted.together(group); ok {
			found.add(false, "%s: see the rule that %q and %q exclude each other", c.way(false), x, y)
		}
	}
	return found
}
