package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/toolgen/toolgen/cmd/toolgen/internal/drift"
	"github.com/toolgen/toolgen/gen"
)

var checkCommand = command{
	name:     "check",
	args:     "[flags] [packages]",
	summary:  "Prints a diff for each stale, missing or orphaned file, and writes nothing.",
	examples: []string{"toolgen check ./...", "toolgen check -json ./..."},
	setup: func(fs *flag.FlagSet) runner {
		var options gen.Options
		options.Register(fs)
		asJSON := fs.Bool("json", false, "print the findings as a JSON array")
		return func(ctx context.Context, patterns []string) error {
			pkgs, err := loadSilently(ctx, gen.Config{Options: options}, patterns)
			if err != nil {
				return err
			}
			findings := []finding{}
			for _, p := range pkgs {
				findings = append(findings, findingsOf(p, options)...)
			}
			return printFindings(findings, *asJSON)
		}
	},
}

// A finding is a mistake in the source, advice, or a generated file that is not as it should be.
type finding struct {
	Kind    string `json:"kind"` // "error", "warning", or the file's state
	Package string `json:"package"`
	File    string `json:"file,omitempty"`
	Line    int    `json:"line,omitempty"`
	Column  int    `json:"column,omitempty"`
	Message string `json:"message"`

	Run     string             `json:"run,omitempty"`
	Changes []drift.Difference `json:"changes,omitempty"`
	Diff    string             `json:"diff,omitempty"`

	text string // as it is printed without -json
}

func findingsOf(p *gen.Package, given gen.Options) (findings []finding) {
	for _, d := range p.Diagnostics {
		d.Pos.Filename = relative(d.Pos.Filename)
		f := finding{Kind: "error", Package: p.Path, Message: d.Message, text: d.String() + "\n"}
		f.File, f.Line, f.Column = d.Pos.Filename, d.Pos.Line, d.Pos.Column
		if d.Warning {
			f.Kind = "warning"
		}
		findings = append(findings, f)
	}
	changes, err := p.Changes()
	if err != nil {
		message := relative(err.Error())
		findings = append(findings, finding{Kind: "error", Package: p.Path, Message: message, text: message + "\n"})
	}
	for _, c := range changes {
		if c.State() != "retired" {
			findings = append(findings, driftOf(p, c, given))
		}
	}
	return findings
}

func driftOf(p *gen.Package, c gen.Change, given gen.Options) finding {
	f := finding{Kind: c.State(), Package: p.Path, File: relative(c.Path), Run: remedy(p, given)}
	f.Changes, f.Diff = drift.Differences(c), drift.Diff(c)
	lines := []string{fmt.Sprintf("%s is %s; run %s", f.File, f.Kind, f.Run)}
	for _, d := range f.Changes {
		lines = append(lines, d.String())
	}
	f.Message = strings.Join(lines, "\n  ")
	f.text = fmt.Sprintf("%s\n--- %s\n+++ %[2]s, as it should be\n%s", f.Message, f.File, f.Diff)
	return f
}

// remedy returns the command that brings a package up to date.
func remedy(p *gen.Package, given gen.Options) string {
	dir := filepath.ToSlash(relative(p.Dir))
	if dir != "." && !filepath.IsAbs(dir) {
		dir = "./" + dir
	}
	if strings.ContainsAny(dir, " \t\"'$`\\&;|<>()*?#!") {
		dir = "'" + strings.ReplaceAll(dir, "'", `'\''`) + "'"
	}
	if p.GoGenerate && given.Func == "" && given.Output == "" {
		return "go generate " + dir
	}
	line := "go tool toolgen"
	if given.Func != "" {
		line += " -func " + given.Func
	}
	if given.Output != "" {
		line += " -output " + given.Output
	}
	return line + " " + dir
}

// printFindings prints drift to standard output and the rest to standard error, or all as JSON.
func printFindings(findings []finding, asJSON bool) (err error) {
	annotations := os.Stdout
	if asJSON {
		annotations = os.Stderr // GitHub reads both streams, and the JSON must stay alone on its own
		err = writeJSON(os.Stdout, findings)
	}
	for _, f := range findings {
		switch {
		case asJSON:
		case f.Run != "":
			fmt.Print(f.text)
		default:
			fmt.Fprint(os.Stderr, f.text)
		}
		if os.Getenv("GITHUB_ACTIONS") == "true" {
			fmt.Fprintln(annotations, f.annotation())
		}
		if f.Kind != "warning" {
			err = cmp.Or(err, errFindings)
		}
	}
	return err
}

var (
	escapeMessage  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	escapeProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// annotation returns the finding as a workflow command of GitHub Actions.
func (f finding) annotation() string {
	level, properties := "error", ""
	if f.Kind == "warning" {
		level = f.Kind
	}
	if f.File != "" {
		// GitHub takes paths from the root of the repository, wherever the step runs.
		file := f.File
		absolute, _ := filepath.Abs(file)
		if rel, err := filepath.Rel(os.Getenv("GITHUB_WORKSPACE"), absolute); err == nil && filepath.IsLocal(rel) {
			file = rel
		}
		file = escapeProperty.Replace(filepath.ToSlash(file))
		properties = fmt.Sprintf("file=%s,line=%d,col=%d,", file, max(f.Line, 1), max(f.Column, 1))
	}
	return fmt.Sprintf("::%s %stitle=toolgen::%s", level, properties, escapeMessage.Replace(f.Message))
}
