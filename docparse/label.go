package docparse

import (
	"cmp"
	"regexp"
	"strings"
)

// A label is the part of an entry before its text: "a, b (int, optional)".
type label struct {
	names    []string
	typ      string
	optional bool
	value    string // the default, where it stands with the type
}

var namePattern = regexp.MustCompile(`^[\pL_$@][\pL\pM\pN_$.\-]*(?:\[\][\pL\pN_.\-]*)*$`)

// bareName strips a name of markup and of the signs for a variadic.
func bareName(s string) (string, bool) {
	name := strings.Trim(s, " \t\u3000`\"'“”*\\.")
	return name, namePattern.MatchString(name)
}

func parseLabel(s string) (label, bool) {
	var l label
	s = strings.TrimSpace(s)
	if open := strings.IndexAny(s, "(（"); open >= 0 {
		inner := []rune(s[open:])
		if narrow(inner[len(inner)-1]) != ')' {
			return label{}, false
		}
		l, s = parseType(string(inner[1:len(inner)-1])), s[:open]
	}
	for part := range strings.SplitSeq(strings.Map(narrow, s), ",") {
		name, ok := bareName(part)
		if !ok {
			return label{}, false
		}
		l.names = append(l.names, name)
	}
	return l, true
}

var (
	// typeDefault matches "default 5", "default=5", "default: 5" and "defaults to 5".
	typeDefault = regexp.MustCompile(`^(?i:defaults?)(?:\s+(?:to|is)\s|\s*[:：=]|\s)\s*(\S.*)$`)
	// typeWithDefault matches "int = 5" and "int (default: 5)".
	typeWithDefault = regexp.MustCompile(`^([\w.*\[\]]+)\s*(?:=\s*(\S.*)|\(((?i:default).*)\))$`)
)

// parseType reads "int, optional" or "int, default 5".
func parseType(s string) label {
	var l label
	var kept []string
	for s != "" {
		var part string
		part, s = cutTypePart(s)
		if m := typeWithDefault.FindStringSubmatch(part); m != nil && !typeDefault.MatchString(part) {
			kept = append(kept, m[1])
			part = cmp.Or(m[3], "default="+m[2])
		}
		m := typeDefault.FindStringSubmatch(part)
		switch {
		case m != nil:
			l.optional, l.value = true, straightLiteral(m[1])
		case strings.EqualFold(strings.TrimSuffix(part, "."), "optional"):
			l.optional = true
		case part != "":
			kept = append(kept, part)
		}
	}
	l.typ = uncurl(strings.Join(kept, ", "))
	return l
}

// cutTypePart cuts at the first comma that is outside brackets and quotes.
func cutTypePart(s string) (part, rest string) {
	part, rest, _ = cutTopLevel(s, ',')
	if open := strings.IndexAny(part, `"'`); open >= 0 && strings.Count(part, part[open:open+1]) == 1 {
		if length := strings.IndexByte(s[open+1:], s[open]); length >= 0 {
			end := open + length + len(`""`)
			part, rest, _ = cutTopLevel(s[end:], ',')
			part = s[:end] + part
		}
	}
	return strings.TrimSpace(part), rest
}

// cutLabel splits "name: text" at the first colon outside brackets. In a list
// or a section it may also be "name - text".
func cutLabel(s string) (l label, text string, ok bool) {
	if before, text, found := cutTopLevel(s, ':'); found && !strings.HasPrefix(text, "//") {
		if strings.HasPrefix(s, "**") && strings.HasPrefix(text, "** ") {
			text = text[len("**"):]
		}
		if l, ok := parseLabel(before); ok {
			return l, strings.TrimSpace(text), true
		}
	}
	if before, after, found := strings.Cut(s, " - "); found {
		l, ok = parseLabel(before)
		return l, strings.TrimSpace(after), ok
	}
	return label{}, "", false
}

// maxTypeLines is how many lines a wrapped type may have. It keeps the time linear.
const maxTypeLines = 8

// typeOpener matches the start of a label or a Sphinx field, up to its first bracket.
var typeOpener = regexp.MustCompile("^(?:[\\pL\\pN_*`.]+(?:, [\\pL\\pN_]+)* ?[(（]|:[a-z]+ [^:]*[(\\[])")

// joinWrappedTypes puts on one line each label whose type is wrapped.
func joinWrappedTypes(lines []line) []line {
	var joined []line
	for len(lines) > 0 {
		l, n := lines[0], labelLength(lines)
		for _, next := range lines[1:n] {
			l.text += " " + next.text
		}
		joined = append(joined, l)
		lines = lines[n:]
	}
	return joined
}

// labelLength counts the lines of the label that lines starts with. It is 1 if there is none.
func labelLength(lines []line) int {
	text, _ := cutMarker(lines[0].text)
	if lines[0].fenced || !typeOpener.MatchString(text) || !isUnclosed(text) {
		return 1
	}
	text = strings.TrimPrefix(text, ":")
	if _, _, found := cutTopLevel(text, ':'); found {
		return 1
	}
	for n := 1; n < min(len(lines), maxTypeLines) && !lines[n].fenced; n++ {
		text += " " + lines[n].text
		if _, _, found := cutTopLevel(text, ':'); found {
			return n + 1
		}
		if !isUnclosed(text) {
			break
		}
	}
	return 1
}
