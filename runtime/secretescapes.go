package runtime

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode/utf16"
	"unicode/utf8"
)

// An escapedSecret finds a secret in which any character may be escaped. Each
// language's library escapes another set of characters, so their forms cannot be listed.
type escapedSecret struct {
	word    string // a part that no escaping changes
	pattern func() *regexp.Regexp
}

// newEscapedSecret reports false for a secret that has nothing to escape.
func newEscapedSecret(secret string) (escapedSecret, bool) {
	word := longestUnescaped(secret)
	pattern := sync.OnceValue(func() *regexp.Regexp {
		var expr strings.Builder
		for _, c := range secret {
			expr.WriteString(anyEscaping(c))
		}
		return regexp.MustCompile(expr.String())
	})
	return escapedSecret{word, pattern}, word != secret && utf8.ValidString(secret)
}

// anyEscaping returns a pattern for a character as it is, or escaped any number of times for a URL or for JSON.
func anyEscaping(c rune) string {
	literal := regexp.QuoteMeta(string(c))
	if longestUnescaped(string(c)) != "" {
		return literal
	}
	var percent, unicode strings.Builder
	for _, b := range []byte(string(c)) {
		fmt.Fprintf(&percent, "%%(?:25)*%02X", b)
	}
	for _, unit := range utf16.AppendRune(nil, c) {
		fmt.Fprintf(&unicode, `\\+u%04X`, unit)
	}
	forms := []string{"(?i:" + percent.String() + ")", "(?i:" + unicode.String() + ")", `\\*` + literal}
	if c == ' ' {
		forms = append(forms, anyEscaping('+'))
	}
	return "(?:" + strings.Join(forms, "|") + ")"
}

func (e escapedSecret) replace(text, placeholder string) string {
	if !strings.ContainsAny(text, `%\+`) || !strings.Contains(text, e.word) {
		return text
	}
	return e.pattern().ReplaceAllLiteralString(text, placeholder)
}
