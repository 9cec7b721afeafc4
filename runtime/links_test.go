package runtime_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// Every program with a tool links this package, so each dependency is a choice to be made here.
func TestLinksOnlyAllowedModules(t *testing.T) {
	const own = "github.com/toolgen/toolgen"
	allowed := []string{
		own,
		"github.com/agnivade/levenshtein", // "did you mean"
		"github.com/maypok86/otter/v2",    // the caches
		"github.com/santhosh-tekuri/jsonschema/v6", // checks an author's own schema
		"github.com/segmentio/asm",                 // UTF-8 and base64
		"golang.org/x/net",                         // international host names
		"golang.org/x/sys",                         // for segmentio/asm
		"golang.org/x/text",                        // UTF-16 files, and for x/net and jsonschema
	}
	out, err := exec.CommandContext(t.Context(), "go", "list", "-deps", "-f", "{{.ImportPath}} {{with .Module}}{{.Path}}{{end}}", ".").Output()
	must(t, err)
	if !strings.Contains(string(out), own+"/runtime ") {
		t.Fatalf("go list does not name this package:\n%s", out)
	}
	for line := range strings.Lines(string(out)) {
		pkg, module, _ := strings.Cut(strings.TrimSpace(line), " ")
		if module != "" && !slices.Contains(allowed, module) {
			t.Errorf("package runtime links %s, whose module is not allowed", pkg)
		}
		beside, isBeside := strings.CutPrefix(pkg, own+"/runtime/")
		if pkg == "net/http" || pkg == "os/exec" || strings.HasPrefix(pkg, own+"/gen") || isBeside && !strings.HasPrefix(beside, "codec") {
			t.Errorf("package runtime links %s", pkg)
		}
	}
}
