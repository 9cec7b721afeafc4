package docparse

import (
	"cmp"
	"regexp"
	"strings"
)

// A fieldKind says what a Sphinx field or an "@tag" is for.
type fieldKind int

const (
	unknownField fieldKind = iota
	paramField
	typeField
	returnField
	returnTypeField
	errorField
	proseField
	summaryField
	descriptionField
	toolField // for another tool, such as swag's "@Router"
)

var (
	fieldKey = regexp.MustCompile(`^:([A-Za-z]+)(?:[\s:：]|$)`)
	// namedField has the form of ":param x:", whatever its key.
	namedField = regexp.MustCompile(`^:[A-Za-z]+ [^:]*\w:(?:\s|$)`)
)

func fieldNamed(key string) fieldKind {
	switch strings.ToLower(key) {
	case "param", "parameter", "arg", "argument", "key", "keyword":
		return paramField
	case "type":
		return typeField
	case "returns", "return", "yields", "yield":
		return returnField
	case "rtype":
		return returnTypeField
	case "raises", "raise", "except", "exception", "throws":
		return errorField
	case "var", "ivar", "cvar", "vartype", "meta":
		return proseField
	}
	return unknownField
}

// isField reports whether l starts a Sphinx field or a tag such as "@param",
// well-formed or not, that does not belong in the description.
func isField(l line) bool {
	if isEntryTag(l.text) {
		return !l.fenced
	}
	m := fieldKey.FindStringSubmatch(l.text)
	if m == nil || l.fenced {
		return false
	}
	kind := fieldNamed(m[1])
	return kind != proseField && (kind != unknownField || namedField.MatchString(l.text))
}

// field reads the Sphinx field at i, and returns where it ends.
func (p *parser) field(i int) int {
	end := i + 1
	for end < len(p.lines) {
		l := p.lines[end]
		if l.atMargin() && (l.gap || p.startsSection(end) || fieldKey.MatchString(l.text) && !strings.Contains(l.text, ":`")) {
			break
		}
		end++
	}
	if problem := p.addField(p.lines[i:end]); problem != "" {
		p.reject(p.lines[i:end], problem)
	}
	return end
}

func (p *parser) addField(lines []line) (problem string) {
	text := lines[0].text
	if isEntryTag(text) {
		return p.addTag(lines)
	}
	key := fieldKey.FindStringSubmatch(text)[1]
	kind, rest := fieldNamed(key), text[1+len(key):]
	if kind == unknownField {
		return "unknown Sphinx field " + excerpt(text) + ": want :param, :type, :returns, :rtype or :raises"
	}
	malformed := "malformed Sphinx field " + excerpt(text) + `: want ":` + key + `: text"`
	if kind == paramField || kind == typeField || kind == errorField {
		malformed = strings.TrimSuffix(malformed, `: text"`) + ` name: text"`
	}
	argument, body, found := cutTopLevel(rest, ':')
	if !found {
		return malformed
	}
	argument = strings.TrimSpace(argument)
	lab := parseFieldLabel(argument)
	if !kind.takesArgument(argument, lab) {
		return malformed
	}
	e := entry{label: lab, text: strings.TrimSpace(body), lines: lines}
	switch kind {
	case paramField:
		p.addParams(e.params())
	case typeField:
		e.label = parseType(e.description())
		e.names = lab.names
		p.types = append(p.types, e.params()...)
	case errorField:
		p.addError(&e)
	case returnTypeField:
		p.returnTypes = append(p.returnTypes, e.description())
	default:
		if e.named() {
			e.text = strings.TrimSpace(argument + ": " + e.text)
		}
		p.addReturns(withInline(lines[0].withText(e.text), lines[1:]))
	}
	return ""
}

// takesArgument reports whether a field of this kind may have argument, whose label is l, between its key and its colon.
func (k fieldKind) takesArgument(argument string, l label) bool {
	switch k {
	case paramField:
		return l.named()
	case typeField:
		return l.named() && l.typ == "" && !l.optional
	case returnTypeField:
		return argument == ""
	default:
		return l.named() || argument == ""
	}
}

// parseFieldLabel also takes a type before the name: "int x". The label has no names if s is none.
func parseFieldLabel(s string) label {
	if l, ok := parseLabel(s); ok {
		return l
	}
	space := strings.LastIndexAny(s, " \t")
	name, ok := bareName(s[space+1:])
	if !ok {
		return label{}
	}
	l := parseType(s[:space+1])
	l.names = []string{name}
	return l
}

// applyTypes runs last, since a ":type" field may come before its ":param".
func (p *parser) applyTypes() {
	for _, t := range p.types {
		if _, documented := p.seen[t.Name]; !documented {
			p.addParams([]Param{{Name: t.Name, Line: t.Line}})
		}
		param := &p.doc.Params[p.seen[t.Name]]
		param.Optional = param.Optional || t.Optional
		param.Default = cmp.Or(param.Default, t.Default)
		switch {
		case param.Type == "":
			param.Type = t.Type
		case t.Type != "" && t.Type != param.Type:
			p.problem(t.Line, "parameter "+excerpt(t.Name)+" has two types, "+excerpt(param.Type)+" and "+excerpt(t.Type))
		}
	}
}
