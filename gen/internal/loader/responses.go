package loader

import (
	"go/types"
	"reflect"

	"github.com/toolgen/toolgen/gen/internal/model"
)

// An SDK's request holds its token, and a response holds its request.

func isHTTP(t types.Type) bool {
	name := qualifiedName(t)
	return name == "net/http.Request" || name == "net/http.Response"
}

func isRawResponse(t types.Type) bool {
	return isPointer(t) && qualifiedName(pointee(t)) == "net/http.Response"
}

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

// carriesToken reports whether a value of type t must never be sent. An author's
// own MarshalJSON has the last word on what is written.
func (l *loader) carriesToken(t types.Type) bool {
	inner := innermost(t)
	if named, ok := types.Unalias(inner).(*types.Named); ok && l.inOwnModule(named.Obj().Pkg()) && ownKind(named, outward) != model.Invalid {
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
