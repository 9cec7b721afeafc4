package launch_test

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const shop = "./back/internal/deep/internal/shop"

// expect runs the command, whose arguments are split at spaces, with {"id":7} for its input.
func (a app) expect(args string, code int, stdout, stderrPattern string) {
	a.Helper()
	cmd, stderr := a.command(strings.Fields(args)...)
	cmd.Stdin = strings.NewReader("\uFEFF{\"id\":7}\r\n")
	out, _ := cmd.Output()
	if cmd.ProcessState.ExitCode() != code || strings.TrimSpace(string(out)) != stdout || !regexp.MustCompile(stderrPattern).MatchString(stderr.String()) {
		a.Errorf("toolgen %s: %v, want %d\nstdout: %s\nwant:   %s\nstderr: %s\nwant:   %s", args, cmd.ProcessState, code, out, stdout, stderr, stderrPattern)
	}
}

func TestCall(t *testing.T) {
	a := newApp(t)
	a.leavesNothing()
	a.expect(`call . greet`, 0, `"Hello, stranger"`, `^printed by init\nprinted by a tool\n$`)
	a.expect(`call -user ann -var level=2 . greet {}`, 0, `"Hello, ann true"`, ``)
	a.expect(`call . echo_id {"id":9223372036854775807}`, 0, `9223372036854775807`, ``)
	a.expect(`call example.com/app echo_id -`, 0, `7`, ``)
	a.expect(`call -exact . echo_id {"id":"7"}`, 1, ``, `invalid arguments for echo_id:\n- /id`)
	a.expect(`call -fields fields.json . submit`, 1, ``, `/desk`)
	a.expect(`call . erase`, 1, ``, `pass -yes`)
	a.expect(`call -yes . erase`, 0, `true`, ``)
	a.expect(`call . quit`, 1, ``, `without a result \(exit status 3\)`)
	a.expect(`call . gret`, 1, ``, `did you mean "greet"`)
	a.expect(`call ./internal/words join`, 1, ``, `no function .* is marked`)
}

func TestReceivers(t *testing.T) {
	a := newApp(t)
	a.leavesNothing()
	a.expect(`call `+shop+` stock`, 0, `5`, `^$`)
	a.expect(`call `+shop+` hour`, 0, `12`, `^$`)
	a.expect(`call -new fullShop `+shop+` stock`, 0, `100`, `^$`)
	a.expect(`call -new closedShop `+shop+` stock`, 1, ``, `closedShop: closed today`)
	a.expect(`call -new missing `+shop+` stock`, 1, ``, `-new missing: no such function`)
	a.expect(`call `+shop+` cash`, 1, ``, `shop.Till \(cash\) need a receiver: .* func NewTill\(\) \*Till.* -new`)
}

func TestWrongUsage(t *testing.T) {
	a := newApp(t)
	for args, message := range map[string]string{
		`call .`:                       `takes a package, a tool`,
		`call . greet -yes`:            `flags go before`,
		`call -var level . greet`:      `name=value`,
		`call ./missing greet`:         `missing`,
		`serve -fields missing.json`:   `missing.json`,
		`serve -addr :0`:               `needs a token`,
		`serve -addr 8080`:             `host:port`,
		`serve -stdio -token t`:        `for HTTP`,
		`serve -addr 127.0.0.1:0 . -x`: `flags go before`,
	} {
		a.expect(args, 2, ``, message)
	}
}

func TestMistakesNameTheUsersFiles(t *testing.T) {
	a := newApp(t)
	a.edit("main.go", "return id", "return undeclared")
	a.expect(`call . greet`, 1, ``, `main\.go:\d+:\d+: undefined: undeclared`)
	a.edit("main.go", "tool confirm", "tool confrim")
	a.expect(`serve -addr 127.0.0.1:0`, 1, ``, `(?m)^main\.go:\d+:\d+: .*confirm`)
}

func TestVendored(t *testing.T) {
	a := newApp(t)
	a.goCommand("mod vendor")
	a.goCommand("list -mod=vendor -deps " + toolgenModule + "/cmd/toolgen/program")
	t.Run("call", func(t *testing.T) {
		if os.Getenv("TOOLGEN_TEST_ALL") == "" {
			t.Skip("it compiles every dependency anew: set TOOLGEN_TEST_ALL=1 to run it")
		}
		a := app{t, a.dir, a.temp}
		a.leavesNothing()
		a.expect(`call . greet`, 0, `"Hello, stranger"`, ``)
	})
}

// The command on PATH builds in a module that has toolgen as a library, and not as a tool.
func TestWithoutTheToolLine(t *testing.T) {
	a := newApp(t)
	// Like go mod tidy, this leaves only what the module's own source needs.
	a.write("go.mod", "module example.com/app\ngo 1.26.0\nrequire "+toolgenModule+" v0.0.0\nreplace "+toolgenModule+" => "+strconv.Quote(checkout)+"\n")
	a.goCommand("list -mod=mod -deps .")
	sums, err := os.ReadFile(filepath.Join(a.dir, "go.sum"))
	a.check(err)
	a.write("go.sum", regexp.MustCompile(`(?m)^github.com/modelcontextprotocol/go-sdk .*\n`).ReplaceAllString(string(sums), ""))
	const toolLine = `(?m)add this line to go\.mod and run go mod tidy.*\n\n\ttool ` + toolgenModule + `/cmd/toolgen$`

	t.Run("required", func(t *testing.T) {
		a := app{t, a.dir, a.temp}
		a.leavesNothing()
		a.expect(`call . greet`, 0, `"Hello, stranger"`, ``)
		cmd, stderr := a.command("serve", "-stdio")
		session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: cmd}, nil)
		if err != nil {
			t.Fatalf("%v\n%s", err, stderr)
		}
		_, err = session.CallTool(t.Context(), &mcp.CallToolParams{Name: "greet"})
		a.check(errors.Join(err, session.Close()))
	})

	a.goCommand("mod vendor")
	a.expect(`call `+shop+` stock`, 1, ``, toolLine)

	a.check(os.RemoveAll(filepath.Join(a.dir, "vendor")))
	a.write("go.mod", "module example.com/app\ngo 1.26.0\n")
	a.expect(`call `+shop+` stock`, 1, ``, `does not require toolgen.*`+toolLine)
	a.expect(`serve -addr 127.0.0.1:0 `+shop, 1, ``, toolLine)
}
