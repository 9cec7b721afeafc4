package engine

import "reflect"

// withheld reports whether a value of type t could give an HTTP message away: it
// is one, or it holds one and writes itself, so that nothing can be left out of it.
func withheld(t reflect.Type) bool {
	t = pointee(t)
	writesItself := methodsOf(reflect.PointerTo(t)).json
	return isHTTPMessage(t) || writesItself && holdsHTTPMessage(t, map[reflect.Type]bool{})
}

// isHTTPMessage reports whether t is http.Request or http.Response, whose headers
// carry tokens, or is defined as one of them. It goes by names, so that programs
// need not link net/http.
func isHTTPMessage(t reflect.Type) bool {
	if t.Kind() != reflect.Struct {
		return false
	}
	// Each of the two has a field that points to the other, which leads back to itself.
	for own, other := range map[string]string{"Request": "Response", "Response": "Request"} {
		there, ok := t.FieldByName(other)
		if !ok || pointee(there.Type).PkgPath() != "net/http" || pointee(there.Type).Name() != other {
			continue
		}
		back, ok := pointee(there.Type).FieldByName(own)
		if ok && t.ConvertibleTo(pointee(back.Type)) {
			return true
		}
	}
	return false
}

// holdsHTTPMessage looks where encoding/json would.
func holdsHTTPMessage(t reflect.Type, seen map[reflect.Type]bool) bool {
	if seen[t] {
		return false
	}
	seen[t] = true
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		return holdsHTTPMessage(t.Elem(), seen)
	case reflect.Struct:
		for f := range t.Fields() {
			if isVisible(f) && holdsHTTPMessage(f.Type, seen) {
				return true
			}
		}
	}
	return isHTTPMessage(t)
}
