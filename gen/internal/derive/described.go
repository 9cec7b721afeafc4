package derive

import (
	"slices"

	"github.com/toolgen/toolgen/gen/internal/model"
)

// checkDescribed reports the arguments that have no description and whose
// declarations the user can edit. With strict, it looks at nested fields too.
func checkDescribed(diags *model.Diagnostics, t *model.Tool, strict bool) {
	report := diags.Warnf
	if strict {
		report = diags.Errorf
	}
	properties := t.InputSchema.Get("properties")
	arguments := t.Input.Type.AllFields()
	for _, f := range arguments {
		node := properties.Get(f.Name)
		isParameter := t.Flattened == nil
		if node == nil || f.Name == "" || f.Type.Kind == model.Invalid || f.Borrowed || isParameter && t.Borrowed {
			continue
		}
		if node.Get("description") == nil {
			report(f.Pos, "the parameter %s of %s has no description", f.Name, t.Func)
		}
	}
	if !strict || t.InputFile != nil {
		return
	}
	for _, argument := range arguments {
		argument.Type.Reaches(func(inner *model.Type) bool {
			for _, f := range inner.AllFields() {
				if !f.Borrowed && !isDescribed(f) {
					report(f.Pos, "the field %s has no description; write a comment above it", f.GoName)
				}
			}
			return false
		})
	}
}

func isDescribed(f *model.Field) bool {
	isDescription := func(k model.Keyword) bool { return k.Name == "description" && k.Within == nil }
	return description(&f.Value) != "" || slices.ContainsFunc(f.Keywords, isDescription)
}
