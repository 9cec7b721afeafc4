package gen

import (
	"bytes"
	"cmp"
	"flag"
	"go/build/constraint"
	"go/parser"
	"go/token"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/builds"
	"github.com/toolgen/toolgen/gen/internal/model"
)

// A generateLine is a go:generate line that runs toolgen.
type generateLine struct {
	Options
	pos     token.Position
	matches func(dir, importPath string) bool
	err     error
	// constraint is that of its file: go generate runs it only in such a build.
	constraint constraint.Expr
}

// declaredOptions returns the options that go generate would run toolgen with
// on a package: those of its own lines, and of those above it that name it.
func (r *reader) declaredOptions(p *Package, files []*file, diags *model.Diagnostics) (o Options) {
	lines := r.generateLines(files)
	for _, line := range lines {
		if line.err != nil {
			diags.Errorf(line.pos, "go:generate: %v", line.err)
		}
	}
	for dir := p.Dir; !isModule(dir) && dir != filepath.Dir(dir); {
		dir = filepath.Dir(dir)
		above, _ := r.lines.get(dir, func() ([]generateLine, error) {
			files, _ := readFiles(dir) // another package's troubles are not this one's
			return r.generateLines(files), nil
		})
		lines = append(lines, above...)
	}
	differ := func(a, b string) bool { return a != "" && b != "" && a != b }
	for _, line := range lines {
		if line.err != nil || !line.matches(p.Dir, p.Path) {
			continue
		}
		if differ(o.Func, line.Func) || differ(o.Output, line.Output) {
			diags.Errorf(line.pos, "go:generate: another line gives %s another -func or -output, and each run would undo the other", p.Path)
		}
		o = o.or(line.Options)
		p.GoGenerate = p.GoGenerate || filepath.Dir(line.pos.Filename) == p.Dir && r.host.Meets(line.constraint)
	}
	return o
}

const generatePrefix = "//go:generate"

func (cfg Config) generateLines(files []*file) (lines []generateLine) {
	for _, f := range files {
		if !bytes.Contains(f.data, []byte(generatePrefix)) || isOurs(f.data, false) {
			continue
		}
		if f = f.parsed(token.NewFileSet(), parser.PackageClauseOnly); !builds.Possible(f.constraint) {
			continue
		}
		aliases, number := map[string][]string{}, 0
		for text := range bytes.Lines(f.data) {
			number++
			rest, ok := bytes.CutPrefix(text, []byte(generatePrefix))
			if !ok || bytes.IndexAny(rest, " \t") != 0 {
				continue
			}
			words := cfg.words(string(rest), f)
			if len(words) > 2 && words[0] == "-command" {
				aliases[words[1]] = words[2:]
				continue
			} else if len(words) > 0 && aliases[words[0]] != nil {
				words = slices.Concat(aliases[words[0]], words[1:])
			}
			if args, ok := toolgenArgs(words); ok {
				lines = append(lines, newGenerateLine(f, number, args))
			}
		}
	}
	return lines
}

func newGenerateLine(f *file, number int, args []string) generateLine {
	line := generateLine{pos: token.Position{Filename: f.path, Line: number, Column: 1}, constraint: f.constraint}
	fs := flag.NewFlagSet("", flag.ContinueOnError)
	fs.SetOutput(io.Discard)
	line.Register(fs)
	line.err = cmp.Or(fs.Parse(args), line.Validate())
	// A command's name, as in toolgen check, is then a pattern that matches nothing.
	patterns := fs.Args()
	if len(patterns) == 0 || filepath.Ext(patterns[0]) == ".go" {
		patterns = []string{"."}
	} else if !strings.ContainsAny(patterns[0], "./") {
		patterns = patterns[:1]
	}
	line.matches = matcher(filepath.Dir(f.path), patterns)
	return line
}

var word = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\S+`)

// words splits and expands a line as go generate does.
func (cfg Config) words(line string, f *file) []string {
	words := word.FindAllString(line, -1)
	for i, w := range words {
		if text, err := strconv.Unquote(w); err == nil && w[0] == '"' {
			w = text
		}
		words[i] = os.Expand(w, func(name string) string {
			for _, setting := range slices.Backward(append(cfg.environ(), "GOFILE="+f.name(), "GOPACKAGE="+f.syntax.Name.Name, "DOLLAR=$")) {
				if value, ok := strings.CutPrefix(setting, name+"="); ok {
					return value
				}
			}
			return ""
		})
	}
	return words
}

var toolgenProgram = regexp.MustCompile(`(^|[/\\])toolgen(\.exe|@\S+|/)?$`)

// toolgenArgs returns what a command passes to toolgen, if that is what it runs.
func toolgenArgs(words []string) (args []string, ok bool) {
	for i, w := range words {
		isFlagValue := i > 0 && strings.HasPrefix(words[i-1], "-") && !strings.Contains(words[i-1], "=")
		switch {
		case toolgenProgram.MatchString(w) && !strings.Contains(w, "="):
			return words[i+1:], true
		case !isFlagValue && !strings.HasPrefix(w, "-") && !strings.Contains(w, "=") && !slices.Contains([]string{"env", "go", "tool", "run"}, filepath.Base(w)):
			return nil, false
		}
	}
	return nil, false
}
