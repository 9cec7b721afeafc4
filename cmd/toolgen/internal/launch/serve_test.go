//go:build unix

package launch_test

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func (a app) equal(what, got, want string) {
	a.Helper()
	if got != want {
		a.Errorf("%s = %s, want %s", what, got, want)
	}
}

func (a app) post(url string) string {
	a.Helper()
	r, err := http.NewRequestWithContext(a.Context(), "POST", url, nil)
	a.check(err)
	r.Close = true
	res, err := http.DefaultClient.Do(r)
	a.check(err)
	defer res.Body.Close()
	body, err := io.ReadAll(res.Body)
	a.check(err)
	return strings.TrimSpace(string(body))
}

func (a app) callOver(session *mcp.ClientSession, tool string) string {
	a.Helper()
	result, err := session.CallTool(a.Context(), &mcp.CallToolParams{Name: tool})
	if err != nil {
		return err.Error()
	}
	return result.Content[0].(*mcp.TextContent).Text
}

func (a app) toolNames(session *mcp.ClientSession) string {
	a.Helper()
	var names []string
	for tool, err := range session.Tools(a.Context(), nil) {
		a.check(err)
		names = append(names, tool.Name)
	}
	slices.Sort(names)
	return strings.Join(names, " ")
}

func TestServeEveryPackage(t *testing.T) {
	a := newApp(t)
	a.leavesNothing()
	cmd, stderr := a.command("serve", "-addr", "127.0.0.1:0", "./...")
	a.check(cmd.Start())
	stderr.await(`leaving tools out: .*cash`)
	url := stderr.await(`http://127\.0\.0\.1:\d+`)

	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, &mcp.ClientOptions{
		ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) {}, // which keeps a stream open
	}).Connect(t.Context(), &mcp.StreamableClientTransport{Endpoint: url + "/mcp", MaxRetries: -1}, nil)
	a.check(err)
	defer session.Close()
	a.equal("tools", a.toolNames(session), "echo_id entries erase greet hour other quit stock submit")
	a.equal("over MCP", a.callOver(session, "other"), "other")
	a.equal("over REST", a.post(url+"/tools/stock"), "5")
	page, err := http.Get(stderr.await(`http://127\.0\.0\.1:\d+/\w+/`))
	a.check(err)
	a.check(page.Body.Close())
	a.equal("the playground", page.Status, "200 OK")

	a.check(cmd.Process.Signal(syscall.SIGTERM))
	if err := cmd.Wait(); err != nil || strings.Contains(stderr.String(), "cut short") {
		t.Errorf("%v\n%s", err, stderr)
	}
	if conn, err := net.Dial("tcp", strings.TrimPrefix(url, "http://")); err == nil {
		conn.Close()
		t.Error("something still listens")
	}
}

func TestReloadKeepsTheLastGoodBuild(t *testing.T) {
	a := newApp(t)
	cmd, stderr := a.command("serve", "-addr", "127.0.0.1:0")
	a.check(cmd.Start())
	greet := stderr.await(`http://127\.0\.0\.1:\d+`) + "/tools/greet"
	page := stderr.await(`http://127\.0\.0\.1:\d+/\w+/`)

	a.write("greeting.txt", "Howdy")
	stderr.await(`reloaded`)
	a.equal("with a new embedded file", a.post(greet), `"Howdy, stranger"`)

	a.edit("internal/words/words.go", `", "`, `undeclared`)
	stderr.await(`last good build serves`)
	a.equal("with source that does not compile", a.post(greet), `"Howdy, stranger"`)

	a.edit("internal/words/words.go", `undeclared + b }`, "\"! \" + b }\nfunc init() { panic(1) }")
	stderr.await(`did not start.*last good build serves`)
	a.equal("with a build that does not start", a.post(greet), `"Howdy, stranger"`)

	a.edit("internal/words/words.go", `panic(1)`, ``)
	stderr.await(`reloaded`)
	a.equal("once it is mended", a.post(greet), `"Howdy! stranger"`)
	opened, err := http.Get(page)
	a.check(err)
	a.check(opened.Body.Close())
	a.equal("the first link to the playground", opened.Status, "200 OK")

	a.check(cmd.Process.Signal(os.Interrupt))
	a.check(cmd.Wait())
}

func TestReloadKeepsTheLastGoodFields(t *testing.T) {
	a := newApp(t)
	cmd, stderr := a.command("serve", "-addr", "127.0.0.1:0", "-fields", "fields.json")
	a.check(cmd.Start())
	submit := stderr.await(`http://127\.0\.0\.1:\d+`) + "/tools/submit"
	needsDesk := func() bool { return strings.Contains(a.post(submit), "/desk") }
	if !needsDesk() {
		t.Fatal("the field is not there to begin with")
	}

	a.write("fields.json", "{bad")
	a.write("greeting.txt", "Howdy")
	stderr.await(`reloaded`)
	if !needsDesk() {
		t.Error("the field was lost")
	}

	a.write("fields.json", `{"version": 1}`)
	for tries := 0; needsDesk(); tries++ {
		if time.Sleep(100 * time.Millisecond); tries == 600 {
			t.Fatal("the mended file was not taken")
		}
	}
	a.check(cmd.Process.Signal(os.Interrupt))
	a.check(cmd.Wait())
}

