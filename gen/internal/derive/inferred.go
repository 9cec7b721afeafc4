package derive

import (
	"go/token"
	"slices"

	"github.com/toolgen/toolgen/gen/internal/model"
)

// A fault is a keyword, a default or a "required" that does not fit its value.
type fault struct {
	pos     token.Position
	keyword string // "" where no one keyword is to blame
	message string
}

// blames reports whether k is inferred, and a cause of the fault.
func (f fault) blames(k model.Keyword) bool {
	return k.Inferred && k.Pos == f.pos && (f.keyword == "" || f.keyword == k.Name)
}

// dropInferred takes out of v's types what the faults blame, if it was inferred
// from source that the user cannot edit. It reports whether there was any.
func dropInferred(diags *model.Diagnostics, v *model.Value, faults []fault) (dropped bool) {
	for _, f := range faults {
		if f.drop(v.Type) {
			diags.Warnf(v.Pos, "%s; that rule is left out, and a //toolgen:param line with the field's path can state another", f.message)
			dropped = true
		}
	}
	return dropped
}

// drop removes the fault's cause from the types under root, and reports whether it could.
func (f fault) drop(root *model.Type) (dropped bool) {
	without := func(keywords []model.Keyword) []model.Keyword {
		if !slices.ContainsFunc(keywords, f.blames) {
			return keywords
		}
		dropped = true
		return slices.DeleteFunc(slices.Clone(keywords), f.blames)
	}
	root.Reaches(func(t *model.Type) bool {
		t.Keywords = without(t.Keywords)
		for _, field := range t.AllFields() {
			field.Keywords = without(field.Keywords)
			if !field.Borrowed || field.Pos != f.pos {
				continue
			}
			// The cause is the default or the "required" that its comment or tag states. The default goes first.
			dropped = dropped || field.DocDefault != "" || field.MarkedRequired
			if field.DocDefault == "" {
				field.MarkedRequired = false
			}
			field.DocDefault = ""
		}
		return false
	})
	return dropped
}
