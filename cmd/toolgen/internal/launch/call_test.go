package launch_test

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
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
	for _, args := range []string{"mod vendor", "list -mod=vendor -deps " + toolgenModule + "/cmd/toolgen/program"} {
		cmd := exec.Command("go", strings.Fields(args)...)
		cmd.Dir = a.dir
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("go %s: %v\n%s", args, err, out)
		}
	}
	t.Run("call", func(t *testing.T) {
		if os.Getenv("CI") == "" {
			t.Skip("it compiles every dependency anew: set CI=1 to run it")
		}
		a := app{t, a.dir, a.temp}
		a.leavesNothing()
		a.expect(`call . greet`, 0, `"Hello, stranger"`, ``)
	})
}
