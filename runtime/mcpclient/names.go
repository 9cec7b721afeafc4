package mcpclient

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"regexp"
	"strings"
	"unicode"

	"github.com/toolgen/toolgen/internal/schema"
)

const maxName = 64

// A namer gives a server's tools names that every provider takes. They do not depend on the order of the list.
type namer struct {
	prefix string
	canUse func(name string) bool // is false for the name of another's tool
	// given has the names by the server's own. A tool keeps its name while it is gone, so that no other takes over its calls.
	given map[string]string
}

func newNamer(prefix string, canUse func(string) bool) *namer {
	return &namer{prefix: prefix, canUse: canUse, given: map[string]string{}}
}

// assign names the tools that have no name yet, or whose name has been taken.
func (n *namer) assign(server string, list []listedTool) {
	if len(n.given) > 2*maxTools {
		n.forgetAllBut(list)
	}
	maps.DeleteFunc(n.given, func(_, name string) bool { return !n.canUse(name) })
	taken := map[string]bool{}
	for _, name := range n.given {
		taken[name] = true
	}
	var unnamed []string
	wanted := map[string]int{} // by how many tools
	for _, tool := range list {
		if n.given[tool.name] == "" {
			unnamed = append(unnamed, tool.name)
			wanted[validName(n.prefix+tool.name)]++
		}
	}
	for _, original := range unnamed {
		nearest := validName(n.prefix + original)
		isExact := nearest == n.prefix+original
		name := nearest
		if taken[name] || wanted[name] > 1 && !isExact {
			name = withDigest(nearest, original)
		} else if !n.canUse(name) {
			name = validName(n.prefix + server + "_" + original)
		}
		// A name that was made up may be another tool's nearest.
		for taken[name] || !n.canUse(name) || name != nearest && wanted[name] > 0 {
			name = withDigest(nearest, name)
		}
		n.given[original], taken[name] = name, true
	}
}

func (n *namer) forgetAllBut(list []listedTool) {
	kept := map[string]string{}
	for _, tool := range list {
		if name := n.given[tool.name]; name != "" {
			kept[tool.name] = name
		}
	}
	n.given = kept
}

var invalidInName = regexp.MustCompile(`[^a-zA-Z0-9_-]+`)

// validName returns name, or the nearest that is valid. One that loses letters gets a digest in their place.
func validName(name string) string {
	if schema.ValidToolName(name) {
		return name
	}
	valid := strings.Trim(invalidInName.ReplaceAllString(name, "_"), "_")
	if valid == "" {
		valid = "tool"
	}
	if !unicode.IsLetter(rune(valid[0])) {
		valid = "_" + valid
	}
	if len(valid) > maxName || strings.ContainsFunc(name, func(r rune) bool { return r > unicode.MaxASCII }) {
		return withDigest(valid, name)
	}
	return valid
}

// withDigest returns name with eight digits that stand for source. If that is
// too long it loses its middle, since long names tend to differ at the end.
func withDigest(name, source string) string {
	suffix := fmt.Sprintf("_%.4x", sha256.Sum256([]byte(source)))
	if room := maxName - len(suffix); len(name) > room {
		name = name[:room/2] + "_" + name[len(name)-room/2:]
	}
	return name + suffix
}
