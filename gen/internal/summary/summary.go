// Package summary cuts a comment that was written for Go programmers to what a
// caller of a tool needs: its first sentence, and the short later ones that state a fact.
package summary

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// The limits, in bytes, on what is kept besides the first sentence.
const (
	maxFactBytes   = 160 // of one sentence
	maxValuesBytes = 400 // of one that lists the allowed values, which no caller can guess
	maxFactsBytes  = 400 // of all of them together
	// maxMethodBytes bounds the opening of a method's comment, by which a model chooses the tool.
	maxMethodBytes = 300
)

// anyOf matches one of some phrases as whole words in any letter case, or one of some Chinese or Japanese terms.
func anyOf(phrases, terms string) pattern {
	return newPattern(`\b(?i:` + phrases + `)\b|` + terms)
}

// The kinds of fact.
var (
	allowedValues = anyOf(
		`(possible|valid|allowed|accepted|acceptable|supported|available|permitted|legal|known) `+
			`(\w+ )?(values?|options|choices|types|range)|`+
			`(be|is|are|^) ?(one of|either)|values (are|include)|^can be|can be \S+(, | or )\S+`,
		`可选值|取值|可选项|有效值|枚举|有効な値|いずれか`)
	unitOrFormat = anyOf(
		`(in|of) (\w*seconds|minutes|hours|days|\w*bytes|[kmgt]i?b|ms|cents|pixels|percent|utc)|units?|epoch|`+
			`format|formatted|encoded|rfc ?\d+|iso[ -]?\d+|base-?64|(comma|space)[ -](separated|delimited)|(of|in) the form`,
		`单位|格式|単位|形式`)
	deprecation = newPattern(`^(?i:deprecated)\b|\bDEPRECATED\b|\b(?i:(is|been|now) deprecated)\b|[废弃]弃|弃用|非推奨`)
	// argumentRules matter only to one who sends the value.
	argumentRules = anyOf(
		`defaults?|read[ -]?only|output only|immutable|cannot be (updated|changed|modified|set|used)|`+
			`must (not )?(be|match|contain|have|start|end)|may not|mutually exclusive|(exactly|only|at most|at least) one|`+
			`required (if|when|unless|for)|(up to|at most|at least|between|maximum( of| is)?|minimum( of| is)?) -?\d+`,
		`默认|只读|必须|必填|不能超过|デフォルト|既定|読み取り専用|必須`)
	consequences = anyOf(`cannot be undone|irreversibl[ey]|permanently`, `不可恢复|无法撤销|永久`)

	resultFacts   = []pattern{allowedValues, unitOrFormat}
	argumentFacts = []pattern{allowedValues, unitOrFormat, argumentRules}
)

var (
	// reference matches a pointer to other documents, which a model cannot follow, at the end of a sentence.
	reference = newPattern(`(?i)\b(for )?more (info|information|details)\b(:|,? see\b).*|^(see|refer to|learn more)\b.*https?:.*|` +
		`^for (more )?(information|details) (about|on)\b.*\bsee\b.*|^(\w+ ){0,3}(docs?|documentation|reference|ref): *https?://\S+$`)
	// notice matches a sentence that may stand before the one which says what the thing is.
	notice = newPattern(`(?i)^((note|notice|important|warning|caution|end of support)\b[\w ]{0,10}[:.]|` +
		`this \w+ is not supported\b)`)
	// protocDeprecation matches what protoc-gen-go adds, which names a file that a model cannot see.
	protocDeprecation = newPattern(`Deprecated: Marked as deprecated in \S+`)
	// condition matches a sentence that opens with a circumstance, and action one that says what a method does.
	condition = newPattern(`^(When|If|Before|After) `)
	action    = newPattern(`^([A-Z][a-z]+[^isu]s|This (action|operation|method|call|API) [a-z]+[^is]s) `)
	// brokenSentence matches where gofmt has split a sentence, taking a line with a stray space before it for code.
	brokenSentence = newPattern(`^(.*[\pL\pN,])\n\n(\p{Ll})`)
	// label matches a sentence that only classes the thing.
	label = newPattern(`(?i)^((optional|required|deprecated|immutable|experimental|(output|input|read)[ -]only)\.|(必填|可选|选填)。)$`)
)

// Argument returns what one who sends a value needs of its comment.
func Argument(comment string) string { return summarizeValue(comment, argumentFacts) }

