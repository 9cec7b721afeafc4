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

// marks is what directives say of one value.
type marks struct {
	keywords []model.Keyword
	// enums has the bare enum and openEnum, which choose what a type's constants mean.
	enums      []model.Keyword
	flags      map[string]token.Position
	name       string
	as         string
	only, omit []path
}

func (m marks) has(flag string) bool {
	_, ok := m.flags[flag]
	return ok
}

func isKeyword(key string) bool {
	_, name := splitKey(key)
	return schema.Lookup(name) != nil || slices.Contains(ownKeywords, name)
}

// marks reads the words of lines: keywords, and those of ours in flags.
func (l *loader) marks(lines []line, flags []string) marks {
	m, seen := marks{flags: map[string]token.Position{}}, map[string]bool{}
	for _, ln := range lines {
		for i, w := range ln.Words {
			pos := ln.at(w.Offset)
			switch {
			case w.Key == "":
				l.diags.Errorf(pos, "%s has no keyword before it", w.Value.Raw)
			case seen[w.Key] && !slices.Contains(resultFlags, w.Key):
				l.diags.Errorf(pos, "%s is given twice", w.Key)
			case slices.Contains(flags, w.Key):
				l.addFlag(&m, ln, w)
			case isKeyword(w.Key):
				l.addKeyword(&m, w, pos)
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
	if m.has("optional") && m.has("required") {
		l.diags.Errorf(m.flags["required"], "optional and required are both given")
	}
	return m
}

func (l *loader) addFlag(m *marks, ln line, w directive.Word) {
	pos := ln.at(w.Offset)
	switch w.Key {
	case "name":
		m.name = l.text(w, pos)
	case "as":
		m.as = l.text(w, pos)
	case "only":
		m.only = append(m.only, l.paths(ln, w)...)
	case "omit":
		m.omit = append(m.omit, l.paths(ln, w)...)
	default:
		if !l.flag(w, pos) {
			return
		}
	}
	m.flags[w.Key] = pos
}

func (l *loader) addKeyword(m *marks, w directive.Word, pos token.Position) {
	within, name := splitKey(w.Key)
	k := model.Keyword{Within: within, Name: name, Value: w.Value, Pos: pos}
	if name == "nullable" || name == "openEnum" {
		l.flag(w, pos)
	}
	if name == "openEnum" || name == "enum" && w.Value == nil {
		m.enums = append(m.enums, k)
	} else {
		m.keywords = append(m.keywords, k)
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

// replaced returns old and then later, less those of old that later has anew.
func replaced(old, later []model.Keyword) []model.Keyword {
	kept := slices.DeleteFunc(slices.Clone(old), func(k model.Keyword) bool {
		return slices.ContainsFunc(later, func(l model.Keyword) bool { return k.Name == l.Name && slices.Equal(k.Within, l.Within) })
	})
	return append(kept, later...)
}
