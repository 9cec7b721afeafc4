// Toolgen makes annotated Go functions callable by any LLM.
//
// Run toolgen -h for its commands.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	_ "github.com/toolgen/toolgen/cmd/toolgen/internal/delaygc" // for a quicker start
	"github.com/toolgen/toolgen/cmd/toolgen/internal/job"
	"github.com/toolgen/toolgen/cmd/toolgen/program"
)

// A command is one of toolgen's verbs.
type command struct {
	name, args, summary string
	examples            []string
	// setup declares the command's flags, and returns what runs it on the arguments after them.
	setup func(fs *flag.FlagSet) runner
}

type runner func(ctx context.Context, args []string) error

// commands lists the verbs. The first is the one with no name.
var commands = []command{
	generateCommand,
	checkCommand,
	schemaCommand,
	statsCommand,
	compatCommand,
	callCommand,
	serveCommand,
	initCommand,
}

// errFindings ends a command whose findings have been printed.
var errFindings = errors.New("see the messages above")

// A usageError is a command line that makes no sense.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

func main() {
	if os.Getenv(job.Variable) != "" {
		program.Main() // serve has no Go tools to build, and has started a copy of this command
		return
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	code := run(ctx, os.Args[1:])
	stop()
	os.Exit(code)
}

// run returns the exit code: 0 if all is fine, 1 for findings, 2 for wrong usage.
func run(ctx context.Context, args []string) int {
	cmd := commands[0]
	for _, c := range commands[1:] {
		if len(args) > 0 && args[0] == c.name {
			cmd, args = c, args[1:]
			break
		}
	}
	fs := flag.NewFlagSet(cmd.title(), flag.ContinueOnError)
	fs.SetOutput(io.Discard)
	start := cmd.setup(fs)
	err := fs.Parse(args)
	switch {
	case errors.Is(err, flag.ErrHelp):
		cmd.printHelp(fs)
		return 0
	case err != nil:
		err = usageError{err}
	default:
		err = start(ctx, fs.Args())
	}
	if _, wrongUsage := errors.AsType[usageError](err); wrongUsage {
		if cmd.name == "" && len(args) > 0 {
			err = fmt.Errorf("%w%s", err, nearestCommand(args[0]))
		}
		fmt.Fprintf(os.Stderr, "toolgen: %v\nRun '%s -h' for usage.\n", err, cmd.title())
		return 2
	}
	if err == nil {
		return 0
	}
	if !errors.Is(err, errFindings) {
		fmt.Fprintln(os.Stderr, "toolgen:", err)
	}
	return 1
}
