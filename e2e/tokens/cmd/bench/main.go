// Bench prints the figures of the token estimate and of tool search, each beside its target.
//
//	go run ./cmd/bench [-tools FILE] [-ranking FILE]
//
// The tools file is a JSON array of MCP definitions, each with the name of its
// "server". Without one, only the speed of a search is measured, on generated tools.
// The ranking file has "tools", "queries" as pairs of a request and its tool's name,
// and the "least" share of them that must be found.
package main

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"os"
	"regexp"
	"unicode"

	"github.com/toolgen/toolgen/runtime"
)

// A definition is a tool as a model is shown it.
type definition struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	InputSchema json.RawMessage `json:"inputSchema"`
}

// A servedTool is an entry of the tools file.
type servedTool struct {
	definition
	Server string `json:"server"`
}

func main() {
	log.SetFlags(0)
	toolsPath := flag.String("tools", "", "`file` of real tools")
	rankingPath := flag.String("ranking", "", "`file` of tools, and of requests for them")
	flag.Parse()
	ctx := context.Background()

	tools := generatedTools()
	if *toolsPath != "" {
		tools = registrable(readJSON[[]servedTool](*toolsPath))
		printEstimates(tools)
		printSavings(ctx, tools)
	}
	if *rankingPath != "" {
		printRanking(ctx, readJSON[rankingSet](*rankingPath))
	}
	printSpeed(ctx, tools)
}

func must[T any](v T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return v
}

func readJSON[T any](path string) (v T) {
	must(0, json.Unmarshal(must(os.ReadFile(path)), &v)) //nolint:gosec // the user names the file
	return v
}

func (d definition) tool() runtime.Tool {
	nothing := func(context.Context, json.RawMessage) (any, error) { return "", nil }
	return runtime.NewTool(d.Name, d.Description, d.InputSchema, nothing)
}

var notInName = regexp.MustCompile(`[^A-Za-z0-9_-]`)

// prefixed returns the definition with its server's name before its own.
func (t servedTool) prefixed() definition {
	t.Name = notInName.ReplaceAllString(t.Server+"_"+t.Name, "_")
	if unicode.IsDigit(rune(t.Name[0])) {
		t.Name = "_" + t.Name
	}
	return t.definition
}

// registrable returns the tools that one registry takes.
func registrable(all []servedTool) (tools []servedTool) {
	reg := runtime.NewRegistry()
	for _, t := range all {
		if reg.Register(t.prefixed().tool()) == nil {
			tools = append(tools, t)
		}
	}
	if tools == nil {
		log.Fatal("none of the tools can be registered")
	}
	fmt.Printf("%d of %d tools register\n", len(tools), len(all))
	return tools
}

func verdict(met bool) string {
	if met {
		return "met"
	}
	return "MISSED"
}
