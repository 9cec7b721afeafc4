package model

import (
	"cmp"
	"fmt"
	"go/token"
	"slices"

	"github.com/toolgen/toolgen/internal/suggest"
)

// A Diagnostic is a mistake in the source, or with Warning set, advice.
type Diagnostic struct {
	Pos     token.Position
	Message string
	Warning bool
	// Fix, if there is one, mends it.
	Fix *Fix
}

// A Fix replaces the text Old, which starts at the diagnostic's position, by New.
type Fix struct{ Old, New string }

func (d Diagnostic) String() string {
	text := d.Message
	if d.Warning {
		text = "warning: " + text
	}
	if d.Pos.Filename == "" {
		return text
	}
	return d.Pos.String() + ": " + text
}

// Diagnostics gathers all that one run finds.
type Diagnostics []Diagnostic

// Errorf adds a mistake.
func (ds *Diagnostics) Errorf(pos token.Position, format string, args ...any) {
	*ds = append(*ds, Diagnostic{Pos: pos, Message: fmt.Sprintf(format, args...)})
}

// Warnf adds advice.
func (ds *Diagnostics) Warnf(pos token.Position, format string, args ...any) {
	*ds = append(*ds, Diagnostic{Pos: pos, Message: fmt.Sprintf(format, args...), Warning: true})
}

// Misspelt adds a mistake about the word at pos, with the nearest choice as its fix.
func (ds *Diagnostics) Misspelt(pos token.Position, message, word string, choices []string) {
	if nearest, ok := suggest.Nearest(word, choices); ok {
		ds.Meant(pos, message, word, nearest)
	} else {
		ds.Errorf(pos, "%s", message)
	}
}

// Meant adds a mistake about the word at pos, with the word that was meant as its fix.
func (ds *Diagnostics) Meant(pos token.Position, message, word, meant string) {
	*ds = append(*ds, Diagnostic{Pos: pos, Message: fmt.Sprintf("%s; did you mean %q?", message, meant), Fix: &Fix{word, meant}})
}

// Failed reports whether any is a mistake.
func (ds Diagnostics) Failed() bool {
	return slices.ContainsFunc(ds, func(d Diagnostic) bool { return !d.Warning })
}

// Sorted returns ds by position, each once: a type's mistake is found at each use.
func (ds Diagnostics) Sorted() Diagnostics {
	order := func(a, b Diagnostic) int {
		return cmp.Or(cmp.Compare(a.Pos.Filename, b.Pos.Filename), a.Pos.Line-b.Pos.Line, a.Pos.Column-b.Pos.Column,
			cmp.Compare(a.Message, b.Message))
	}
	return slices.CompactFunc(slices.SortedFunc(slices.Values(ds), order), func(a, b Diagnostic) bool { return order(a, b) == 0 })
}

// MoveToEditable moves the diagnostics that stand in a file which the user cannot edit to pos.
func (p *Package) MoveToEditable(ds Diagnostics, pos token.Position) {
	for i, d := range ds {
		if p.ReadOnly[d.Pos.Filename] && d.Pos.Filename != pos.Filename {
			const mend = "; leave that field out with omit=, or overrule it with a //toolgen:param or //toolgen:type line"
			ds[i] = Diagnostic{Pos: pos, Message: "in a type that this uses, " + d.Message + mend, Warning: d.Warning}
		}
	}
}

// Advance returns the position that is some bytes further along pos's line.
func Advance(pos token.Position, bytes int) token.Position {
	pos.Offset += bytes
	pos.Column += bytes
	return pos
}
