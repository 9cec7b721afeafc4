package docparse_test

import (
	"flag"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/toolgen/toolgen/docparse"
)

var update = flag.Bool("update", false, "rewrite the golden file")

const goldenFile = "../testdata/comments.txtar"

func isParam(name string) bool {
	return slices.Contains([]string{"a", "b", "city", "mode", "note"}, name)
}

// source gives a file in which comment documents a function. It starts on line 3.
func source(comment string) string {
	return "package p\n\n" + strings.TrimSuffix(comment, "\n") + "\nfunc F() {}\n"
}

func docComment(t *testing.T, src string) (*token.FileSet, *ast.CommentGroup) {
	t.Helper()
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "p.go", src, parser.ParseComments)
	if err != nil {
		t.Fatal(err)
	}
	return fset, file.Decls[0].(*ast.FuncDecl).Doc
}

func docLines(t *testing.T, src string) []string {
	t.Helper()
	_, group := docComment(t, src)
	lines, _ := docparse.Lines(group)
	return lines
}

func goldenCases(tb testing.TB) (archive *txtar.Archive, comments []txtar.File, wants map[string]string) {
	tb.Helper()
	archive, err := txtar.ParseFile(goldenFile)
	if err != nil {
		tb.Fatal(err)
	}
	wants = map[string]string{}
	for _, f := range archive.Files {
		if name, ok := strings.CutSuffix(f.Name, ".want"); ok {
			wants[name] = string(f.Data)
		} else {
			comments = append(comments, f)
		}
	}
	return archive, comments, wants
}

func dump(doc *docparse.Doc) string {
	var out strings.Builder
	text := func(kind, s string) {
		if s != "" {
			fmt.Fprintf(&out, "%s %q\n", kind, s)
		}
	}
	params := func(kind string, params []docparse.Param) {
		for _, p := range params {
			fmt.Fprintf(&out, "%s %q line=%d type=%q optional=%t %q\n", kind, p.Name, p.Line, p.Type, p.Optional, p.Description)
			text("\tdefault", p.Default)
		}
	}
	text("description", doc.Description)
	params("param", doc.Params)
	for _, p := range doc.SwagParams {
		params(fmt.Sprint("swag ", p.In, " ", p.Attributes), []docparse.Param{p.Param})
	}
	text("returns", doc.Returns)
	text("rtype", doc.ReturnType)
	params("result", doc.Results)
	params("error", doc.Errors)
	for _, p := range doc.Problems {
		fmt.Fprintf(&out, "problem line=%d %s\n", p.Line, p.Message)
	}
	return out.String()
}

