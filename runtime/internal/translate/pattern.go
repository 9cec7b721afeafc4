package translate

import (
	"regexp"
	"regexp/syntax"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/toolgen/toolgen/internal/jsontree"
)

// portablePattern returns a pattern as the target can read it.
func (t *translator) portablePattern(pattern *jsontree.Value) (*jsontree.Value, bool) {
	found := portabilityOf(pattern.Text)
	if found == goOnly || found == stricterElsewhere && t.ChecksValues {
		translated, ok := translatePattern(pattern.Text)
		return jsontree.NewString(translated), ok
	}
	return pattern, true
}

// portablePatternKeys is portablePattern for the keys of a patternProperties. There a
// pattern that matches more also refuses more, so a reader that checks values needs an equal one.
func (t *translator) portablePatternKeys(patterns *jsontree.Value) (*jsontree.Value, bool) {
	portable := jsontree.NewObject()
	for _, m := range patterns.Members {
		key, ok := m.Key, true
		found := portabilityOf(key)
		if found == goOnly || found != common && t.ChecksValues {
			key, ok = translatePattern(key)
		}
		if !ok || portable.Get(key) != nil {
			return patterns, false
		}
		portable.Set(key, m.Value)
	}
	return portable, true
}

// A portability says how ECMAScript, with its u flag, and Python read one of Go's patterns.
type portability int

const (
	common            portability = iota // as Go does
	laxerElsewhere                       // they match more, as with \d and the digits of other scripts
	stricterElsewhere                    // they may match less, as with \S and a no-break space
	goOnly                               // at least one of them refuses it, or reads something else
)

// sharedToken matches one piece of the syntax that Go, ECMAScript and Python all have.
var sharedToken = func() *regexp.Regexp {
	const (
		escape = `\\[\^$\\.*+?()\[\]{}|/fnrtv]|\\x[0-9a-fA-F]{2}`
		single = `(?:[^\\\[\]-]|\\-|` + escape + `)`
		class  = `\[\^?(?:-?(?:` + single + `(?:-` + single + `)?|\\[dswDSW])+-?|-)\]`
		repeat = `(?:[*+?]|\{(?:0|[1-9][0-9]*)(?:,(?:0|[1-9][0-9]*)?)?\})\??`
		atom   = `(?:[^\\\[\]{}()*+?^$|]|` + escape + `|\\[dswDSW]|` + class + `|\))`
	)
	return regexp.MustCompile(`^(?:` + atom + `(?:` + repeat + `)?|\(\?:|[(|^$]|\\[bB])`)
}()

var escapes = regexp.MustCompile(`\\x\{\w+\}|\\.`)

func portabilityOf(expr string) portability {
	found := common
	for expr != "" {
		token := sharedToken.FindString(expr)
		if token == "" {
			return goOnly
		}
		expr = expr[len(token):]
		if token[0] == '.' { // ECMAScript has more kinds of line break
			found = stricterElsewhere
		}
		for _, escape := range escapes.FindAllString(token, -1) {
			isClass := strings.ContainsAny(escape, "dsw")
			switch {
			case strings.ContainsAny(escape, "DSWbB"), isClass && strings.HasPrefix(token, "[^"):
				found = stricterElsewhere
			case isClass:
				found = max(found, laxerElsewhere)
			}
		}
	}
	return found
}

// translatePattern writes expr in the syntax that Go, ECMAScript and Python share. It fails
// for what that lacks, and where the result would be too long for a model to read, as with \p{L}.
func translatePattern(expr string) (string, bool) {
	tree, err := syntax.Parse(expr, syntax.Perl)
	if err != nil || !removeFlags(tree) {
		return "", false
	}
	text := strings.ReplaceAll(tree.String(), `[\x00-\x{10ffff}]`, `[\s\S]`)
	text = escapes.ReplaceAllStringFunc(text, sharedEscape)
	return text, len(text) <= 256+4*len(expr) && portabilityOf(text) != goOnly
}

// removeFlags rewrites a parsed pattern so that it prints with no flags or group names. It reports
// false if the pattern has the end of a line or of a word, which each language finds in its own way.
func removeFlags(re *syntax.Regexp) bool {
	switch re.Op {
	case syntax.OpBeginLine, syntax.OpEndLine, syntax.OpWordBoundary, syntax.OpNoWordBoundary:
		return false
	case syntax.OpAnyChar:
		re.Op, re.Rune = syntax.OpCharClass, []rune{0, unicode.MaxRune}
	case syntax.OpAnyCharNotNL:
		re.Op, re.Rune = syntax.OpCharClass, []rune{0, '\n' - 1, '\n' + 1, unicode.MaxRune}
	case syntax.OpLiteral:
		if re.Flags&syntax.FoldCase != 0 {
			*re = *anyCase(re.Rune)
		}
	}
	re.Name = ""
	re.Flags = 0 // this includes greed, which makes no difference to whether a pattern matches
	for _, sub := range re.Sub {
		if !removeFlags(sub) {
			return false
		}
	}
	return true
}

// anyCase returns a pattern that matches text in any case, such as [Oo][Kk].
func anyCase(text []rune) *syntax.Regexp {
	all := &syntax.Regexp{Op: syntax.OpConcat}
	for _, c := range text {
		one := &syntax.Regexp{Op: syntax.OpLiteral, Rune: []rune{c}}
		if unicode.SimpleFold(c) != c {
			one = &syntax.Regexp{Op: syntax.OpCharClass, Rune: []rune{c, c}}
		}
		for other := unicode.SimpleFold(c); other != c; other = unicode.SimpleFold(other) {
			one.Rune = append(one.Rune, other, other)
		}
		all.Sub = append(all.Sub, one)
	}
	if len(all.Sub) == 1 {
		return all.Sub[0]
	}
	return all
}

// sharedEscape replaces an escape that only Go reads, if it can.
func sharedEscape(escape string) string {
	code, err := strconv.ParseInt(strings.Trim(escape, `\x{}`), 16, 32)
	switch {
	case escape == `\A`:
		return "^"
	case escape == `\z`:
		return "$"
	case escape == `\a`:
		return `\x07`
	case strings.HasPrefix(escape, `\x{`) && err == nil && utf8.ValidRune(rune(code)):
		return string(rune(code))
	}
	return escape
}