// Result returns what one who reads a value needs of its comment.
func Result(comment string) string { return summarizeValue(comment, resultFacts) }

func summarizeValue(comment string, facts []pattern) string {
	all := usefulStatements(comment)
	start := max(slices.IndexFunc(all, isNoNotice), 0)
	return summarize(all, start, openingEnd(all, start, 0), func(s statement) bool { return s.listsValues || matchesAny(facts, s.text) })
}

// Method returns what one who chooses a tool needs of its method's comment.
func Method(comment string) string {
	all := usefulStatements(comment)
	start := 0
	// What the method does may come after several paragraphs of caveats.
	if len(all) > 0 && (notice.matches(all[0].text) || condition.matches(all[0].text)) {
		start = slices.IndexFunc(all, func(s statement) bool { return isNoNotice(s) && action.matches(s.text) })
	}
	if start < 0 {
		start = max(slices.IndexFunc(all, isNoNotice), 0)
	}
	end := openingEnd(all, start, maxMethodBytes)
	return summarize(all, start, end, func(s statement) bool { return consequences.matches(s.text) })
}

// summarize keeps the opening, all[start:end], and of the rest the short statements that are facts.
func summarize(all []statement, start, end int, isFact func(statement) bool) string {
	var kept []string
	budget := maxFactsBytes
	for i, s := range all {
		switch {
		case s.text == "Deprecated." && slices.ContainsFunc(kept, deprecation.matches):
		case start <= i && i < end:
			kept = append(kept, s.text)
		case deprecation.matches(s.text):
			kept = appendDeprecation(kept, s.text)
		case isFact(s) && len(s.text) <= min(s.maxBytes(), budget):
			kept = append(kept, s.text)
			budget -= len(s.text)
		}
	}
	return join(kept)
}

// usefulStatements splits a comment, and leaves out its pointers to other documents.
func usefulStatements(comment string) []statement {
	comment = protocDeprecation().ReplaceAllString(comment, "Deprecated.")
	comment = brokenSentence().ReplaceAllString(comment, "$1 $2")
	all := statements(comment)
	for i, s := range all {
		all[i].text = strings.TrimRight(reference().ReplaceAllStringFunc(s.text, keepInBrackets), " ,;")
	}
	return slices.DeleteFunc(all, func(s statement) bool { return s.text == "" })
}

// keepInBrackets returns "" for a reference, or the reference itself if cutting it would leave a bracket open.
func keepInBrackets(reference string) string {
	if strings.Count(reference, ")") > strings.Count(reference, "(") {
		return reference
	}
	return ""
}

// isNoNotice reports whether s starts a paragraph that is not a notice.
func isNoNotice(s statement) bool { return s.startsParagraph && !notice.matches(s.text) }

// openingEnd returns where the opening that starts at all[start] ends. It has one statement besides
// any labels, and goes on in its paragraph while it fits in maxBytes.
func openingEnd(all []statement, start, maxBytes int) (end int) {
	size := 0
	for end = start; end < len(all); end++ {
		size += len(all[end].text)
		isNeeded := end == start || label.matches(all[end-1].text)
		if !isNeeded && (size > maxBytes || all[end].startsParagraph) {
			break
		}
	}
	return end
}

// appendDeprecation says once that the thing is deprecated, and how if that is short.
func appendDeprecation(kept []string, text string) []string {
	switch {
	case slices.ContainsFunc(kept, deprecation.matches):
		return kept
	case len(text) > maxFactBytes && !strings.HasPrefix(strings.ToLower(text), "deprecated"):
		return kept // it may be about something else
	case len(text) > maxFactBytes:
		return append(kept, "Deprecated.")
	}
	return append(kept, text)
}

func matchesAny(patterns []pattern, text string) bool {
	return slices.ContainsFunc(patterns, func(p pattern) bool { return p.matches(text) })
}

func (s statement) maxBytes() int {
	if s.listsValues || allowedValues.matches(s.text) {
		return maxValuesBytes
	}
	return maxFactBytes
}

// join puts sentences on one line, with a full stop after one that lacks it.
func join(sentences []string) string {
	var text strings.Builder
	for i, sentence := range sentences {
		text.WriteString(sentence)
		last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(sentence, closers+`"`))
		switch {
		case i == len(sentences)-1 || strings.ContainsRune(wideStops, last):
		case strings.ContainsRune(narrowStops+":", last):
			text.WriteString(" ")
		default:
			text.WriteString(". ")
		}
	}
	return text.String()
}
