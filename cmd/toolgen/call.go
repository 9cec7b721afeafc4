package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/toolgen/toolgen/cmd/toolgen/internal/job"
	"github.com/toolgen/toolgen/cmd/toolgen/internal/launch"
	"github.com/toolgen/toolgen/internal/jsontree"
)

// maxArguments is one byte past the limit of a registry.
const maxArguments = 32<<20 + 1

var callCommand = command{
	name: "call",
	args: "[flags] PACKAGE TOOL [JSON]",
	summary: "Runs one tool and prints its result.\n" +
		"The arguments are {} if they are left out, and are read from standard input if they are -.",
	examples: []string{
		`toolgen call . search '{"query":"go"}'`,
		"toolgen call -user ann -yes ./internal/shop cancel_order - < order.json",
	},
	setup: func(fs *flag.FlagSet) runner {
		config := launchFlags(fs)
		approved := fs.Bool("yes", false, "approve the call of a confirm tool")
		return func(ctx context.Context, args []string) error {
			if len(args) < 2 || len(args) > 3 || args[1] == "" {
				return usagef("call takes a package, a tool and its arguments as one JSON text, after any flags")
			}
			config.Patterns = args[:1]
			arguments, err := argumentsOf(args[2:])
			if err != nil {
				return err
			}
			result, err := launch.Call(ctx, config, job.Call{Tool: args[1], Approved: *approved}, []byte(arguments))
			if err != nil {
				return err
			}
			_, err = fmt.Printf("%s\n", result)
			return err
		}
	},
}

func argumentsOf(args []string) (string, error) {
	switch {
	case len(args) == 0:
		return "{}", nil
	case args[0] == "-":
		data, err := io.ReadAll(io.LimitReader(os.Stdin, maxArguments))
		if err != nil {
			return "", err
		}
		if len(data) == maxArguments {
			return "", fmt.Errorf("the arguments take more than the limit of %d bytes", maxArguments-1)
		}
		return jsontree.FileText(data)
	case strings.HasPrefix(args[0], "-"):
		return "", usagef("flags go before the package, and %s is after it", args[0])
	}
	return args[0], nil
}
