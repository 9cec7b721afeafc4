package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/toolgen/toolgen/gen"
	"github.com/toolgen/toolgen/internal/tokens"
)

var statsCommand = command{
	name:     "stats",
	args:     "[flags] [packages]",
	summary:  "Lists the estimated tokens of each tool's definition, and its heaviest fields.",
	examples: []string{"toolgen stats ./...", "toolgen stats -json ./..."},
	setup: func(fs *flag.FlagSet) runner {
		var options gen.Options
		options.Register(fs)
		asJSON := fs.Bool("json", false, "print the tools as a JSON array")
		return func(ctx context.Context, patterns []string) error {
			pkgs, loadErr := load(ctx, options, patterns)
			stats := statsOf(pkgs)
			if loadErr != nil && len(stats) == 0 {
				return loadErr
			}
			if *asJSON {
				return cmp.Or(writeJSON(os.Stdout, stats), loadErr)
			}
			return cmp.Or(writeStatsTable(os.Stdout, stats), loadErr)
		}
	},
}

// toolStats is one tool's row.
type toolStats struct {
	Name     string `json:"name"`
	Package  string `json:"package"`
	Receiver string `json:"receiver,omitempty"`
	File     string `json:"file"`
	Line     int    `json:"line"`
	Tokens   int    `json:"tokens"`
	// OutputTokens is no part of Tokens, as few ways out show a model the output schema.
	OutputTokens int             `json:"outputTokens"`
	Heaviest     []gen.FieldCost `json:"heaviest"`
}

// statsOf returns the tools from the heaviest, less those of packages with mistakes.
func statsOf(pkgs []*gen.Package) []toolStats {
	stats := []toolStats{}
	for _, p := range pkgs {
		if len(p.Files) == 0 {
			continue
		}
		for _, t := range p.Tools {
			stats = append(stats, toolStats{
				Name: t.Name, Package: p.Path, Receiver: t.Receiver, File: relative(t.Pos.Filename), Line: t.Pos.Line,
				Tokens: t.Tokens(), OutputTokens: tokens.Estimate(t.OutputSchema), Heaviest: t.HeaviestFields(3),
			})
		}
	}
	slices.SortStableFunc(stats, func(a, b toolStats) int { return b.Tokens - a.Tokens })
	return stats
}

func writeStatsTable(out io.Writer, stats []toolStats) error {
	// The writer buffers, so Flush reports any failure.
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, "TOOL\tTOKENS\tOUTPUT\tSOURCE\tHEAVIEST FIELDS")
	total, output := 0, 0
	for _, s := range stats {
		var fields []string
		for _, f := range s.Heaviest {
			fields = append(fields, fmt.Sprintf("%s %d", f.Path, f.Tokens))
		}
		_, _ = fmt.Fprintf(table, "%s\t%d\t%d\t%s:%d\t%s\n", s.Name, s.Tokens, s.OutputTokens, s.File, s.Line, strings.Join(fields, ", "))
		total += s.Tokens
		output += s.OutputTokens
	}
	_, _ = fmt.Fprintf(table, "(total)\t%d\t%d\n", total, output)
	return table.Flush()
}
