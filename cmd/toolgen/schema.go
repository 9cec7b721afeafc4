package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/cmd/toolgen/internal/markdown"
	"github.com/toolgen/toolgen/gen"
	"github.com/toolgen/toolgen/gen/compat"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/suggest"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/export"
)

var schemaCommand = command{
	name:    "schema",
	args:    "[flags] [packages]",
	summary: "Prints the tools' definitions as a JSON array, or in a consumer's own form.",
	examples: []string{
		"toolgen schema ./... > tools.json",
		"toolgen schema -format anthropic",
		"toolgen schema -format openapi -server https://example.com/api ./...",
	},
	setup: func(fs *flag.FlagSet) runner {
		var options gen.Options
		var exportOptions export.Options
		options.Register(fs)
		names := append(export.Names(), "markdown")
		name := fs.String("format", "", "`form` to print: "+strings.Join(names, ", "))
		fs.StringVar(&exportOptions.Info.ServerURL, "server", "",
			"`URL` of the REST handler, for openapi and watsonx (default http://localhost:8080)")
		outDir := fs.String("out", "", "`directory` to write one file for each tool in, for watsonx")
		return func(ctx context.Context, patterns []string) error {
			format, _ := export.Named(*name)
			switch {
			case *name != "" && !slices.Contains(names, *name):
				return usagef("-format %q is not one of %s%s", *name, strings.Join(names, ", "), suggest.Hint(*name, names))
			case exportOptions.Info.ServerURL != "" && !format.HasServer:
				return usagef("-server is for -format openapi and watsonx")
			case *outDir != "" && *name != "watsonx":
				return usagef("-out is for -format watsonx")
			}
			pkgs, err := load(ctx, options, patterns)
			if err != nil {
				return err
			}
			tools := compat.ToolsOf(pkgs)
			switch *name {
			case "":
				return compat.WriteSnapshot(os.Stdout, tools)
			case "markdown":
				return markdown.Write(os.Stdout, tools)
			}
			data, err := exportTools(tools, format, exportOptions)
			if err != nil {
				return err
			}
			if *outDir != "" {
				return writeSpecs(*outDir, data)
			}
			return writeJSON(os.Stdout, json.RawMessage(data))
		}
	},
}

// exportTools returns the tools in a format, and prints what there is to say of single tools.
func exportTools(tools []compat.Tool, format export.Format, options export.Options) ([]byte, error) {
	var defs []runtime.Definition
	byName := map[string]compat.Tool{}
	for _, t := range tools {
		if first, taken := byName[t.Name]; taken {
			message := fmt.Sprintf("%s.%s has the tool name %q, as %s.%s has", t.Owner(), t.Func, t.Name, first.Owner(), first.Func)
			report(gen.Diagnostic{Pos: t.Pos, Message: message})
			continue
		}
		byName[t.Name] = t
		defs = append(defs, t.Definition)
	}
	if len(defs) < len(tools) {
		return nil, errors.New("in this format each tool needs a name of its own: " +
			"give one another with name=, or print the packages one at a time")
	}
	data, notes, err := format.Marshal(defs, options)
	for _, note := range notes {
		message := fmt.Sprintf("%s is not in strict mode: %s", note.Tool, note.Reason)
		report(gen.Diagnostic{Pos: byName[note.Tool].Pos, Message: message, Warning: true})
	}
	return data, err
}

// writeSpecs writes each of an array of watsonx tool specs to dir, as NAME.json,
// because the watsonx kit reads one spec from a file.
func writeSpecs(dir string, array []byte) error {
	specs, err := jsontree.Parse(string(array))
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	for _, spec := range specs.Items {
		var text bytes.Buffer
		if err := writeJSON(&text, spec); err != nil {
			return err
		}
		path := filepath.Join(dir, spec.Get("name").Str()+".json")
		if err := os.WriteFile(path, text.Bytes(), 0o666); err != nil {
			return err
		}
	}
	return nil
}
