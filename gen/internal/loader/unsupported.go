package loader

import (
	"cmp"
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/model"
)

// leaveOutUnsupported sets the WhyLeftOut of a field that may hold a token, or of a foreign one that JSON
// cannot carry. In the user's own struct the latter is a mistake, which checkSupported reports.
func (l *loader) leaveOutUnsupported(f *model.Field, c structField, dir direction) {
	t := c.v.Type()
	if l.mayHoldToken(t) && (c.foreign || dir == inResults) {
		f.HoldsHTTP = true
		f.WhyLeftOut = "holds an http.Request or an http.Response, which may carry a token"
		return
	}
	if !c.foreign {
		return
	}
	why := problemWithin(f.Type, map[*model.Type]bool{})
	if why == "" {
		return
	}
	inner := innermost(t)
	holdsData := types.IsInterface(inner) && !isStream(inner) && !isContext(inner)
	if dir == inResults && holdsData && strings.HasPrefix(why, interfaceProblem) {
		f.Type = withAny(f.Type)
		return
	}
	f.WhyLeftOut = withoutRemedy(why)
	f.Closer = types.IsInterface(t) && hasMethod(t, "Close", closeSignature) && hasMethodNamed(t, "Read")
}

// isStream reports whether t is a reader, a writer or a gRPC stream, whose fields are not its content.
func isStream(t types.Type) bool {
	return slices.ContainsFunc([]string{"Read", "Write", "Recv", "Send"}, func(method string) bool { return hasMethodNamed(t, method) })
}

// problemWithin says what JSON cannot carry in t, or is "". It does not look into foreign
// structs, which have dealt with their own fields.
func problemWithin(t *model.Type, seen map[*model.Type]bool) string {
	switch {
	case t.Problem != "":
		return t.Problem
	case seen[t] || t.Foreign && t.Kind == model.Struct || t.Kind == model.Message:
		return ""
	}
	seen[t] = true
	for _, part := range t.Parts() {
		if why := problemWithin(part, seen); why != "" {
			return why
		}
	}
	return ""
}

// withAny returns t with any value in place of the interface at the end of its pointers, lists and maps.
func withAny(t *model.Type) *model.Type {
	if t.Elem == nil {
		return &model.Type{Kind: model.Any, Doc: t.Doc}
	}
	changed := *t
	changed.Name, changed.Elem = "", withAny(t.Elem)
	return &changed
}

// checkSupported reports each type within a parameter or a result that has no JSON form.
func (l *loader) checkSupported(start valuePath) {
	v := start.root
	type visit struct {
		t         *model.Type
		converted bool // within a value that is handed to encoding/json, which can carry less
	}
	seen, before := map[visit]bool{}, len(l.diags)
	start.walk(v.Type, func(at valuePath, t *model.Type) bool {
		this := visit{t, at.converter != nil && at.converter.Kind != model.Message}
		if seen[this] || l.supported[t] && !this.converted {
			return false
		}
		seen[this] = true
		why := cmp.Or(whyUnsupported(at, t, t == v.Type.Deref()), whyNotConvertible(at, t))
		isVariant := strings.HasSuffix(at.label, ")") // which is never {}, as it has its tag
		if why != "" {
			l.diags.Errorf(v.Pos, "%s %s", at.label, why)
		} else if t.Kind == model.Struct && t.Problem != "" && !isVariant {
			l.diags.Warnf(v.Pos, "%s %s, so it is always {}", at.label, t.Problem)
		}
		return true
	})
	if len(l.diags) == before {
		for this := range seen {
			l.supported[this.t] = this.t.Problem == ""
		}
	}
}

// whyUnsupported says why t has no JSON form, or is "". isWhole is set if t is the parameter or the result itself.
func whyUnsupported(at valuePath, t *model.Type, isWhole bool) string {
	switch {
	case t.Kind == model.Invalid && at.borrowed:
		return withoutRemedy(t.Problem) + "; leave it out with " + at.omitDirective()
	case t.Kind == model.Invalid || t.Kind == model.Struct && isWhole:
		return t.Problem
	case t.Kind == model.NamedEnum && t.Values == nil && at.converter == nil:
		return fmt.Sprintf("has the type %s, whose names this package cannot import", t.DisplayName)
	}
	return ""
}

// whyNotConvertible says why a library that is handed a t would not spell it as its schema does, or is "".
func whyNotConvertible(at valuePath, t *model.Type) string {
	if at.converter == nil {
		return ""
	}
	if i := slices.IndexFunc(t.Fields, func(f *model.Field) bool { return f.Renamed || f.Open }); i >= 0 {
		return fmt.Sprintf("is converted by %s, which does not know %s by the name %q",
			at.converter.DisplayName, t.Fields[i].GoName, t.Fields[i].Name)
	}
	if t.Kind == model.Date || t.Kind == model.Union {
		const format = "is converted by %s through encoding/json, which knows neither format=date nor unions; use a pointer in its place"
		return fmt.Sprintf(format, at.converter.DisplayName)
	}
	return ""
}

// warnOfGaps warns of what was left out or left unchecked within a parameter or a result.
// Each warning is given once, at its first tool.
func (l *loader) warnOfGaps(start valuePath) {
	v := start.root
	warn := func(subject, format string, args ...any) {
		if key := start.verb + " " + subject; !l.warnedOf[key] {
			l.warnedOf[key] = true
			l.diags.Warnf(v.Pos, format, args...)
		}
	}
	if t := v.Type.Deref(); t.Opaque && t.Foreign {
		warn(t.ID, "%s is always {}, as %s has no exported field; a function of your own can call its methods", start.label, t.DisplayName)
	}
	start.walk(v.Type, func(at valuePath, t *model.Type) bool {
		takesAnything := t.Kind == model.JSON && t.As == nil && !t.IsClosedEnum() && !at.hasStatedForm && !describesForm(t.Keywords)
		if start.verb == "param" && takesAnything {
			warn(t.ID, "%s takes any value, as only its UnmarshalJSON knows its form; state that with a line such as "+
				"//toolgen:type %s as=string, or as=%[2]s if that is an object of its fields", at.label, t.DisplayName)
		}
		if l.warnedIn[t] {
			return false
		}
		l.warnedIn[t] = true
		for _, advice := range t.Advice {
			if !l.warnedOf[advice] {
				l.warnedOf[advice] = true
				l.diags.Warnf(v.Pos, "%s", advice)
			}
		}
		for _, f := range t.Fields {
			for _, advice := range f.Advice {
				warn(t.ID+advice, "%s: %s; to state a rule in its place, write %s KEYWORDS", at.label, advice, at.into(f).directiveStart())
			}
		}
		for _, f := range t.LeftOut {
			field := at.into(f)
			switch {
			case f.WhyLeftOut == "": // it is left out on purpose
			case f.Hidden:
				warn(t.ID+f.WhyLeftOut, "%s: %s; to bring one back, write %s", at.label, f.WhyLeftOut, waysToBringBack(at, t, f.Name))
			default:
				warn(t.ID+f.GoName, "%s is left out, as it %s; to say so, write %s", field.label, f.WhyLeftOut, field.omitDirective())
			}
		}
		return true
	})
}
