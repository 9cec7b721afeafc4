package docparse

import (
	"cmp"
	"regexp"
	"strings"
)

var atTag = regexp.MustCompile(`^@([A-Za-z][\w.-]*)(?:\[[a-z, ]+\])?(?:\s*[:：]\s*|\s+|$)`)

// cutTag splits a line that starts with a known "@tag" of Javadoc, JSDoc, Doxygen or swag.
func cutTag(text string) (kind fieldKind, rest string) {
	m := atTag.FindStringSubmatch(text)
	if m == nil {
		return unknownField, text
	}
	key, rest := strings.ToLower(m[1]), text[len(m[0]):]
	switch key {
	case "param", "arg":
		return paramField, rest
	case "return", "returns":
		return returnField, rest
	case "throws", "exception":
		return errorField, rest
	case "summary", "brief":
		return summaryField, rest
	case "description", "desc":
		return descriptionField, rest
	case "router", "deprecatedrouter", "accept", "produce", "success", "failure", "security", "schemes", "codesamples",
		"description.markdown", "gotags", "inject_tag", "inject_tags", "receiver", "author", "since":
		return toolField, rest
	case "id", "tags", "name", "header", "response", "state", "title", "see", "version", "date", "function":
		// A sentence may start with one of these: "@id names the node."
		if startsUpper(m[1]) || strings.Contains(m[0], ":") || !strings.Contains(rest, " ") {
			return toolField, rest
		}
	}
	if strings.HasPrefix(key, "x-") {
		return toolField, rest
	}
	return unknownField, text
}

// isEntryTag reports whether text starts with a tag that is read as a Sphinx field is.
func isEntryTag(text string) bool {
	kind, _ := cutTag(text)
	return kind == paramField || kind == returnField || kind == errorField
}

// unwrapSummaries makes a paragraph of a "@Summary", and one of each run of "@Description" lines.
func unwrapSummaries(lines []line) []line {
	var above fieldKind
	var summary string
	for i, l := range lines {
		kind, text := cutTag(l.text)
		if !l.fenced && (kind == summaryField || kind == descriptionField) {
			if kind == summaryField {
				summary = text
			} else if text == summary {
				text = ""
			}
			lines[i] = line{text: text, source: l.source, gap: l.gap || kind != above}
		}
		above = kind
	}
	return lines
}

var (
	// swagParam matches `name in type required "text" attributes`.
	swagParam = regexp.MustCompile(`^(\S+)\s+(query|path|header|body|formData|cookie)\s+(\S+)\s+(?i:(true|false))\b` +
		`(.*?)((?:\s+\w+\([^)]*\))*)$`)
	// swagAttribute matches "minimum(1)".
	swagAttribute = regexp.MustCompile(`(\w+)\(([^)]*)\)`)
	// tagSubject matches "name", "name:", "name -", "name (type):" and JSDoc's "[name=default]".
	tagSubject = regexp.MustCompile(`^(\[[^\]]+\]|[^\s:：(（,]+)(?:\s*[(（]([^)）]*)[)）]\s*[:：-])?\s*(?:[:：,]|[-–—]\s)?\s*`)
)

// addTag reads the lines of a "@param", "@return" or "@throws".
func (p *parser) addTag(lines []line) (problem string) {
	kind, text := cutTag(lines[0].text)
	if m := swagParam.FindStringSubmatch(text); m != nil && kind == paramField {
		p.addSwagParam(m, lines)
		return ""
	}
	typ, text := cutBraces(text)
	if kind == returnField {
		if typ != "" {
			p.returnTypes = append(p.returnTypes, typ)
		}
		p.addReturns(withInline(lines[0].withText(text), lines[1:]))
		return ""
	}
	e := entry{text: text, lines: lines}
	if m := tagSubject.FindStringSubmatch(text); m != nil {
		subject, optional := strings.CutPrefix(strings.TrimSuffix(m[1], "]"), "[")
		subject, value, _ := strings.Cut(subject, "=")
		if name, ok := bareName(subject); ok {
			e.label = parseType(typ + "," + m[2])
			e.names, e.text = []string{name}, text[len(m[0]):]
			e.optional = e.optional || optional
			e.value = cmp.Or(e.value, value)
		}
	}
	switch {
	case kind == errorField:
		p.addError(&e)
	case e.named():
		p.addParams(e.params())
	case text != "" || len(lines) > 1: // an editor's template leaves an empty one
		return "malformed tag " + excerpt(lines[0].text) + `: want "@param name text"`
	}
	return ""
}

// cutBraces splits off JSDoc's leading "{type}".
func cutBraces(text string) (typ, rest string) {
	if !strings.HasPrefix(text, "{") {
		return "", text
	}
	braced, rest, _ := cutTopLevel(text, ' ')
	if !strings.HasSuffix(braced, "}") || strings.Contains(braced, `"`) {
		return "", text
	}
	return braced[1 : len(braced)-1], strings.TrimSpace(rest)
}

func (p *parser) addSwagParam(m []string, lines []line) {
	e := entry{text: strings.TrimSpace(m[5]), lines: lines}
	if text, quoted := strings.CutPrefix(e.text, `"`); quoted {
		e.text = strings.TrimSuffix(text, `"`)
	}
	e.names, e.typ, e.optional = []string{m[1]}, m[3], strings.EqualFold(m[4], "false")
	param := SwagParam{Param: e.params()[0], In: m[2], Attributes: map[string]string{}}
	for _, attribute := range swagAttribute.FindAllStringSubmatch(m[6], -1) {
		param.Attributes[strings.ToLower(attribute[1])] = strings.TrimSpace(attribute[2])
	}
	p.doc.SwagParams = append(p.doc.SwagParams, param)
}
