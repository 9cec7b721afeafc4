package translate

import (
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"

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

var classEscape = regexp.MustCompile(`\\.`)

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
		for _, escape := range classEscape.FindAllString(token, -1) {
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

// translatePattern spells expr in the syntax that Go, ECMAScript and Python
// share. It fails for what that lacks, and where the result would be too long for
// a model to read, as with \p{L}.
func translatePattern(expr string) (translated string, ok bool) {
	tree, err := syntax.Parse(expr, syntax.Perl)
	if err != nil {
		return "", false
	}
	w := patternWriter{limit: 256 + 4*len(expr)}
	w.write(tree)
	return w.String(), !w.failed && w.Len() <= w.limit
}

type patternWriter struct {
	strings.Builder
	limit  int
	failed bool
}

func (w *patternWriter) write(re *syntax.Regexp) {
	if w.Len() > w.limit {
		return
	}
	switch re.Op {
	case syntax.OpEmptyMatch:
	case syntax.OpLiteral:
		for _, c := range re.Rune {
			w.writeLiteral(c, re.Flags&syntax.FoldCase != 0)
		}
	case syntax.OpCharClass:
		w.writeClass(re.Rune)
	case syntax.OpAnyCharNotNL:
		w.WriteString(`[^\n]`)
	case syntax.OpAnyChar:
		w.WriteString(`[\s\S]`)
	case syntax.OpBeginText:
		w.WriteByte('^')
	case syntax.OpEndText:
		w.WriteByte('$')
	case syntax.OpCapture:
		w.writeGroup(re.Sub[0])
	case syntax.OpStar, syntax.OpPlus, syntax.OpQuest, syntax.OpRepeat:
		w.writeRepeat(re)
	case syntax.OpConcat:
		for _, part := range re.Sub {
			if part.Op == syntax.OpAlternate {
				w.writeGroup(part)
			} else {
				w.write(part)
			}
		}
	case syntax.OpAlternate:
		for i, choice := range re.Sub {
			if i > 0 {
				w.WriteByte('|')
			}
			w.write(choice)
		}
	default: // the ends of lines and words, which each of the three finds in its own way
		w.failed = true
	}
}

func (w *patternWriter) writeGroup(re *syntax.Regexp) {
	w.WriteString("(?:")
	w.write(re)
	w.WriteByte(')')
}

// writeRepeat leaves out whether it is greedy, which makes no difference to whether it matches.
func (w *patternWriter) writeRepeat(re *syntax.Regexp) {
	body := re.Sub[0]
	atoms := []syntax.Op{syntax.OpCharClass, syntax.OpAnyCharNotNL, syntax.OpAnyChar, syntax.OpCapture}
	if slices.Contains(atoms, body.Op) || body.Op == syntax.OpLiteral && len(body.Rune) == 1 {
		w.write(body)
	} else {
		w.writeGroup(body)
	}
	switch {
	case re.Op == syntax.OpStar:
		w.WriteByte('*')
	case re.Op == syntax.OpPlus:
		w.WriteByte('+')
	case re.Op == syntax.OpQuest:
		w.WriteByte('?')
	case re.Min == re.Max:
		fmt.Fprintf(w, "{%d}", re.Min)
	case re.Max < 0:
		fmt.Fprintf(w, "{%d,}", re.Min)
	default:
		fmt.Fprintf(w, "{%d,%d}", re.Min, re.Max)
	}
}

func (w *patternWriter) writeLiteral(c rune, anyCase bool) {
	if !anyCase || unicode.SimpleFold(c) == c {
		w.writeRune(c, `^$\.*+?()[]{}|`)
		return
	}
	w.WriteByte('[')
	w.WriteRune(c)
	for other := unicode.SimpleFold(c); other != c; other = unicode.SimpleFold(other) {
		w.WriteRune(other)
	}
	w.WriteByte(']')
}

// writeClass writes sorted ranges, each a first and a last character.
func (w *patternWriter) writeClass(ranges []rune) {
	switch {
	case len(ranges) == 0:
		w.WriteString(`[^\s\S]`)
		return
	case slices.Equal(ranges, []rune{0, unicode.MaxRune}):
		w.WriteString(`[\s\S]`)
		return
	}
	w.WriteByte('[')
	if ranges[0] == 0 && ranges[len(ranges)-1] == unicode.MaxRune {
		// The gaps are shorter to write.
		w.WriteByte('^')
		ranges = slices.Clone(ranges[1 : len(ranges)-1])
		for i := 0; i < len(ranges); i += 2 {
			ranges[i]++
			ranges[i+1]--
		}
	}
	for pair := range slices.Chunk(ranges, 2) {
		const special = `^\[]-`
		w.writeRune(pair[0], special)
		if pair[1] > pair[0] {
			w.WriteByte('-')
			w.writeRune(pair[1], special)
		}
	}
	w.WriteByte(']')
}

func (w *patternWriter) writeRune(c rune, special string) {
	switch {
	case unicode.Is(unicode.Cs, c): // half of a surrogate pair has no UTF-8
		w.failed = true
	case c <= unicode.MaxLatin1 && !unicode.IsPrint(c):
		fmt.Fprintf(w, `\x%02x`, c)
	case strings.ContainsRune(special, c):
		w.WriteByte('\\')
		w.WriteRune(c)
	default:
		w.WriteRune(c)
	}
}
