package docparse_test

import (
	"fmt"
	"go/format"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/toolgen/toolgen/docparse"
)

var ignoreLines = cmp.Options{
	cmpopts.IgnoreFields(docparse.Param{}, "Line"),
	cmpopts.IgnoreFields(docparse.Problem{}, "Line"),
}

type readings struct {
	Plain, ForParams *docparse.Doc
	Prose            string
}

func readAllWays(lines []string) readings {
	return readings{docparse.Parse(lines), docparse.ParseFor(lines, isParam), docparse.Prose(lines)}
}

// checkGofmt fails if gofmt, run once or twice, changes what comment means. It returns what ParseFor reads.
func checkGofmt(t *testing.T, comment string) *docparse.Doc {
	t.Helper()
	src := source(comment)
	want := readAllWays(docLines(t, src))
	for range 2 {
		formatted, err := format.Source([]byte(src))
		if err != nil {
			t.Fatal(err)
		}
		if string(formatted) == src {
			break // this source has been read already
		}
		src = string(formatted)
		if diff := cmp.Diff(want, readAllWays(docLines(t, src)), ignoreLines); diff != "" {
			t.Fatalf("typed %q\nformatted %q\n(-typed +formatted):\n%s", comment, src, diff)
		}
	}
	return want.ForParams
}

func TestCRLFBlock(t *testing.T) {
	for _, comment := range []string{
		"/*\nF works.\n\nArgs:\n  a: One,\n    two.\n*/",
		"/*\n\tF works.\n\n\tArgs:\n\t  a: One,\n\t    two.\n*/",
		"/**\n * F works.\n *\n * Args:\n *   a: One.\n */",
	} {
		checkGofmt(t, strings.ReplaceAll(comment, "\n", "\r\n"))
	}
}

var (
	notDocText       = regexp.MustCompile(`/[/*]line |//go:build|\+build`)
	spaceAfterOpener = regexp.MustCompile(`[{\\][\t\v\f\x{85}\pZ]+\n`)
	// In a block comment go/format takes these for indentation, and strips them.
	// TestCRLFBlock covers carriage returns.
	controls = regexp.MustCompile(`[\x01-\x08\x0b-\x1f]`)
)

// FuzzParse takes text that starts with "/*" for a block comment, and other
// text for line comments, with or without their "//".
func FuzzParse(f *testing.F) {
	_, comments, _ := goldenCases(f)
	for _, c := range comments {
		f.Add(string(c.Data))
	}
	f.Add("/*\n* a\n* b\n\n*/")
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) || strings.ContainsAny(text, "\x00\ufeff") {
			t.Skip("not Go source")
		}
		var comment string
		if inside, ok := strings.CutPrefix(text, "/*"); ok {
			inside, _, _ = strings.Cut(controls.ReplaceAllString(inside, ""), "*/")
			comment = "/*" + inside + "*/"
		} else {
			for s := range strings.Lines(text) {
				comment += "//" + strings.TrimPrefix(s, "//")
			}
		}
		if notDocText.MatchString(strings.ReplaceAll(comment, "\r", "")) {
			t.Skip("line directives and build constraints have their own syntax")
		}
		if strings.Contains(comment, "\r") && spaceAfterOpener.MatchString(strings.ReplaceAll(comment, "\r", "")) {
			t.Skip("gofmt reads this one way with LF and another with CRLF, and go/ast hides which it was")
		}
		checkGofmt(t, comment)
	})
}

// Each "W" becomes a word that occurs once.
var (
	randomIndents = []string{" ", " ", " ", " ", "", "  ", "   ", "     ", "\t", "\t\t", " \t"}
	randomLines   = []string{
		"", "", "", "", "W W.", "W W", "Then W", "# Then W", "W {", "}", `W \`, "W:", "W: W", "W: W:", "W (W, optional): W",
		"W, W: W", "W - W", "W : W", "- W", "- W: W", "* a: W", "1. W", "2) W: W", "a: W.", "b W", "note: W",
		"Args:", "args:", "Args", "# Args", "Args: W", "Args: W: W", "Parameters:", "---",
		"Returns:", "Returns", "Returns: W", "Returns: W: W", "Raises:", "Errors: W", "Note:", "Note: W", "Examples:",
		":param W: W", ":param W W: W", ":param W W", ":type W: W", ":type W (W): W", ":returns: W", ":returns W: W", ":rtype: W",
		":rtype W: W", ":raises W: W", ":raises W W: W", ":other W: W",
		"@param W W", "@return W", "@Summary W", "@Router /", "+optional", "W (W,", "W): W", "W：W", "\u00a0\u00a0W: W",
		"[W]: https://example.com/W", "[x]: https://example.com", "W [x]", "W '' ``W``", "```", ">>> W",
	}
	placeholder = regexp.MustCompile("W")
	uniqueWord  = regexp.MustCompile(`w\d+x`)
)

func randomComment(r *rand.Rand) string {
	var out strings.Builder
	for range 1 + r.IntN(12) {
		out.WriteString("//" + randomIndents[r.IntN(len(randomIndents))] + randomLines[r.IntN(len(randomLines))] + "\n")
	}
	n := 0
	return placeholder.ReplaceAllStringFunc(out.String(), func(string) string {
		n++
		return fmt.Sprintf("w%dx", n)
	})
}

func TestRandomComments(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		comment := randomComment(r)
		doc := checkGofmt(t, comment)
		lines := docLines(t, source(comment))
		for _, p := range slices.Concat(doc.Params, doc.Results, doc.Errors) {
			if !strings.Contains(lines[p.Line], p.Name) {
				t.Fatalf("%s\n%q is not on line %d", comment, p.Name, p.Line)
			}
		}
		kept := dump(doc)
		if strings.Contains(kept, "documented twice") {
			continue
		}
		for _, word := range uniqueWord.FindAllString(strings.Join(lines, "\n"), -1) {
			if !strings.Contains(kept, word) {
				t.Fatalf("%s\n%s is lost from\n%s", comment, word, kept)
			}
		}
	}
}
