package loader

import (
	"fmt"

	"github.com/toolgen/toolgen/gen/internal/model"
)

// advised has what warnings have dealt with, so that each is given once, at the first tool that it concerns.
type advised struct {
	types    map[*model.Type]bool
	subjects map[string]bool
}

// advise warns of what was left out or left unchecked within v.
func (l *loader) advise(start trail, v *model.Value) {
	warn := func(subject, format string, args ...any) {
		if key := start.verb + " " + subject; !l.advised.subjects[key] {
			l.advised.subjects[key] = true
			l.diags.Warnf(start.pos, format, args...)
		}
	}
	if t := v.Type.Deref(); t.Opaque && t.Foreign {
		warn(t.ID, "%s is always {}, as %s has no exported field; a function of your own can call its methods", start.shown, t.Written)
	}
	start.walk(v.Type, func(at trail, t *model.Type) bool {
		if start.verb == "param" && t.Kind == model.JSON && t.As == nil && (t.Enum == nil || t.OpenEnum) && !at.described && !describesForm(t.Keywords) {
			warn(t.ID, "%s takes any value, as only its UnmarshalJSON knows its form; state that with a line such as %s", at.shown, formLine(t))
		}
		if l.advised.types[t] {
			return false
		}
		l.advised.types[t] = true
		for _, advice := range t.Advice {
			if !l.advised.subjects[advice] {
				l.advised.subjects[advice] = true
				l.diags.Warnf(start.pos, "%s", advice)
			}
		}
		for _, f := range t.Fields {
			for _, advice := range f.Advice {
				warn(t.ID+advice, "%s: %s; to state a rule in its place, write %s KEYWORDS", at.shown, advice, at.field(f).line())
			}
		}
		for _, f := range t.LeftOut {
			switch field := at.field(f); {
			case f.Absence == "":
			case f.Hidden:
				warn(t.ID+f.Absence, "%s: %s; to bring one back, write %s name=%s", at.shown, f.Absence, field.line(), f.Name)
			default:
				warn(t.ID+f.GoName, "%s is left out, as it %s; to say so, write %s", field.shown, f.Absence, field.omission())
			}
		}
		return true
	})
}

// formLine returns a likely //toolgen:type line for a type with JSON methods.
func formLine(t *model.Type) string {
	return fmt.Sprintf("//toolgen:type %s as=string, or as=%[1]s if that is an object of its fields", t.Written)
}
