package conformance

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/toolgen/toolgen/gen"
)

var update = flag.Bool("update", false, "rewrite what the golden files expect")

const casesDir = "../../../testdata/generate/"

// expectations are the parts of a case that are not source. A case has the ones it cares about.
//
//	diagnostics   every mistake; a case without this part must have none
//	warnings      every warning
//	schemas       each tool's description and schemas
//	tools_gen.go  the generated file
//	calls         lines "> TOOL ARGUMENTS", each followed by its outcome. "exact>" turns
//	              repairs off, and arguments written go"..." are a Go string literal
var expectations = []string{"diagnostics", "warnings", "schemas", "tools_gen.go", "calls"}

// otherModules are those that some cases declare, and any may import.
const otherModules = `
require (
	example.com/dep v0.0.0
	example.com/lib v0.0.0
	example.com/sdk v0.0.0
)

replace (
	example.com/dep => ./modules/dep
	example.com/lib => ./foreign/lib
	example.com/sdk => ./expose/sdk
)
`

// TestGolden builds each case as a package of one module, so that all share one load and one build.
func TestGolden(t *testing.T) {
	paths, err := filepath.Glob(casesDir + "*.txtar")
	check(t, err)
	m := newModule(t, otherModules)
	cases, got := map[string]*txtar.Archive{}, map[string]string{}
	for _, path := range paths {
		name := strings.TrimSuffix(filepath.Base(path), ".txtar")
		cases[name], err = txtar.ParseFile(path)
		check(t, err)
		for _, f := range cases[name].Files {
			if !slices.Contains(expectations, f.Name) || f.Name == "calls" {
				m.write(name+"/"+f.Name, strings.ReplaceAll(string(f.Data), "$PKG", scratchPath+"/"+name))
			}
		}
	}

	var imports, sets strings.Builder
	for _, p := range m.generate() {
		name, subpackage, _ := strings.Cut(strings.TrimPrefix(p.Path, scratchPath+"/"), "/")
		record(got, name, p, filepath.Join(m.dir, name))
		if subpackage == "" && len(p.Files) > 0 {
			fmt.Fprintf(&imports, "import case_%s %q\n", name, p.Path)
			fmt.Fprintf(&sets, "%q: case_%[1]s.Tools(),", name)
		}
	}
	m.copyTestdata("driver.go")
	m.copyTestdata("samerules.go")
	m.write("sets.go", fmt.Sprintf("package main\nimport %q\n%s\nvar sets = map[string][]runtime.Tool{%s}\n", project+"/runtime", &imports, &sets))
	check(t, json.Unmarshal(m.run(), &got))

	if got["rules"] != "" {
		t.Errorf("generated rules differ from those compiled at run time:\n%s", got["rules"])
	}

	for name, archive := range cases {
		t.Run(name, func(t *testing.T) { compare(t, name, archive, got) })
	}
}

// record adds what the generator made of a package to its case's parts.
func record(got map[string]string, name string, p *gen.Package, dir string) {
	for _, d := range p.Diagnostics {
		part := "/diagnostics"
		if d.Warning {
			part = "/warnings"
		}
		got[name+part] += filepath.ToSlash(strings.TrimPrefix(d.String(), dir+string(filepath.Separator))) + "\n"
	}
	for _, tool := range p.Tools {
		got[name+"/schemas"] += fmt.Sprintf("%s %q\n   in %s\n", tool.Name, tool.Description, tool.InputSchema)
		if tool.OutputSchema != nil {
			got[name+"/schemas"] += fmt.Sprintf("  out %s\n", tool.OutputSchema)
		}
	}
	for _, f := range p.Files {
		got[name+"/tools_gen.go"] = string(f.Content)
	}
}

func compare(t *testing.T, name string, archive *txtar.Archive, got map[string]string) {
	if text := got[name+"/diagnostics"]; text != "" && !slices.ContainsFunc(archive.Files, func(f txtar.File) bool { return f.Name == "diagnostics" }) {
		t.Fatal(text)
	}
	for i, f := range archive.Files {
		if !slices.Contains(expectations, f.Name) {
			continue
		}
		if text := got[name+"/"+f.Name]; *update {
			archive.Files[i].Data = []byte(text)
		} else if diff := cmp.Diff(string(f.Data), text); diff != "" {
			t.Errorf("%s (-want +got):\n%s", f.Name, diff)
		}
	}
	if *update {
		check(t, os.WriteFile(casesDir+name+".txtar", txtar.Format(archive), 0o600))
	}
}
