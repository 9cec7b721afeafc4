package directive

import (
	"bytes"
	goscanner "go/scanner"
	"go/token"
	"regexp"
	"strings"

	"github.com/toolgen/toolgen/internal/suggest"
)

// AnyIn reports whether Go source has a directive among its comments.
func AnyIn(source []byte) bool {
	if !bytes.Contains(source, []byte(Prefix)) {
		return false
	}
	var s goscanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(source)), source, nil, goscanner.ScanComments)
	for {
		_, kind, text := s.Scan()
		if kind == token.EOF {
			return false
		}
		if kind == token.COMMENT && strings.HasPrefix(text, Prefix) {
			return true
		}
	}
}

// lookalike matches the start of a comment: its indent, a word like "toolgen", a separator and a word like a verb.
var lookalike = regexp.MustCompile(`^(?:/{2,3}|/\*+)(\s*)(?:@|go:)?([A-Za-z_-]{5,9})(\s*[:.]\s*|\s+)([A-Za-z]+)\b`)

// NearMiss reports whether a comment that does not start with Prefix was meant
// to be a directive. wrong is how it starts, and right how it should.
func NearMiss(comment string) (wrong, right string, ok bool) {
	m := lookalike.FindStringSubmatch(comment)
	if m == nil {
		return "", "", false
	}
	indent, name, separator, word := m[1], m[2], m[3], m[4]
	if _, ok := suggest.Nearest(name, []string{"toolgen"}); !ok {
		return "", "", false
	}
	verb, ok := suggest.Nearest(word, Verbs)
	// A sentence may start with "toolgen tools …" or "toolgen: type …", so where
	// it could be one, it must also go on as a directive does.
	rest := strings.TrimSpace(strings.TrimSuffix(comment[len(m[0]):], "*/"))
	if separator != ":" && (indent != "" || !strings.EqualFold(name, "toolgen")) {
		ok = ok && word == verb && (rest == "" || strings.Contains(rest, "="))
	}
	return m[0], Prefix + verb, ok
}
