package source

import (
	"bytes"
	"go/build/constraint"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/builds"
)

// A GenerateLine is a go:generate line that runs toolgen.
type GenerateLine struct {
	Pos  token.Position
	Args []string // what it passes to toolgen
	// Constraint is that of its file. go generate runs the line only in a build that meets it.
	Constraint constraint.Expr
}

const generatePrefix = "//go:generate"

// GenerateLines returns those of the files, with variables expanded from env.
func GenerateLines(files []*File, env []string) []GenerateLine {
	var lines []GenerateLine
	for _, f := range files {
		if bytes.Contains(f.Data, []byte(generatePrefix)) && !f.IsGenerated() {
			lines = append(lines, generateLinesOf(*f, env)...)
		}
	}
	return lines
}

// generateLinesOf takes a copy of the file, because it parses only the start of it.
func generateLinesOf(f File, env []string) []GenerateLine {
	f.Parse(token.NewFileSet(), parser.PackageClauseOnly)
	if !builds.Possible(f.Constraint) {
		return nil
	}
	env = slices.Concat(env, []string{"GOFILE=" + f.Name(), "GOPACKAGE=" + f.Syntax.Name.Name, "DOLLAR=$"})
	var lines []GenerateLine
	aliases := map[string][]string{} // defined by -command
	for i, text := range strings.Split(string(f.Data), "\n") {
		command, ok := strings.CutPrefix(text, generatePrefix)
		if !ok || strings.IndexAny(command, " \t") != 0 {
			continue
		}
		words := splitWords(command, env)
		if len(words) > 2 && words[0] == "-command" {
			aliases[words[1]] = words[2:]
			continue
		}
		if len(words) > 0 && aliases[words[0]] != nil {
			words = slices.Concat(aliases[words[0]], words[1:])
		}
		if args, ok := toolgenArgs(words); ok {
			lines = append(lines, GenerateLine{token.Position{Filename: f.Path, Line: i + 1, Column: 1}, args, f.Constraint})
		}
	}
	return lines
}

var wordPattern = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\S+`)

// splitWords splits a command and expands its variables, as go generate does.
func splitWords(command string, env []string) []string {
	lookUp := func(name string) string {
		for _, setting := range slices.Backward(env) {
			if value, ok := strings.CutPrefix(setting, name+"="); ok {
				return value
			}
		}
		return ""
	}
	words := wordPattern.FindAllString(command, -1)
	for i, word := range words {
		if text, err := strconv.Unquote(word); err == nil && word[0] == '"' {
			word = text
		}
		words[i] = os.Expand(word, lookUp)
	}
	return words
}

var (
	toolgenProgram = regexp.MustCompile(`(^|[/\\])toolgen(\.exe|@\S+|/)?$`)
	// launchers are the words that may come before toolgen, besides flags and settings.
	launchers = []string{"env", "go", "tool", "run"}
)

// toolgenArgs returns what a command passes to toolgen, if that is what it runs.
func toolgenArgs(words []string) (args []string, ok bool) {
	afterFlag := false // the word may be a flag's value
	for i, word := range words {
		isSetting := strings.Contains(word, "=")
		isFlag := strings.HasPrefix(word, "-")
		if !isSetting && toolgenProgram.MatchString(word) {
			return words[i+1:], true
		}
		if !isSetting && !isFlag && !afterFlag && !slices.Contains(launchers, filepath.Base(word)) {
			break
		}
		afterFlag = isFlag && !isSetting
	}
	return nil, false
}
