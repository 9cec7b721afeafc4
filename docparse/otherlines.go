package docparse

import (
	"regexp"
	"strings"
)

const linters = `nolint\b|#nosec\b|nosemgrep\b|NOSONAR\b|lint:(?:file-)?ignore\b|(?:revive|gosec):(?:dis|en)able\b`

var (
	// toolLine matches a whole line that is addressed to a linter or a generator.
	toolLine = regexp.MustCompile(`^(?:(?://\s*)?(?:` + linters + `)|noinspection [A-Z]|` +
		`(?:buf:lint|protolint|swagger|easyjson|gocyclo|cspell|go):[a-z]|ffjson: |\w+ godoc$|This member is required\.$)`)
	// toolSuffix matches the same after some text.
	toolSuffix = regexp.MustCompile(`\s+(?://\s*(?:` + linters + `)|nolint:|#nosec G\d|@gotags:|@inject_tags?:).*`)
	// oneofList starts protoc-gen-go's list of the Go types of a oneof.
	oneofList = regexp.MustCompile(`^Types that are (?:valid to be assigned|assignable) to \w+:$`)

	// reminder matches a note for maintainers, where a line or a sentence starts.
	reminder = regexp.MustCompile(`(?:^|[.!?]\s+|。|\s//\s*)((?:TODO|FIXME|XXX|HACK)(?:\([^)]*\)|\s*[:：])|BUG\([^)]*\):)`)
	// bareReminder matches one with no colon, and aboutTodos the prose that it would be taken for.
	bareReminder = regexp.MustCompile(`^(?:TODO|FIXME)\s`)
	aboutTodos   = regexp.MustCompile(`^\w+\s+(?:is|are|or|and|for|if|when|means|marks|holds|represents|(?:item|list|comment|task)s?)\b`)
)

// readable returns the lines of a comment that are meant for its readers.
func readable(source []string) []line {
	return resolveLinks(withoutOtherLines(canonical(source)))
}

// withoutOtherLines drops what is written for other tools and for maintainers.
func withoutOtherLines(lines []line) []line {
	lines = unwrapSummaries(withoutInternalNotes(lines))
	var kept []line
	gap := false
	for i := 0; i < len(lines); {
		l := lines[i]
		var dropped int
		l.text, dropped = cutOther(lines, i)
		i += 1 + dropped
		if l.text == "" {
			gap = gap || l.gap
			continue
		}
		l.gap = l.gap || gap
		kept = append(kept, l)
		gap = false
	}
	return kept
}

// cutOther returns the part of lines[i] that is for readers, and how many of the next lines must be dropped too.
func cutOther(lines []line, i int) (text string, dropped int) {
	l := lines[i]
	tag, _ := cutTag(l.text)
	switch {
	case l.fenced:
		return l.text, 0
	case isMarker(l) || tag == toolField || toolLine.MatchString(l.text):
		return "", 0
	case oneofList.MatchString(l.text):
		for i+1+dropped < len(lines) && !lines[i+1+dropped].atMargin() {
			dropped++
		}
		return "", dropped
	}
	if at := reminder.FindStringSubmatchIndex(l.text); at != nil {
		return strings.TrimRight(l.text[:at[2]], " \t/"), reminderLength(lines[i:]) - 1
	}
	startsSentence := i == 0 || l.gap || endsSentence(lines[i-1].text)
	if startsSentence && l.atMargin() && bareReminder.MatchString(l.text) && !aboutTodos.MatchString(l.text) {
		return "", reminderLength(lines[i:]) - 1
	}
	return toolSuffix.ReplaceAllString(l.text, ""), 0
}

// reminderLength counts the lines of the TODO that starts in the first: those
// that are indented under it, or go on with its sentence.
func reminderLength(lines []line) int {
	n := 1
	for ; n < len(lines); n++ {
		l, entry := lines[n], newEntry(lines[n])
		_, isHeading := parseHeading(l)
		wrapped := !l.gap && !endsSentence(lines[n-1].text) && !startsUpper(l.text) && !entry.named() && !entry.item
		if isHeading || isField(l) || l.fenced || !wrapped && !l.deeperThan(lines[0]) {
			break
		}
	}
	return n
}

// withoutInternalNotes drops the "(-- text --)" of a protobuf comment, which may span paragraphs.
func withoutInternalNotes(lines []line) []line {
	const opener, closer = "(-- ", "--)"
	var kept []line
	start, column := -1, 0 // of the open note, in kept
	for _, l := range lines {
		kept = append(kept, l)
		if l.fenced {
			continue
		}
		if at := strings.Index(l.text+" ", opener); at >= 0 && start < 0 {
			start, column = len(kept)-1, at
		}
		end := strings.LastIndex(l.text, closer)
		if start < 0 || end < 0 || start == len(kept)-1 && end < column {
			continue
		}
		// The line stays even if it is empty, so that the next line inherits its gap.
		kept = kept[:start+1]
		kept[start].text = strings.TrimSpace(strings.TrimSpace(kept[start].text[:column]) + l.text[end+len(closer):])
		start = -1
	}
	return kept
}

// beforeRule drops a "---" under a sentence, and all that follows. In
// a Kubernetes API, that is for the API's own developers.
func beforeRule(lines []line) []line {
	for i, l := range lines {
		if l.text != "---" || l.fenced || !l.atMargin() || i == 0 {
			continue
		}
		above := lines[i-1]
		underlinesTitle := !l.gap && !endsSentence(above.text) && strings.Count(above.text, " ") < 3
		if !underlinesTitle {
			return lines[:i]
		}
	}
	return lines
}
