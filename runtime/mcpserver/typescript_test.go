package mcpserver_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/runtime/mcpserver"
)

// runTypeScript runs a script of the official client's against the registry
// called served, on both transports and both kinds of protocol.
func runTypeScript(t *testing.T, script, served, input string) {
	const dir = "testdata/tsclient"
	if _, err := os.Stat(dir + "/node_modules"); err != nil && os.Getenv("TOOLGEN_TEST_TYPESCRIPT") == "" {
		t.Skip("the TypeScript client is not installed: run `npm ci` in runtime/mcpserver/" + dir)
	}
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	url := listen(t, mcpserver.Handler(servedRegistry(served)))
	for name, target := range map[string]string{"http": url, "stdio": self} {
		for _, version := range []string{oldVersion, newVersion} {
			t.Run(name+"/"+version, func(t *testing.T) {
				node := exec.CommandContext(t.Context(), "node", dir+"/"+script, target, version)
				node.Env = append(os.Environ(), serveVariable+"="+served)
				node.Stdin = strings.NewReader(input)
				if out, err := node.CombinedOutput(); err != nil {
					t.Fatalf("%v\n%s", err, out)
				}
			})
		}
	}
}

func TestTypeScriptClient(t *testing.T) { runTypeScript(t, "client.mjs", "fixture", publicNames) }

func TestTypeScriptClientTakesEveryKind(t *testing.T) {
	_, calls := kindsRegistry()
	runTypeScript(t, "kinds.mjs", "kinds", jsonOf(t, calls))
}
