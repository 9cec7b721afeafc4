package summary

import (
	"slices"
	"strings"
)

// The parts of a sentence that says only which function a type serves.
const (
	verb      = `(is|are|holds|contains|carries|represents|defines|specifies|describes|provides|groups|bundles|wraps)`
	adjective = `(the|an?|all|optional|input|request|parsed|typed|JSON|tool)`
	role      = `(parameters?|params|arguments?|args|options|inputs?|request|response|results?|output)`
	container = `(struct|structure|type|object|body|message|schema)`
	callable  = `(methods?|functions?|tools?|operation|endpoint|API|call|handler|RPC)`
	// goName has a capital, a dot or an underscore, which tells it from a plain word.
	goName    = "`?[\\w.]*([A-Z_]|\\.\\w)[\\w.]*(\\(\\))?`?"
	functions = `(` + goName + `(,? (and |or )?` + goName + `)*|\S+ ` + callable + `)( ` + callable + `)*`
)

// roleSentence matches what follows the name in "ListParams is the parameter struct of List."
var roleSentence = newPattern(`^` + verb + ` (` + adjective + ` )*` + role + `( ` + container + `)*` +
	`( (of|for|to|from|(passed|given) to|(used|taken|accepted|returned) by) (the |an? )?` + functions + `)?\.?$`)

// WithoutRole drops the first sentence of a type's comment if it says only that
// the type is the parameters or the result of some function.
func WithoutRole(comment, typeName string) string {
	predicate, rest := splitOpening(comment, typeName)
	if predicate != "" && roleSentence.matches(predicate) {
		return rest
	}
	return comment
}

// AtRoot returns the comment of a struct whose fields are a tool's arguments. A model never sees
// that struct, so an opening "Query is …" is dropped, unless it states a rule for the arguments.
func AtRoot(comment, typeName string) string {
	predicate, rest := splitOpening(comment, typeName)
	if predicate == "" || matchesAny(argumentFacts, predicate) || strings.HasSuffix(predicate, ":") {
		return comment
	}
	return rest
}

// splitOpening returns what a comment's first sentence says after the type's name, and the
// rest of the comment. The former is "" if the comment does not start with that name.
func splitOpening(comment, typeName string) (predicate, rest string) {
	line, _, _ := strings.Cut(comment, "\n")
	article, _, found := strings.Cut(line, typeName+" ")
	if !found || !slices.Contains([]string{"", "A ", "An ", "The "}, article) {
		return "", comment
	}
	first := sentences(line)[0]
	predicate = strings.TrimPrefix(first, article+typeName+" ")
	return predicate, strings.TrimLeft(comment[len(first):], " \n")
}

// contextClause matches what "GetContext gets a user with a custom context." says of the context, and the mark after it.
var contextClause = newPattern(`,? (?:with|using|and setting) (?:an? |the )?(?:custom |given |provided )?context([.,]|$| [A-Z])`)

// WithoutContext drops the clause of a method's comment which says that it takes a context.
func WithoutContext(comment string) string {
	return contextClause().ReplaceAllStringFunc(comment, func(clause string) string {
		after := contextClause().FindStringSubmatch(clause)[1]
		if after == "" || after[0] == ' ' {
			return "." + after // the clause ended a sentence that had no full stop
		}
		return after
	})
}

// fieldMention matches a word that is spelt like a field's name and not like prose.
var fieldMention = newPattern("[`\"]\\w+[`\"]|\\w*[A-Z_]\\w*")

// WithoutFields drops from a struct's summary each sentence after the first that names one of the fields.
func WithoutFields(text string, fields []string) string {
	isField := func(word string) bool {
		word = strings.Trim(word, "`\"")
		// A comment may say FileID for the field File.
		stem := strings.TrimSuffix(strings.TrimSuffix(word, "ID"), "Id")
		return slices.Contains(fields, word) || slices.Contains(fields, stem)
	}
	all := sentences(text)
	var kept []string
	for i, sentence := range all {
		if i == 0 || !slices.ContainsFunc(fieldMention().FindAllString(sentence, -1), isField) {
			kept = append(kept, sentence)
		}
	}
	if len(kept) == len(all) {
		return text
	}
	return join(kept)
}
