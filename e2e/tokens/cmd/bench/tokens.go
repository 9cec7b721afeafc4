package main

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/e2e/tokens/internal/o200k"
	"github.com/toolgen/toolgen/internal/tokens"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/toolsearch"
)

// compactJSON escapes nothing that JSON does not need escaped, as no model is shown those escapes.
func compactJSON(v any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	must(0, encoder.Encode(v))
	return strings.TrimSpace(text.String())
}

func printEstimates(tools []servedTool) {
	var errors o200k.Errors
	for _, t := range tools {
		errors.Add(tokens.Definition(t.Name, t.Description, []byte(compactJSON(t.InputSchema))), compactJSON(t.definition))
	}
	met := errors.Percentile(100) <= 0.15
	fmt.Printf("estimate of definitions against o200k: %s (target: each within 15%%, %s)\n", &errors, verdict(met))
}

func listTokens(ctx context.Context, reg *runtime.Registry) int {
	var list []definition
	for _, def := range must(reg.Definitions(ctx)) {
		list = append(list, definition{def.Name, def.Description, def.InputSchema})
	}
	return o200k.Count(compactJSON(list))
}

var camelHump = regexp.MustCompile(`([a-z0-9])([A-Z])`)

func nameInWords(name string) string {
	return strings.ToLower(strings.NewReplacer("_", " ", "-", " ").Replace(camelHump.ReplaceAllString(name, "$1 $2")))
}

// printSavings searches for each tool by its name in words, and counts with the real tokenizer.
func printSavings(ctx context.Context, tools []servedTool) {
	all := runtime.NewRegistry()
	for _, t := range tools {
		must(0, all.Register(t.prefixed().tool()))
	}
	reg := must(toolsearch.Registry(all, nil))
	whole, short := listTokens(ctx, all), listTokens(ctx, reg)

	var costs []int
	found := 0
	for _, t := range tools {
		args := compactJSON(map[string]string{"query": nameInWords(t.Name)})
		answer := string(must(reg.Call(ctx, toolsearch.SearchTool, []byte(args))).JSON)
		costs = append(costs, short+o200k.Count(args)+o200k.Count(answer))
		if strings.Contains(answer, `{"name":"`+t.prefixed().Name+`"`) {
			found++
		}
	}
	slices.Sort(costs)
	median, largest := costs[len(costs)/2], costs[len(costs)-1]
	percent := func(cost int) float64 { return 100 * float64(cost) / float64(whole) }
	fmt.Printf("whole list: %d tokens; list with search: %d\n", whole, short)
	fmt.Printf("list and one search: median %d tokens, %.2f%% (target: at most 3%%, %s); largest %d, %.2f%%; %d of %d find their tool\n",
		median, percent(median), verdict(percent(median) <= 3), largest, percent(largest), found, len(tools))
}

type rankingSet struct {
	Least   float64      `json:"least"`
	Tools   []definition `json:"tools"`
	Queries [][2]string  `json:"queries"`
}

func printRanking(ctx context.Context, set rankingSet) {
	reg := runtime.NewRegistry()
	for _, d := range set.Tools {
		must(0, reg.Register(d.tool()))
	}
	found := 0
	for _, query := range set.Queries {
		isWanted := func(def runtime.Definition) bool { return def.Name == query[1] }
		if slices.ContainsFunc(must(toolsearch.Find(ctx, reg, query[0], 5)), isWanted) {
			found++
		}
	}
	share := float64(found) / float64(len(set.Queries))
	fmt.Printf("requests whose tool is among the first five: %.3f of %d (target: at least %.2f, %s)\n",
		share, len(set.Queries), set.Least, verdict(share >= set.Least))
}
