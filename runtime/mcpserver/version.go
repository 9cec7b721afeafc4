package mcpserver

import (
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// Protocol versions are dates, so they compare as strings.
const (
	// audioVersion is the first with audio content.
	audioVersion = "2025-03-26"
	// annotationsVersion is the first in which a tool has annotations.
	annotationsVersion = "2025-03-26"
	// linksVersion is the first with resource links.
	linksVersion = "2025-06-18"
	// toolMetaVersion is the first in which a tool has _meta, and a title outside its annotations.
	toolMetaVersion = "2025-06-18"
	// iconsVersion is the first with icons.
	iconsVersion = "2025-11-25"
	// anyStructureVersion is the first in which structured content need not be an object.
	anyStructureVersion = "2026-07-28"
	// headerlessVersion is that of an HTTP request that names none.
	headerlessVersion = "2025-03-26"
	// noBatchesVersion is the first without batches.
	noBatchesVersion = "2025-06-18"
	// lastSessionVersion is the last with initialize and sessions.
	lastSessionVersion = "2025-11-25"
	// sessionlessVersion is the first without them.
	sessionlessVersion = "2026-07-28"
)

var versions = mcp.SupportedProtocolVersions()

func isSessionless(version string) bool { return version >= sessionlessVersion }

// negotiate returns the version of a session whose client asks for this one.
func negotiate(asked string) string {
	if asked <= lastSessionVersion && slices.Contains(versions, asked) {
		return asked
	}
	return lastSessionVersion
}
