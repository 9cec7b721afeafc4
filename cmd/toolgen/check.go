package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"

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
		return func(ctx context.Context, con console, patterns []string) error {
			pkgs, err := loadSilently(ctx, options, patterns)
			if err != nil {
				return err
			}
			findings := []finding{}
			for _, p := range pkgs {
				findings = append(findings, findingsOf(p, options)...)
			}
			return printFindings(con, findings, *asJSON)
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

	Run     string           `json:"run,omitempty"`
	Changes []gen.Difference `json:"changes,omitempty"`
	Diff    string           `json:"diff,omitempty"`

	text string // as it is printed without -json
}

func findingsOf(p *gen.Package, given gen.Options) (findings []finding) {
	for _, d := range p.Diagnostics {
		d.Pos.Filename = relative(d.Pos.Filename)
		f := finding{Kind: "error", Package: p.Path, File: d.Pos.Filename, Line: d.Pos.Line, Column: d.Pos.Column, Message: d.Message, text: d.String() + "\n"}
		if d.Warning {
			f.Kind = "warning"
		}
		findings = append(findings, f)
	}
	changes, err := p.Changes()
	if err != nil {
		findings = append(findings, finding{Kind: "error", Package: p.Path, Message: relative(err.Error()), text: relative(err.Error()) + "\n"})
	}
	for _, c := range changes {
		if !c.Retired() {
			findings = append(findings, driftOf(p, c, given))
		}
	}
	return findings
}

func driftOf(p *gen.Package, c gen.Change, given gen.Options) finding {
	f := finding{Kind: c.State(), Package: p.Path, File: relative(c.Path), Run: remedy(p, given), Changes: c.Differences(), Diff: c.Diff()}
	var message strings.Builder
	fmt.Fprintf(&message, "%s is %s; run %s", f.File, f.Kind, f.Run)
	for _, d := range f.Changes {
		fmt.Fprintf(&message, "\n  %s", d)
	}
	f.Message = message.String()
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
	words := []string{"go tool toolgen"}
	for _, option := range [][2]string{{"-func", given.Func}, {"-output", given.Output}} {
		if option[1] != "" {
			words = append(words, option[:]...)
		}
	}
	return strings.Join(append(words, dir), " ")
}

func printFindings(con console, findings []finding, asJSON bool) (err error) {
	var failed error
	for _, f := range findings {
		if f.Kind != "warning" {
			failed = errFindings
		}
		switch {
		case asJSON:
		case f.Run != "":
			_, printErr := io.WriteString(con.out, f.text)
			err = errors.Join(err, printErr)
		default:
			_, _ = io.WriteString(con.err, f.text)
		}
		if os.Getenv("GITHUB_ACTIONS") == "true" {
			// The runner reads both streams, and JSON must stay alone on its own.
			out := con.out
			if asJSON {
				out = con.err
			}
			_, _ = fmt.Fprintln(out, f.annotation())
		}
	}
	if asJSON {
		out := json.NewEncoder(con.out)
		out.SetEscapeHTML(false)
		out.SetIndent("", "  ")
		err = out.Encode(findings)
	}
	if err != nil {
		return err
	}
	return failed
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
		file, _ := filepath.Abs(f.File)
		if rel, err := filepath.Rel(os.Getenv("GITHUB_WORKSPACE"), file); err == nil && filepath.IsLocal(rel) {
			file = rel
		} else {
			file = f.File
		}
		properties = "file=" + escapeProperty.Replace(filepath.ToSlash(file)) + ",line=" + strconv.Itoa(max(f.Line, 1)) + ",col=" + strconv.Itoa(max(f.Column, 1)) + ","
	}
	return fmt.Sprintf("::%s %stitle=toolgen::%s", level, properties, escapeMessage.Replace(f.Message))
}
