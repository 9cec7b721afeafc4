package mcpserver

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
)

// tagsKey is the member of a tool's _meta that has its tags, for which MCP has no field.
const tagsKey = "tags"

// metaOf returns a tool's own _meta, which may be nil, with its tags unless it has that key itself.
func metaOf(own json.RawMessage, tags []string) (meta mcp.Meta, err error) {
	if len(own) > 0 {
		meta, err = metaForSDK(own)
	}
	if _, taken := meta[tagsKey]; taken || len(tags) == 0 {
		return meta, err
	}
	if meta == nil {
		meta = mcp.Meta{}
	}
	meta[tagsKey] = slices.Clone(tags)
	return meta, err
}

func annotationsOf(a runtime.Annotations) *mcp.ToolAnnotations {
	if a == (runtime.Annotations{}) {
		return nil
	}
	return &mcp.ToolAnnotations{
		ReadOnlyHint: a.ReadOnly, IdempotentHint: a.Idempotent, DestructiveHint: a.Destructive, OpenWorldHint: a.OpenWorld,
	}
}

func cloneAnnotations(a *mcp.ToolAnnotations) *mcp.ToolAnnotations {
	if a == nil {
		return nil
	}
	clone := *a
	if a.DestructiveHint != nil {
		clone.DestructiveHint = new(*a.DestructiveHint)
	}
	if a.OpenWorldHint != nil {
		clone.OpenWorldHint = new(*a.OpenWorldHint)
	}
	return &clone
}

func iconsOf(icons []runtime.Icon) []mcp.Icon {
	var all []mcp.Icon
	for _, icon := range icons {
		all = append(all, mcp.Icon{Source: icon.Source, MIMEType: icon.MIMEType, Sizes: icon.Sizes, Theme: mcp.IconTheme(icon.Theme)})
	}
	return all
}

func cloneIcons(icons []mcp.Icon) []mcp.Icon {
	icons = slices.Clone(icons)
	for i := range icons {
		icons[i].Sizes = slices.Clone(icons[i].Sizes)
	}
	return icons
}

// isWholeIn reports whether [trimFor] is sure to leave tool as it is.
func isWholeIn(tool *mcp.Tool, version string) bool {
	switch {
	case version >= iconsVersion:
		return true
	case version >= toolMetaVersion:
		return tool.Icons == nil
	}
	return tool.Icons == nil && tool.Meta == nil && tool.Annotations == nil && tool.Title == ""
}

// trimFor takes out of tool the hints that this version of the protocol does not have.
func trimFor(tool *mcp.Tool, version string) {
	if version < iconsVersion {
		tool.Icons = nil
	}
	if version >= toolMetaVersion {
		return
	}
	tool.Meta = nil
	if version < annotationsVersion {
		tool.Annotations = nil
	} else if tool.Title != "" {
		tool.Annotations = cmp.Or(tool.Annotations, &mcp.ToolAnnotations{})
		tool.Annotations.Title = tool.Title
	}
}
