//go:build unix

package launch_test

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// stubbornServer is an MCP server with a tool greet. It starts a child, and neither ends when it is
// asked to. Both keep the pipe $1 open, so its reader learns when the last of them is gone.
const stubbornServer = `trap '' TERM
exec 3>"$1"
echo started >&3
sleep 600 >/dev/null 2>&1 &
while read -r line; do
	id=$(echo "$line" | sed -n 's/.*"id":\([0-9]*\).*/\1/p')
	case $line in
	*'"initialize"'*) answer='"result":{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"script"}}' ;;
	*'"tools/list"'*) answer='"result":{"tools":[{"name":"greet"}]}' ;;
	*'"tools/call"'*) answer='"result":{"content":[{"type":"text","text":"run '$$'"}]}' ;;
	*) answer='"error":{"code":-32601,"message":"no such method"}' ;;
	esac
	[ -z "$id" ] || echo '{"jsonrpc":"2.0","id":'$id,"$answer}"
done
wait
`

// stubborn returns the command line of a stubbornServer, and a channel that gets a value each time that all its processes have ended.
func (a app) stubborn() (line string, gone <-chan struct{}) {
	dir := a.TempDir()
	script, pipe := filepath.Join(dir, "server.sh"), filepath.Join(dir, "pipe")
	a.check(os.WriteFile(script, []byte(stubbornServer), 0o600))
	a.check(exec.CommandContext(a.Context(), "mkfifo", pipe).Run())
	ended := make(chan struct{}, 100)
	go func() {
		for {
			if _, err := os.ReadFile(pipe); err != nil {
				return
			}
			ended <- struct{}{}
		}
	}()
	return "sh '" + script + "' '" + pipe + "'", ended
}

func (a app) awaitEnd(when string, gone <-chan struct{}) {
	a.Helper()
	select {
	case <-gone:
	case <-time.After(time.Minute):
		a.Fatalf("a process of the outside server was left %s", when)
	}
}

func TestOutsideServersAlone(t *testing.T) {
	remote := mcp.NewServer(&mcp.Implementation{Name: "remote"}, nil)
	remote.AddTool(&mcp.Tool{Name: "read_result", InputSchema: json.RawMessage(`{"type":"object"}`)},
		func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: "remote"}}}, nil
		})
	web := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return remote }, nil))
	defer web.Close()

	a := app{t, t.TempDir(), t.TempDir()} // with no module
	a.leavesNothing()
	line, gone := a.stubborn()
	cmd, stderr := a.command("serve", "-stdio", "-page", "-mcp", line, "-mcp", "exit 1", "-mcp", web.URL)
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: cmd}, nil)
	a.check(err)
	a.equal("tools", a.toolNames(session), "greet read_result remote_read_result")
	a.equal("over HTTP", a.callOver(session, "remote_read_result"), "remote")
	stderr.await(`an outside server is down mcp=2`)
	a.check(session.Close())
	a.awaitEnd("at the exit", gone)

	cmd, stderr = a.command("serve", "-addr", "127.0.0.1:0", "-mcp", "no-such-program-anywhere")
	if err := cmd.Run(); err == nil || !strings.Contains(stderr.String(), "-mcp number 1: the shell cannot run its command") {
		t.Errorf("a mistyped command gave %v:\n%s", err, stderr)
	}
}

func TestOutsideServersBesideGoTools(t *testing.T) {
	a := newApp(t)
	line, gone := a.stubborn()
	cmd, stderr := a.command("serve", "-addr", "127.0.0.1:0", "-mcp", line)
	a.check(cmd.Start())
	url := stderr.await(`http://127\.0\.0\.1:\d+`)
	a.equal("the Go tool", a.post(url+"/tools/greet"), `"Hello, stranger"`)
	first := a.post(url + "/tools/script_greet")

	a.write("greeting.txt", "Howdy\n")
	stderr.await("reloaded")
	a.awaitEnd("after a reload", gone)
	if second := a.post(url + "/tools/script_greet"); !strings.HasPrefix(first, `"run `) || !strings.HasPrefix(second, `"run `) {
		t.Errorf("the outside tool gave %s and then %s", first, second)
	}

	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, url+"/tools/quit", nil)
	a.check(err)
	if res, err := http.DefaultClient.Do(request); err == nil {
		a.check(res.Body.Close())
	}
	a.awaitEnd("after a crash", gone)

	a.equal("the Go tool", a.post(url+"/tools/greet"), `"Howdy, stranger"`)
	a.check(cmd.Process.Signal(syscall.SIGTERM))
	a.check(cmd.Wait())
	a.awaitEnd("at the exit", gone)
}
