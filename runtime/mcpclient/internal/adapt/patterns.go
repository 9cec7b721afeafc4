package adapt

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/toolgen/toolgen/internal/jsontree"
)

// maxPattern is the size in bytes of the longest pattern that is compiled.
const maxPattern = 4 << 10

const notRE2 = "is not a pattern that RE2 can read"

// pattern converts "pattern". One that is left to the server is told to the model in words.
func (c *converter) pattern(node, operand *jsontree.Value) (words string) {
	if !operand.Is(jsontree.String) {
		c.leave(node, "pattern", wrongOperand)
		return ""
	}
	expr, ok := portable(operand.Text)
	if !ok {
		c.leave(node, "pattern", notRE2)
		return "Must match the pattern " + operand.Text
	}
	node.Set("pattern", jsontree.NewString(expr))
	return ""
}

// keyPatterns converts the keys of "patternProperties".
func (c *converter) keyPatterns(node *jsontree.Value) {
	patterns := node.Get("patternProperties")
	if patterns == nil {
		return
	}
	var kept []jsontree.Member
	seen := map[string]bool{}
	for _, m := range patterns.Members {
		if expr, ok := portable(m.Key); ok && !seen[expr] {
			seen[expr] = true
			kept = append(kept, jsontree.Member{Key: expr, Value: m.Value})
		}
	}
	if len(kept) < len(patterns.Members) {
		c.leave(node, "patternProperties", notRE2)
		node.Delete("additionalProperties") // it would now apply to the keys that those patterns took
	}
	patterns.Members = kept
	if len(kept) > 0 {
		node.Set("patternProperties", patterns)
	}
}

// escapes finds each escape, and the two classes that end at once in JavaScript and go on in RE2.
var escapes = regexp.MustCompile(`(?s)\\u[[:xdigit:]]{4}|\\u\{[[:xdigit:]]{1,6}\}|\\.|\[\^?\]`)

// portable returns a pattern in a form that means the same to RE2 and to JavaScript, if it has one.
func portable(expr string) (_ string, ok bool) {
	isLiteral := strings.HasPrefix(expr, "/^") // JavaScript's, with its slashes, which as a pattern would match nothing
	if len(expr) > maxPattern || isLiteral {
		return "", false
	}
	ok = true
	expr = escapes.ReplaceAllStringFunc(expr, func(escape string) string {
		if slices.Contains([]string{"[]", "[^]"}, escape) {
			ok = false
		}
		digits, isUnicode := strings.CutPrefix(escape, `\u`)
		code, err := strconv.ParseInt(strings.Trim(digits, "{}"), 16, 32)
		switch {
		case !isUnicode || err != nil:
			return escape
		case code <= 0xFF:
			return fmt.Sprintf(`\x%02x`, code)
		case utf16.IsSurrogate(rune(code)) || code == 0xFFFF: // it counts on JavaScript's halves of a character
			ok = false
		}
		return string(rune(code))
	})
	_, err := regexp.Compile(expr)
	return expr, ok && err == nil
}