func TestGolden(t *testing.T) {
	archive, comments, wants := goldenCases(t)
	archive.Files = nil
	for _, c := range comments {
		t.Run(c.Name, func(t *testing.T) {
			lines := docLines(t, source(string(c.Data)))
			got := dump(docparse.ParseFor(lines, isParam))
			archive.Files = append(archive.Files, c, txtar.File{Name: c.Name + ".want", Data: []byte(got)})
			if diff := cmp.Diff(wants[c.Name], got); diff != "" && !*update {
				t.Errorf("(-want +got):\n%s", diff)
			}
			for i := range lines {
				lines[i] += "\r"
			}
			if diff := cmp.Diff(got, dump(docparse.ParseFor(lines, isParam))); diff != "" {
				t.Errorf("(-LF +CRLF):\n%s", diff)
			}
		})
	}
	if *update {
		if err := os.WriteFile(goldenFile, txtar.Format(archive), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func TestListWithoutHeadingIsProseToParse(t *testing.T) {
	got := docparse.Parse([]string{" F works.", "   - a: First."})
	if diff := cmp.Diff(&docparse.Doc{Description: "F works.\n- a: First."}, got); diff != "" {
		t.Error(diff)
	}
}

func TestEmpty(t *testing.T) {
	lines, positions := docparse.Lines(nil)
	if lines != nil || positions != nil {
		t.Errorf("Lines(nil) = %q, %v", lines, positions)
	}
	for _, lines := range [][]string{nil, {""}, {" ", "\t", "\r"}} {
		if diff := cmp.Diff(&docparse.Doc{}, docparse.Parse(lines)); diff != "" {
			t.Errorf("Parse(%q):\n%s", lines, diff)
		}
	}
}

func TestLines(t *testing.T) {
	tests := []struct {
		comment string
		lines   []string
		rows    []int
	}{
		{"// One.\n//go:noinline\n//\n//export F\n//\tTwo.", []string{" One.", "", "\tTwo."}, []int{3, 5, 7}},
		{"/* One. */", []string{"  One. "}, []int{3}},
		{"/**\n * One\n *  two. */", []string{" ", " One", "  two. "}, []int{3, 4, 5}},
		{"/*\nOne\ntwo.*/", []string{"", " One", " two."}, []int{3, 4, 5}},
	}
	for _, test := range tests {
		for _, eol := range []string{"\n", "\r\n"} {
			fset, group := docComment(t, strings.ReplaceAll(source(test.comment), "\n", eol))
			lines, positions := docparse.Lines(group)
			var rows []int
			for _, pos := range positions {
				rows = append(rows, fset.Position(pos).Line)
			}
			if !slices.Equal(lines, test.lines) || !slices.Equal(rows, test.rows) {
				t.Errorf("%q with %q: got %q on lines %v, want %q on %v", test.comment, eol, lines, rows, test.lines, test.rows)
			}
		}
	}
}

func TestProse(t *testing.T) {
	for comment, want := range map[string]string{
		"// One\n// two.\n//\n// Three.":    "One two.\n\nThree.",
		"// Returns: text.":                 "Returns: text.",
		"// # of items":                     "# of items",
		"// One of\n//  * a\n//    b":       "One of\n- a b",
		"/* One\n   two. */":                "One two.",
		"/* One.\n\t   Two. */":             "One. Two.",
		"// Like:\n//   x\n//     y":        "Like:\n\n\tx\n\t  y",
		"// „Wort“, “word”, ``x`` and ''.":  "„Wort“, “word”, ``x`` and ''.",
		"// See http://a/?u=http://b (''x)": "See http://a/?u=http://b (''x)",
		"/* One. */":                        "One.",
		"// One.\n// ---\n// Two.":          "One.",
		"// Title\n// ---\n// Two.":         "Title\n---\nTwo.",
		"// @Description One.\n// @name A":  "One.",
		"/*\n\tOne\n\ttwo.\n*/":             "One two.",
	} {
		if got := docparse.Prose(docLines(t, source(comment))); got != want {
			t.Errorf("%q: got %q, want %q", comment, got, want)
		}
	}
}

func TestStatedDefault(t *testing.T) {
	for text, want := range map[string]string{
		"How many. Defaults to 10.":          "10",
		"Defaults to 1.5":                    "1.5",
		"Count, defaults to -1.":             "-1",
		"Count (defaults to 3).":             "3",
		"Count. (Defaults to 3.)":            "3",
		`Defaults to "a. b".`:                `"a. b"`,
		`Defaults to "say \"hi. x\"".`:       `"say \"hi. x\""`,
		"Defaults to `x`.":                   "`x`",
		"Defaults to ”.":                     "''",
		"Defaults to “C”.":                   `"C"`,
		"Defaults to the caller's city.":     "the caller's city",
		"Defaults to 1. Defaults to 2.":      "2",
		"Defaults to 10. Zero means all.":    "",
		"Defaults to 10\n\nZero means all":   "",
		"If a is set it defaults to 10.":     "",
		"Resets the defaults to zero.":       "",
		"Count (default: 20). Or all.":       "20",
		"Count (1-100, default 20)":          "20",
		"Count (default=1.5, max: 100)":      "1.5",
		`Text [default: "a, b"]`:             `"a, b"`,
		"数量（default：20）。":                    "20",
		"数量。Defaults to 10。":                 "10",
		"Count. Default: 20":                 "20",
		"Count (default: 1, or 2 if a)":      "",
		"A (default: 1) or b (default: 2) c": "",
		"Defaults to .":                      "",
		"":                                   "",
	} {
		if got, ok := docparse.StatedDefault(text); got != want || ok != (want != "") {
			t.Errorf("%q: got %q, %t, want %q", text, got, ok, want)
		}
	}
}

func TestMarkers(t *testing.T) {
	lines := []string{" Text.", " +optional", "+a:b=`''`", " +1 more", " + item"}
	want := []docparse.Marker{{Text: "optional", Line: 1}, {Text: "a:b=`''`", Line: 2}}
	if diff := cmp.Diff(want, docparse.Markers(lines)); diff != "" {
		t.Error(diff)
	}
}

// BenchmarkParse shows that the speed in bytes does not fall as a comment grows.
func BenchmarkParse(b *testing.B) {
	for name, unit := range map[string]string{
		"entries": " Args:\n   a: Text,\n     wrapped.\n",
		"fields":  " :param a: Text,\n     wrapped.\n",
		"list":    "   - x: Text.\n",
		"talk":    " args: see below.\n",
		"types":   " a (b,\n",
		"notes":   " (-- a\n TODO: b\n",
		"links":   " [a] [B\n\n [a]: http://a\n\n",
		"asides":  "(a, default ",
		"urls":    "http://a/(",
		"quotes":  `“ '' \"`,
	} {
		for _, n := range []int{1_000, 20_000} {
			text := strings.Repeat(unit, n)
			lines := strings.Split(text, "\n")
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					docparse.StatedDefault("Defaults to " + docparse.Parse(lines).Description)
				}
			})
		}
	}
}
