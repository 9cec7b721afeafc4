package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"net"
	"os"
	"path/filepath"
	"strings"

	"github.com/toolgen/toolgen/cmd/toolgen/internal/launch"
	"github.com/toolgen/toolgen/runtime/serve"
)

const tokenVariable = "TOOLGEN_TOKEN"

var serveCommand = command{
	name:    "serve",
	args:    "[flags] [packages]",
	summary: "Serves the tools over MCP, REST and a playground, and reloads them when the source changes.",
	examples: []string{
		"toolgen serve ./...",
		"toolgen serve -stdio -search -page ./internal/tools",
		"toolgen serve -mcp 'node server.js' -mcp https://tools.example.com/mcp",
		tokenVariable + "=secret toolgen serve -addr :8080 -allow-host tools.example.com",
	},
	setup: func(fs *flag.FlagSet) runner {
		config := launchFlags(fs)
		var options serve.Options
		stdio := fs.Bool("stdio", false, "serve MCP on standard input and output, in place of HTTP")
		fs.StringVar(&config.Name, "name", "toolgen", "`name` of the server, as clients are told it")
		fs.BoolVar(&config.Search, "search", false,
			"list only search_tools and call_tool, through which a model finds and calls the tools")
		fs.BoolVar(&config.Page, "page", false, "shorten long results, and add read_result to read the rest")
		fs.Func("mcp", "`command or URL` of another MCP server, whose tools are served too; may be repeated", func(server string) error {
			if strings.TrimSpace(server) == "" {
				return errors.New("want a command or a URL")
			}
			config.Outside = append(config.Outside, strings.TrimSpace(server))
			return nil
		})
		fs.StringVar(&options.Addr, "addr", "", "`host:port` to listen on (default "+serve.DefaultAddr+")")
		fs.StringVar(&options.Token, "token", "",
			"`secret` that every request must carry; needed for an address that is not loopback (default $"+tokenVariable+")")
		fs.Func("allow-host", "another `name` that clients may know the server by; may be repeated", appendTo(&options.AllowedHosts))
		return func(ctx context.Context, patterns []string) error {
			if len(patterns) > 0 {
				config.Patterns = patterns
			} else if config.Outside != nil && !hasGoFiles() {
				config.Patterns = nil
			}
			if !*stdio {
				return serveHTTP(ctx, config, options)
			}
			if options.Addr != "" || options.Token != "" || options.AllowedHosts != nil {
				return usagef("-addr, -token and -allow-host are for HTTP, which -stdio does not serve")
			}
			return launch.ServeStdio(ctx, config, os.Stdin, os.Stdout)
		}
	},
}

// hasGoFiles reports whether the working directory has any.
func hasGoFiles() bool {
	files, _ := filepath.Glob("*.go") // only a bad pattern fails
	return len(files) > 0
}

func serveHTTP(ctx context.Context, config *launch.Config, options serve.Options) error {
	options.Token = cmp.Or(options.Token, os.Getenv(tokenVariable))
	_ = os.Unsetenv(tokenVariable) // or a tool that shows its environment would give the token to a model
	err := launch.Serve(ctx, config, options)
	if errors.Is(err, serve.ErrTokenNeeded) {
		return usagef("%w: set %s or -token, or listen on %s", err, tokenVariable, serve.DefaultAddr)
	}
	if _, malformed := errors.AsType[*net.AddrError](err); malformed {
		return usagef("-addr must be host:port: %w", err)
	}
	return err
}

// launchFlags declares the flags that serve and call share, and returns the Config that they set.
func launchFlags(fs *flag.FlagSet) *launch.Config {
	c := &launch.Config{Patterns: []string{"."}, Load: load}
	fs.StringVar(&c.Tags, "tags", "", "build `tags`, separated by commas")
	fs.Func("new", "`function` that makes the receiver of a type's tools; may be repeated", appendTo(&c.Constructors))
	fs.Func("fields", "JSON `file` of dynamic fields", func(path string) (err error) {
		c.FieldsFile = path
		if path != "" {
			_, err = os.Stat(path)
		}
		return err
	})
	fs.BoolVar(&c.Exact, "exact", false, "refuse arguments that would need repair")
	fs.StringVar(&c.User, "user", "", "`name` of the Run's user")
	c.Vars = map[string]any{}
	const varUsage = "`name=value` of a variable of the Run; the value is JSON, or else text; may be repeated"
	fs.Func("var", varUsage, func(text string) error {
		name, value, ok := strings.Cut(text, "=")
		if !ok || name == "" {
			return errors.New("want name=value")
		}
		c.Vars[name] = value
		if json.Valid([]byte(value)) {
			c.Vars[name] = json.RawMessage(value)
		}
		return nil
	})
	return c
}

func appendTo(list *[]string) func(string) error {
	return func(text string) error {
		*list = append(*list, strings.Split(text, ",")...)
		return nil
	}
}
