package loader

import (
	"go/types"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/model"
)

// leaveOutUncarried decides on a field that JSON cannot or must not carry. In one's
// own struct that is a mistake, which checkCarried reports; a foreign one does without it.
func (l *loader) leaveOutUncarried(f *model.Field, c candidate, dir direction) {
	t := c.v.Type()
	if l.carriesToken(t) && (c.foreign || dir == outward) {
		f.HoldsHTTP = true
		f.Absence = "holds an http.Request or an http.Response, which may carry a token"
		return
	}
	if !c.foreign {
		return
	}
	why := uncarried(f.Type, map[*model.Type]bool{})
	if why == "" {
		return
	}
	if inner := innermost(t); dir == outward && types.IsInterface(inner) && !isStream(inner) && !isContext(inner) && isInterfaceFault(why) {
		f.Type = withAny(f.Type)
		return
	}
	f.Absence, _, _ = strings.Cut(why, "; ") // the rest says how to edit it
	f.Closer = types.IsInterface(t) && hasMethod(t, "Close", closer) && hasMethodNamed(t, "Read")
}

func isInterfaceFault(why string) bool { return strings.HasPrefix(why, interfaceFault) }

var closer = signature(nil, []types.Type{errorType})

// isStream reports whether t is a reader, a writer or a gRPC stream, whose fields are not its content.
func isStream(t types.Type) bool {
	return slices.ContainsFunc([]string{"Read", "Write", "Recv", "Send"}, func(method string) bool { return hasMethodNamed(t, method) })
}

// uncarried says what JSON cannot carry in t, or is "". It does not look into foreign
// structs, which have dealt with their own fields.
func uncarried(t *model.Type, seen map[*model.Type]bool) string {
	switch {
	case t.Why != "":
		return t.Why
	case seen[t] || t.Foreign && t.Kind == model.Struct || t.Kind == model.Message:
		return ""
	}
	seen[t] = true
	for _, part := range t.Parts() {
		if why := uncarried(part, seen); why != "" {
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
