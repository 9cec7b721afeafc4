package mcpserver_test

import (
	"os"
	"os/exec"
	"testing"

	"github.com/toolgen/toolgen/runtime/mcpserver"
)

func TestTypeScriptClient(t *testing.T) {
	const dir = "testdata/tsclient"
	if _, err := os.Stat(dir + "/node_modules"); err != nil && os.Getenv("TOOLGEN_TEST_TYPESCRIPT") == "" {
		t.Skip("the TypeScript client is not installed: run `npm ci` in runtime/mcpserver/" + dir)
	}
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	url := listen(t, mcpserver.Handler(newRegistry(), &mcpserver.Options{PageSize: 4}))
	for name, target := range map[string]string{"http": url, "stdio": self} {
		for _, version := range []string{oldVersion, newVersion} {
			t.Run(name+"/"+version, func(t *testing.T) {
				node := exec.CommandContext(t.Context(), "node", dir+"/client.mjs", target, version, publicNames)
				node.Env = append(os.Environ(), serveVariable+"=1")
				if out, err := node.CombinedOutput(); err != nil {
					t.Fatalf("%v\n%s", err, out)
				}
			})
		}
	}
}
