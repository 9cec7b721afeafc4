package manual

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/mod/modfile"
)

const module = "github.com/toolgen/toolgen"

var (
	goBlock       = regexp.MustCompile("(?ms)^```go\n(.*?)^```$")
	packageClause = regexp.MustCompile(`(?m)^package \w+$`)
	// A page whose code needs other libraries names a module of ours that has them.
	buildsIn = regexp.MustCompile(`<!-- builds in (\S+) -->`)
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

var root = must(filepath.Abs("../.."))

func pages() []string {
	return append(must(filepath.Glob(filepath.Join(root, "docs", "*.md"))), filepath.Join(root, "README.md"), filepath.Join(root, "CHANGELOG.md"))
}

func run(t *testing.T, dir string, argv ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), argv[0], argv[1:]...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOWORK=off", "GOFLAGS=-mod=mod")
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", strings.Join(argv, " "), err, out)
	}
	return string(out)
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

// The Go blocks of a page are the files of one package. One that declares a
// name again starts another. Each package goes through toolgen and go vet.
func TestGoSnippetsCompile(t *testing.T) {
	toolgen := filepath.Join(t.TempDir(), "toolgen.exe")
	run(t, root, "go", "build", "-mod=readonly", "-o", toolgen, "./cmd/toolgen")
	imports, modules, blocks := importsByName(t), map[string]string{}, 0
	for _, page := range pages() {
		text, like := string(must(os.ReadFile(page))), "."
		if m := buildsIn.FindStringSubmatch(text); m != nil {
			like = m[1]
		}
		if modules[like] == "" {
			modules[like] = moduleLike(t, filepath.Join(root, like))
		}
		blocks += extract(t, filepath.Join(modules[like], strings.TrimSuffix(filepath.Base(page), ".md")), text, imports)
	}
	if blocks < 20 {
		t.Errorf("found only %d blocks", blocks)
	}
	for _, dir := range modules {
		run(t, dir, toolgen, "./...")
		run(t, dir, "go", "vet", "./...")
	}
}

// importsByName maps package names to paths: ours first, then the shortest.
func importsByName(t *testing.T) map[string]string {
	paths := map[string]string{}
	for line := range strings.Lines(run(t, root, "go", "list", "-mod=readonly", "-f", "{{.Name}} {{.ImportPath}}", "std", "./runtime/...", "./gen/...", "./docparse")) {
		name, path, _ := strings.Cut(strings.TrimSpace(line), " ")
		if !strings.Contains(path, "internal") && (paths[name] == "" || strings.HasPrefix(path, module) || len(path) < len(paths[name])) {
			paths[name] = path
		}
	}
	return paths
}

// moduleLike returns a new module that depends on the one in dir, and on all that it does.
func moduleLike(t *testing.T, dir string) string {
	mod := must(modfile.Parse("go.mod", must(os.ReadFile(filepath.Join(dir, "go.mod"))), nil))
	own := mod.Module.Mod.Path
	var errs []error
	for _, replace := range mod.Replace {
		errs = append(errs, mod.AddReplace(replace.Old.Path, "", filepath.Join(dir, replace.New.Path), ""))
	}
	errs = append(errs, mod.AddModuleStmt("example.com/manual"), mod.AddRequire(own, "v0.0.0"), mod.AddReplace(own, "", dir, ""))
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
	out := t.TempDir()
	write(t, filepath.Join(out, "go.mod"), string(must(mod.Format())))
	write(t, filepath.Join(out, "go.sum"), string(must(os.ReadFile(filepath.Join(dir, "go.sum")))))
	return out
}

var namedFile = regexp.MustCompile("(?ms)^```\\w+ title=\"([^\"]+)\"\n(.*?)^```$")

// extract writes a page's blocks under dir, and returns how many there are. A
// block with a title, such as a schema file, is put beside each under that name.
func extract(t *testing.T, dir, page string, imports map[string]string) int {
	found, declared, pkg := goBlock.FindAllStringSubmatchIndex(page, -1), map[string]bool{}, 0
	for _, at := range found {
		line := strings.Count(page[:at[2]], "\n") + 1
		source := "package snippet\n" + packageClause.ReplaceAllString(page[at[2]:at[3]], "")
		file, err := parser.ParseFile(token.NewFileSet(), fmt.Sprintf("%s.md, block at line %d", filepath.Base(dir), line), source, 0)
		if err != nil {
			t.Error(err)
			continue
		}
		names := slices.Collect(maps.Keys(file.Scope.Objects))
		if slices.ContainsFunc(names, func(name string) bool { return declared[name] }) {
			pkg, declared = pkg+1, map[string]bool{}
		}
		for _, name := range names {
			declared[name] = true
		}
		source = strings.Replace(source, "\n", "\n"+missingImports(file, imports, declared), 1)
		into := filepath.Join(dir, fmt.Sprint("p", pkg))
		write(t, filepath.Join(into, fmt.Sprint("line", line, ".go")), source)
		for _, m := range namedFile.FindAllStringSubmatch(page, -1) {
			write(t, filepath.Join(into, m[1]), m[2])
		}
	}
	return len(found)
}

// missingImports returns the import lines that a block leaves to the reader's editor.
func missingImports(file *ast.File, imports map[string]string, declared map[string]bool) string {
	needed := map[string]bool{}
	ast.Inspect(file, func(node ast.Node) bool {
		if selector, ok := node.(*ast.SelectorExpr); ok {
			if name, ok := selector.X.(*ast.Ident); ok && name.Obj == nil && !declared[name.Name] && imports[name.Name] != "" {
				needed[name.Name] = true
			}
		}
		return true
	})
	for _, spec := range file.Imports {
		delete(needed, filepath.Base(strings.Trim(spec.Path.Value, `"`)))
	}
	var lines strings.Builder
	for name := range needed {
		fmt.Fprintf(&lines, "import %q\n", imports[name])
	}
	return lines.String()
}
