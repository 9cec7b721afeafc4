// This program makes each case's calls, and prints their transcripts.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/internal/schema"
	"github.com/toolgen/toolgen/runtime"
)

func main() {
	quiet := runtime.WithLogger(slog.New(slog.DiscardHandler))
	transcripts := map[string]string{}
	for name, tools := range sets {
		registries := map[string]*runtime.Registry{">": runtime.NewRegistry(quiet), "exact>": runtime.NewRegistry(quiet, runtime.Exact())}
		for _, reg := range registries {
			if err := reg.Register(withoutSchemaText(tools)...); err != nil {
				panic(err)
			}
		}
		source, _ := os.ReadFile(name + "/tools_gen.go")
		for _, difference := range compareRules(tools, strings.Contains(string(source), "codec.WriteJSON")) {
			transcripts["rules"] += name + ": " + difference + "\n"
		}
		calls, _ := os.ReadFile(name + "/calls") // a case need not have any
		for line := range strings.Lines(string(calls)) {
			if strings.HasPrefix(line, "\t") {
				continue
			}
			transcripts[name+"/calls"] += line
			if prompt, rest, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " "); registries[prompt] != nil {
				transcripts[name+"/calls"] += call(registries[prompt], rest)
			}
		}
	}
	json.NewEncoder(os.Stdout).Encode(transcripts)
}

// withoutSchemaText gives each tool that has no hooks schemas that cannot be parsed. Its calls
// come out right only if they go by the generated rules alone.
func withoutSchemaText(tools []runtime.Tool) (changed []runtime.Tool) {
	for _, t := range tools {
		binding := *t.Generated
		hasRules := binding.Input != nil && (binding.Output != nil || t.OutputSchema == nil)
		if hasRules && t.Overrides == nil && t.Prepares == nil {
			t.InputSchema = []byte("not JSON")
			if t.OutputSchema != nil {
				t.OutputSchema = t.InputSchema
			}
			binding.SchemaSum = schema.Checksum(string(t.InputSchema), string(t.OutputSchema))
			t.Generated = &binding
		}
		changed = append(changed, t)
	}
	return changed
}

func call(reg *runtime.Registry, line string) (outcome string) {
	tool, args, _ := strings.Cut(line, " ")
	if literal, ok := strings.CutPrefix(args, "go"); ok {
		args, _ = strconv.Unquote(literal)
	}
	res, err := reg.Call(context.Background(), tool, []byte(args))
	if bad, ok := errors.AsType[*runtime.ArgumentError](err); ok {
		for _, p := range bad.Problems {
			outcome += fmt.Sprintf("\trefused %q: %s\n", p.Path, p.Message)
		}
		return outcome
	} else if err != nil {
		return fmt.Sprintf("\tfailed: %v\n", err)
	} else if res.Cached {
		return fmt.Sprintf("\tcached %s\n", res.JSON)
	}
	return fmt.Sprintf("\t%s\n", res.JSON)
}
