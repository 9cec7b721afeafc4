package loader

import (
	"go/types"
	"reflect"

	"github.com/toolgen/toolgen/gen/internal/model"
)

// An http.Request holds the SDK's token, and an http.Response holds its request, so no tool may send either.

func isHTTP(t types.Type) bool {
	name := qualifiedName(t)
	return name == "net/http.Request" || name == "net/http.Response"
}

func isRawResponse(t types.Type) bool { return isPointerTo(t, "net/http.Response") }

// holdsHTTP reports whether t is a request or a response, or a struct with one that
// encoding/json would write as a field of its own or of a struct that it embeds.
func holdsHTTP(t types.Type) bool {
	seen := map[types.Type]bool{}
	for queue := []types.Type{innermost(t)}; len(queue) > 0; queue = queue[1:] {
		st, isStruct := queue[0].Underlying().(*types.Struct)
		if isHTTP(queue[0]) {
			return true
		}
		if !isStruct || seen[st] {
			continue
		}
		seen[st] = true
		for i := range st.NumFields() {
			f := st.Field(i)
			inner := innermost(f.Type())
			isWritten := (f.Exported() || f.Embedded()) && !isSkipped(reflect.StructTag(st.Tag(i)))
			if isWritten && (f.Embedded() || isHTTP(inner)) {
				queue = append(queue, inner)
			}
		}
	}
	return false
}

// mayHoldToken reports whether a value of type t must never be sent. An author's
// own MarshalJSON has the last word on what is written.
func (l *loader) mayHoldToken(t types.Type) bool {
	inner := innermost(t)
	named, isNamed := types.Unalias(inner).(*types.Named)
	if isNamed && l.inOwnModule(named.Obj().Pkg()) && leafKind(named, inResults) != model.Invalid {
		return false
	}
	return holdsHTTP(t) && !isEnvelope(inner)
}

// embedsHTTP reports whether t is a response under another name, with nothing of the call's own data.
func embedsHTTP(t types.Type) bool {
	t = pointee(t)
	status, _, _ := types.LookupFieldOrMethod(t, true, nil, "StatusCode")
	return isHTTP(t) || status != nil && status.Pkg().Path() == "net/http"
}
