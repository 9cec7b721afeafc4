package docparse

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

var (
	linkDefinition = regexp.MustCompile(`^\[([^\[\]]+)\]:\s+\w+://\S+$`)
	bracketed      = regexp.MustCompile(`\[[^\[\]]+\]`)
	// docLink matches a quotation, which stays as it is, or a link to a Go name or a protobuf one.
	docLink = regexp.MustCompile("`[^`]*`|\"[^\"]*\"|" + `\B'[^']*'\B|\B\[(\*?(?:[\w./-]+\.)?[A-Z]\w*)\](\[[\w.]*\]|\B\(?)`)
)

// resolveLinks takes the brackets off each link that the comment defines, and drops its definition.
func resolveLinks(lines []line) []line {
	used := map[string]bool{} // by the name of each link that the comment defines
	var texts []string
	for _, l := range lines {
		if name, ok := definedLink(l); ok {
			used[name] = false
		}
	}
	if len(used) == 0 {
		return lines
	}
	for _, l := range lines {
		if _, ok := definedLink(l); ok || l.fenced {
			l.text = ""
		}
		texts = append(texts, l.text)
	}
	// A link may be wrapped, so all lines are searched as one text.
	text := replaceLinks(strings.Join(texts, "\n"), used)
	for i, s := range strings.Split(text, "\n") {
		if texts[i] != "" {
			lines[i].text = strings.TrimSpace(s)
		}
	}
	return slices.DeleteFunc(lines, func(l line) bool {
		name, ok := definedLink(l)
		return l.text == "" || ok && used[name]
	})
}

func definedLink(l line) (name string, ok bool) {
	m := linkDefinition.FindStringSubmatch(l.text)
	if m == nil || l.fenced {
		return "", false
	}
	return strings.Join(strings.Fields(m[1]), " "), true
}

// replaceLinks unbrackets the links in text that used has, and notes them there.
func replaceLinks(text string, used map[string]bool) string {
	var out strings.Builder
	done := 0
	for _, at := range bracketed.FindAllStringIndex(text, -1) {
		start, end := at[0], at[1]
		words := text[start+1 : end-1]
		name := strings.Join(strings.Fields(words), " ")
		if _, defined := used[name]; !defined {
			continue
		}
		used[name] = true
		// The AWS SDK's generator loses the spaces around its links.
		if start > 0 && isWordByte(text[start-1]) {
			words = " " + words
		}
		if end < len(text) && isWordByte(text[end]) {
			words += " "
		}
		out.WriteString(text[done:start] + words)
		done = end
	}
	return out.String() + text[done:]
}

func isWordByte(c byte) bool { return c < utf8.RuneSelf && isWordRune(rune(c)) }

// plainLinks takes the brackets off links to Go names. Capitals alone, as in
// "[ERROR]", are more often meant literally, and "[Text](url)" is Markdown.
func plainLinks(text string) string {
	if !strings.Contains(text, "[") {
		return text
	}
	return docLink.ReplaceAllStringFunc(text, func(s string) string {
		m := docLink.FindStringSubmatch(s)
		if m == nil || m[1] == strings.ToUpper(m[1]) || m[2] == "(" {
			return s
		}
		return m[1]
	})
}
