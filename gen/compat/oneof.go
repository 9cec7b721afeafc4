package compat

import (
	"slices"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
)

// isKeyGroup reports whether an entry of allOf says that at most one of some keys is sent, as a protobuf oneof does.
func isKeyGroup(entry *jsontree.Value) bool { return schema.ExclusiveGroup(entry) != nil }

// keyGroups returns the groups of keys of which at most one may be sent.
func (a *alternative) keyGroups() (groups [][]string) {
	for _, part := range a.parts {
		groups = append(groups, schema.ExclusiveKeys(part)...)
	}
	return groups
}

// keysSentTogether returns two keys of a group that a may have at once, if there are any.
func (a *alternative) keysSentTogether(group []string) (x, y string, ok bool) {
	own, names := a.keyGroups(), a.names()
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

// brokenKeyGroups reports each group of the alternative rules of which the alternative values may have two keys.
func (c *comparison) brokenKeyGroups(values, rules *alternative, breaking bool) (found findings) {
	for _, group := range rules.keyGroups() {
		if x, y, ok := values.keysSentTogether(group); ok {
			found.add(breaking, "%s: see the rule that %q and %q exclude each other", c.direction(breaking), x, y)
		}
	}
	return found
}
