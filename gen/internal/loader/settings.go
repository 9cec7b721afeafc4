package loader

import (
	"fmt"
	"go/token"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/directive"
	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/schema"
	"github.com/toolgen/toolgen/internal/suggest"
)

// The words of toolgen's own that each kind of line takes, besides keywords.
var (
	typeFlags   = []string{"as", "optionalFields"}
	fieldFlags  = []string{"name", "optional", "required", "open"}
	resultFlags = []string{"only", "omit"}
	pathFlags   = slices.Concat(fieldFlags, resultFlags)
	paramFlags  = slices.Concat(pathFlags, []string{"inject", "nested", "allowDotDot"})

	// ownKeywords are not JSON Schema's, but are said of a value or its elements as those are.
	ownKeywords = []string{"type", "nullable", "openEnum"}
)

// settings are the keywords and the flags that directives give one value.
type settings struct {
	keywords model.Keywords
	// enums has the bare enum and openEnum, which choose what a type's constants mean.
	enums []model.Keyword
	// flags has each of toolgen's own words that is given, and where. The values of those that take one follow.
	flags      map[string]token.Position
	name, as   string
	only, omit []path
}

func (given settings) has(flag string) bool {
	_, ok := given.flags[flag]
	return ok
}

func isKeyword(key string) bool {
	_, name := splitKey(key)
	return schema.Lookup(name) != nil || slices.Contains(ownKeywords, name)
}

// readSettings reads the words of lines. Each must be a keyword or one of flags.
func (l *loader) readSettings(lines []line, flags []string) settings {
	given, seen := settings{flags: map[string]token.Position{}}, map[string]bool{}
	for _, ln := range lines {
		for i, w := range ln.Words {
			pos := ln.at(w.Offset)
			switch {
			case w.Key == "":
				l.diags.Errorf(pos, "%s has no keyword before it", w.Value.Raw)
			case seen[w.Key] && !slices.Contains(resultFlags, w.Key):
				l.diags.Errorf(pos, "%s is given twice", w.Key)
			case slices.Contains(flags, w.Key):
				l.addFlag(&given, ln, w)
			case isKeyword(w.Key):
				l.addKeyword(&given, w, pos)
			case w.Key == "as":
				l.diags.Errorf(pos, "as is said of a type; write //toolgen:type pkg.Name as=TYPE")
			case slices.Contains(paramFlags, w.Key):
				l.diags.Errorf(pos, "%s cannot be used in %s%s", w.Key, directive.Prefix, ln.Verb)
			default:
				l.unknownKeyword(ln, i, flags)
			}
			seen[w.Key] = true
		}
	}
	if given.has("optional") && given.has("required") {
		l.diags.Errorf(given.flags["required"], "optional and required are both given")
	}
	return given
}

func (l *loader) addFlag(given *settings, ln line, w directive.Word) {
	pos := ln.at(w.Offset)
	switch w.Key {
	case "name":
		given.name = l.textValue(w, pos)
	case "as":
		given.as = l.textValue(w, pos)
	case "only":
		given.only = append(given.only, l.pathList(ln, w)...)
	case "omit":
		given.omit = append(given.omit, l.pathList(ln, w)...)
	default:
		if !l.flagValue(w, pos) {
			return
		}
	}
	given.flags[w.Key] = pos
}

func (l *loader) addKeyword(given *settings, w directive.Word, pos token.Position) {
	within, name := splitKey(w.Key)
	k := model.Keyword{Within: within, Name: name, Value: w.Value, Pos: pos}
	if name == "nullable" || name == "openEnum" {
		l.flagValue(w, pos)
	}
	if name == "openEnum" || name == "enum" && w.Value == nil {
		given.enums = append(given.enums, k)
	} else {
		given.keywords = append(given.keywords, k)
	}
}

func (l *loader) unknownKeyword(ln line, i int, flags []string) {
	w := ln.Words[i]
	_, name := splitKey(w.Key)
	choices := slices.Concat(schema.Names(), flags, ownKeywords)
	_, isNear := suggest.Nearest(name, choices)
	message := fmt.Sprintf("unknown keyword %q", w.Key)
	if name == "min" || name == "max" {
		message += fmt.Sprintf("; write %simum, %[1]sLength or %[1]sItems", name)
	} else if !isNear && w.Value == nil && i > 0 && ln.Words[i-1].Value != nil {
		message += "; a value with spaces goes in quotes"
	}
	l.diags.Misspelt(ln.at(w.Offset+len(w.Key)-len(name)), message, name, choices)
}

// splitKey splits items.items.minimum into its steps and its keyword.
func splitKey(key string) (within []string, name string) {
	for {
		step, rest, ok := strings.Cut(key, ".")
		if !ok || step != "items" && step != "values" {
			return within, key
		}
		within, key = append(within, step), rest
	}
}

// overrideKeywords returns the keywords of both lists. Where both have one, that of later is kept.
func overrideKeywords(old, later []model.Keyword) []model.Keyword {
	kept := slices.DeleteFunc(slices.Clone(old), func(k model.Keyword) bool {
		return slices.ContainsFunc(later, func(l model.Keyword) bool { return k.Name == l.Name && slices.Equal(k.Within, l.Within) })
	})
	return append(kept, later...)
}

// applySettings applies directives to a field. Their keywords replace earlier ones of the same name.
func (l *loader) applySettings(f *model.Field, given settings) {
	if given.name != "" && given.name != f.Name {
		f.Name, f.Renamed = given.name, true
	}
	if given.has("optional") || given.has("required") {
		f.MarkedOptional, f.MarkedRequired = given.has("optional"), given.has("required")
	}
	if len(given.keywords) > 0 {
		f.Advice = nil // the author has stated the rules
	}
	f.Keywords = overrideKeywords(f.Keywords, given.keywords)
	for _, k := range f.Keywords {
		f.Type = editElement(f.Type, len(k.Within), func(t *model.Type) bool { return applyFormKeyword(t, k) })
	}
	for _, k := range given.enums {
		l.applyEnum(f, k)
	}
	if pos, ok := given.flags["open"]; ok {
		f.Open = f.Type.Kind == model.Map && f.Type.Key.Kind == model.String
		if !f.Open {
			l.diags.Errorf(pos, "open is for a map with string keys, and %s is none", f.GoName)
		}
	}
}

// applyFormKeyword applies a keyword that changes t's form, and reports whether k is one: type= or format=
// overrules a schema that was only inferred, and format=date makes a time a date.
func applyFormKeyword(t *model.Type, k model.Keyword) bool {
	isGuess := t.Kind == model.JSON && t.As != nil && t.Origin == model.Inferred
	switch {
	case isGuess && (k.Name == "type" || k.Name == "format" && t.As.Kind == model.Time):
		t.As, t.Nullable = nil, false
	case t.Kind == model.Time && k.IsDateFormat():
		t.Kind = model.Date
	default:
		return false
	}
	return true
}

// editElement offers change a copy of the type that lies levels deep in the lists and maps
// of t. It returns t with that copy in its place, or t itself if change reports false.
func editElement(t *model.Type, levels int, change func(*model.Type) bool) *model.Type {
	changed := *t
	changed.Name = ""
	switch {
	case levels == 0 && change(&changed):
		return &changed
	case t.As != nil:
		changed.As = editElement(t.As, levels, change)
	case t.Kind == model.Pointer || t.Kind == model.Quoted:
		changed.Elem = editElement(t.Elem, levels, change)
	case t.Elem != nil && levels > 0:
		changed.Elem = editElement(t.Elem, levels-1, change)
	}
	if changed.As == t.As && changed.Elem == t.Elem {
		return t
	}
	return &changed
}
