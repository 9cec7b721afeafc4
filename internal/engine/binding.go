// Package engine decodes, validates and encodes JSON by the rules of a schema.
// Generated code reaches it through package codec. The registry and the
// generator use it directly.
//
// A [Decoder] reads arguments, repairs them, fills in defaults and validates
// them in one pass, straight into typed variables. An [Encoder] writes and
// checks results in the same way.
package engine

import (
	"context"
	"unsafe"

	"github.com/toolgen/toolgen/internal/schema"
)

// A Binding ties a tool to its Go function.
type Binding struct {
	// Call decodes the arguments, runs the function if [Decoder.Done] allows,
	// and encodes its result. It returns the function's own error.
	Call     func(ctx context.Context, d *Decoder, e *Encoder) error
	Injected []Injection

	Method       bool // the function has a receiver
	TakesContext bool // through which it can read its caller's Run and every provided value
	TakesRun     bool
	KeepsDigits  bool // it can tell 1.50 from 1.5
	KeepsOrder   bool // it can see the order of keys in some argument
	// KeepsRootOrder says that a type's own method reads the whole arguments, and so can see the order of the parameters.
	KeepsRootOrder bool
	// OwnInput says that the author wrote the input schema, which may then say
	// more than the types do.
	OwnInput bool
	// OpaqueOutput says that the output schema says more than the encoder can see.
	OpaqueOutput bool
}

// An Injection finds an injected value, or says that it is missing.
type Injection = func(ctx context.Context) (value any, err error)

// A Problem is one thing wrong with a value.
type Problem = schema.Problem

const maxIdleBytes = 1 << 20

// reusable empties a buffer for the next call. A large one is kept only for as
// long as calls fill it.
func reusable[T any](b []T) []T {
	if cap(b) > maxIdleBytes/int(unsafe.Sizeof(b[0])) && len(b) < cap(b)/4 {
		return nil
	}
	return b[:0]
}

// asSlice converts between slices of bytes under different names.
func asSlice[S ~[]E, E, F ~uint8](s []F) S {
	return unsafe.Slice((*E)(unsafe.Pointer(unsafe.SliceData(s))), len(s))
}