func TestAppliedFieldsOutliveAReloadBesideAFile(t *testing.T) {
	a := newApp(t)
	cmd, stderr := a.command("serve", "-addr", "127.0.0.1:0", "-fields", "fields.json")
	a.check(cmd.Start())
	submit := stderr.await(`http://127\.0\.0\.1:\d+`) + "/tools/submit"
	page := stderr.await(`http://127\.0\.0\.1:\d+/\w+/`)
	file, err := os.ReadFile(filepath.Join(a.dir, "fields.json"))
	a.check(err)
	request, err := json.Marshal(map[string]string{"previous": string(file), "text": strings.ReplaceAll(string(file), "desk", "floor")})
	a.check(err)
	applied, err := http.Post(page+"api/set-fields", "application/json", bytes.NewReader(request))
	a.check(err)
	a.check(applied.Body.Close())

	a.write("greeting.txt", "Howdy")
	stderr.await(`reloaded`)
	if got := a.post(submit); !strings.Contains(got, "/floor") {
		t.Errorf("the applied field was lost: %s", got)
	}

	a.edit("fields.json", `"desk": {"type": "string"}}, "required": ["desk"]`, `"room": {"type": "string"}}, "required": ["room"]`)
	a.write("greeting.txt", "Hello")
	stderr.await(`reloaded`)
	if got := a.post(submit); !strings.Contains(got, "/room") {
		t.Errorf("the changed file was not taken: %s", got)
	}
	a.check(cmd.Process.Signal(os.Interrupt))
	a.check(cmd.Wait())
}

func TestTheProgramEndsWithTheCommand(t *testing.T) {
	a := newApp(t)
	cmd, stderr := a.command("serve", "-addr", "127.0.0.1:0")
	a.check(cmd.Start())
	address := stderr.await(`127\.0\.0\.1:\d+`)
	a.check(cmd.Process.Kill())
	_ = cmd.Wait() // returns once the program too has let go of standard error
	if conn, err := net.Dial("tcp", address); err == nil {
		conn.Close()
		t.Error("something still listens")
	}
}

func TestAStdioSessionOutlivesReloadsAndCrashes(t *testing.T) {
	for _, version := range []string{"2025-11-25", "2026-07-28"} {
		t.Run(version, func(t *testing.T) {
			a := newApp(t)
			cmd, stderr := a.command("serve", "-stdio")
			changes := &transcript{t: t}
			session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, &mcp.ClientOptions{
				ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) { _, _ = io.WriteString(changes, "changed") },
				ElicitationHandler: func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
					return &mcp.ElicitResult{Action: "accept"}, nil
				},
			}).Connect(t.Context(), &mcp.CommandTransport{Command: cmd, TerminateDuration: time.Minute}, &mcp.ClientSessionOptions{ProtocolVersion: version})
			if err != nil {
				t.Fatalf("%v\n%s", err, stderr)
			}
			a.equal("protocol", session.InitializeResult().ProtocolVersion, version)
			a.equal("at first", a.callOver(session, "greet"), "Hello, stranger")
			stderr.await(`printed by init\nprinted by a tool`)

			a.edit("main.go", "func Greet", "func Welcome")
			changes.await("changed")
			a.equal("after a reload", a.callOver(session, "welcome"), "Hello, stranger")
			a.equal("an approval", a.callOver(session, "erase"), `{"result":true}`)
			a.equal("a crash", a.callOver(session, "quit"), `calling "tools/call": the tools' program ended before it answered; a call may have taken effect`)
			a.equal("after a crash", a.callOver(session, "welcome"), "Hello, stranger")
			a.check(session.Close())
		})
	}
}

func TestSearchAndPaging(t *testing.T) {
	for flags, wantTools := range map[string]string{
		"-search":       "call_tool search_tools",
		"-page":         "entries read_result",
		"-search -page": "call_tool read_result search_tools",
	} {
		t.Run(flags, func(t *testing.T) {
			a := newApp(t)
			cmd, stderr := a.command(strings.Fields("serve -stdio " + flags + " ./internal/ledger")...)
			session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: cmd}, nil)
			if err != nil {
				t.Fatalf("%v\n%s", err, stderr)
			}
			defer session.Close()
			a.equal("tools", a.toolNames(session), wantTools)
			call := func(tool string, arguments map[string]any) string {
				result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments})
				a.check(err)
				text := result.Content[0].(*mcp.TextContent).Text
				if result.IsError {
					t.Fatalf("%s: %s", tool, text)
				}
				return text
			}

			var entries string
			if strings.Contains(flags, "-search") {
				if found := call("search_tools", map[string]any{"query": "ledger"}); !strings.Contains(found, `"entries"`) {
					t.Errorf("the search found %s", found)
				}
				entries = call("call_tool", map[string]any{"name": "entries"})
			} else {
				entries = call("entries", map[string]any{})
			}
			isWhole := strings.Contains(entries, "49998,49999]")
			if isWhole == strings.Contains(flags, "-page") || isWhole == strings.Contains(entries, "read_result") {
				t.Errorf("the result takes %d bytes, and starts with %.200s", len(entries), entries)
			}
		})
	}
}
