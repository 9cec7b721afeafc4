package summary

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	openers = "([{（【「『“"
	closers = ")]}）】」』”"
	// A wide stop ends a sentence with no space after it.
	narrowStops, wideStops = ".!?", "。！？"
)

// sentences splits a line of prose. It never splits inside brackets or quotes, or after an abbreviation.
func sentences(line string) (all []string) {
	spans := enclosedSpans(line)
	start := 0
	for i := 0; i < len(line); {
		_, size := utf8.DecodeRuneInString(line[i:])
		i = max(i+size, spans[i])
		if i == len(line) || endsSentence(line[start:i], line[i:]) {
			all = append(all, strings.TrimSpace(line[start:i]))
			start = i
		}
	}
	return all
}

// enclosedSpans maps where each pair of brackets or quotes starts to where it ends. Any
// bracket closes any other, as in [0, 1), and one that is never closed encloses nothing.
func enclosedSpans(line string) map[int]int {
	spans := map[int]int{}
	var open []int
	quoteEnd := 0
	for i, r := range line {
		switch {
		case i < quoteEnd:
		case r == '"' || r == '`':
			if length := strings.IndexRune(line[i+1:], r); length >= 0 {
				quoteEnd = i + 1 + length + 1
				spans[i] = quoteEnd
			}
		case strings.ContainsRune(openers, r):
			open = append(open, i)
		case strings.ContainsRune(closers, r) && len(open) > 0:
			spans[open[len(open)-1]] = i + utf8.RuneLen(r)
			open = open[:len(open)-1]
		}
	}
	return spans
}

var (
	// abbreviation matches a word whose full stop never ends a sentence: e.g., U.S., vs.
	abbreviation = regexp.MustCompile(`^(?i:(\pL\.){2}|(a\.k\.a|eg|ie|ex|vs|cf|approx|incl|excl|resp|mr|mrs|dr)\.)$`)
	// closingAbbreviation matches one whose full stop ends a sentence only before a capital.
	closingAbbreviation = regexp.MustCompile(`^(?i:etc|min|max|no|inc|ltd|sec|avg)\.$|\.\.\.$`)
)

// endsSentence reports whether a sentence ends between before and after.
func endsSentence(before, after string) bool {
	unclosed := strings.TrimRight(before, closers+`"`)
	stop, _ := utf8.DecodeLastRuneInString(unclosed)
	if strings.ContainsRune(wideStops, stop) {
		return unclosed == before
	}
	if !strings.ContainsRune(narrowStops, stop) || !strings.HasPrefix(after, " ") {
		return false
	}
	word := before[strings.LastIndexAny(before, " ,/")+1:]
	if abbreviation.MatchString(word) {
		return false
	}
	// These marks often stand inside a sentence too: `"." is`, `* or ? as wildcards`, `etc. and`.
	if unclosed != before || stop != '.' || closingAbbreviation.MatchString(word) {
		next, _ := utf8.DecodeRuneInString(strings.TrimLeft(after, " "))
		return unicode.IsUpper(next)
	}
	return true
}

// A statement is a sentence, with the list that it introduces if there is one, or a list alone.
type statement struct {
	text string
	// startsParagraph is set on the first statement of a paragraph.
	startsParagraph bool
	// listsValues is set if it has a list whose items each start with a value, as in "asc: oldest first".
	listsValues bool
}

// listMark matches the start of a list's item, or of a line of code.
var listMark = regexp.MustCompile(`^\s*([-*•]|\d+[.)])\s+|^\s+`)

// statements splits a comment, in which wrapped lines have been joined.
func statements(comment string) (all []statement) {
	var items []string
	isFenced := false
	for line := range strings.SplitSeq(comment, "\n") {
		mark := listMark.FindString(line)
		switch {
		case strings.TrimSpace(line) == "":
		case strings.HasPrefix(line, "```"):
			isFenced = !isFenced
		case mark != "" || isFenced:
			items = append(items, line[len(mark):])
		default:
			all = appendList(all, items)
			items = nil
			for i, sentence := range sentences(strings.TrimSpace(line)) {
				all = append(all, statement{text: sentence, startsParagraph: i == 0})
			}
		}
	}
	return appendList(all, items)
}

// appendList adds a list to the statement that introduces it, or else as a statement of its own.
func appendList(all []statement, items []string) []statement {
	if items == nil {
		return all
	}
	list := shortList(items)
	if last := len(all) - 1; last >= 0 && strings.TrimRight(all[last].text, ":：") != all[last].text {
		all[last].text += " " + list.text
		all[last].listsValues = list.listsValues
		return all
	}
	return append(all, list)
}

// leadingValue matches the value that a list's item starts with.
var leadingValue = regexp.MustCompile("^(\"[^\"]*\"|`[^`]*`|[\\pL\\pN_'][^\\s,:：]*)(\\s*[:：]|\\s+[-–—=]\\s|,?$)")

// shortList writes a list on one line: the first sentence of each item, or where that
// is long and the items start with values, just the values.
func shortList(items []string) statement {
	var firsts, values []string
	for _, item := range items {
		if all := sentences(item); all != nil {
			firsts = append(firsts, strings.TrimRight(all[0], ".,;。"))
		}
		if match := leadingValue.FindStringSubmatch(item); match != nil {
			values = append(values, strings.TrimSuffix(match[1], "."))
		}
	}
	list := statement{text: strings.Join(firsts, "; ") + ".", startsParagraph: true, listsValues: len(values) == len(items)}
	if list.listsValues && len(list.text) > maxFactBytes {
		list.text = strings.Join(values, ", ") + "."
	}
	return list
}
