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
	"sync/atomic"
	"unsafe"

	"github.com/toolgen/toolgen/internal/schema"
	"github.com/toolgen/toolgen/runtime/codec/rule"
)

// A Binding ties a tool to its Go function.
type Binding struct {
	Function Function
	Injected []Injection

	// Input and Output return the compiled rules of the tool's schemas. One that is nil is compiled
	// from its text at run time. Output may leave out what the Go types make sure of.
	Input, Output func() rule.Rule
	// SchemaSum is the checksum of the schemas that they were compiled from. They are not used for a tool that has others.
	SchemaSum uint32

	Method       bool // the function has a receiver
	TakesContext bool // through which it can read its caller's Run and every provided value
	TakesRun     bool
	KeepsDigits  bool // it can tell 1.50 from 1.5
	KeepsOrder   bool // it can see the order of keys in some argument
	// KeepsRootOrder says that a type's own method reads the whole arguments, and so can see the order of the parameters.
	KeepsRootOrder bool
	// OwnInput says that the author wrote the input schema, which may then say more
	// than the types do. The registry checks the arguments by it before they are decoded.
	OwnInput bool
	// OpaqueOutput says that the output schema says more than the encoder can see, so a result is checked afterwards.
	OpaqueOutput bool
}

// A Function is a tool's Go function in two halves, so that the registry can ask for
// approval or look in its cache in between. [Session.Decode] calls the first, and [Session.Run] the second.
type Function struct {
	decode func(s *Session)
	run    func(ctx context.Context, s *Session) error
}

// bound counts the calls of Bind.
var bound atomic.Uint32

// Bind returns a Function whose parameters are a P. decode reads them. run calls
// the Go function, and then encodes its result or returns its error.
//
// It is not inlined, so that tools with the same types of parameters share its code.
//
//go:noinline
func Bind[P any](decode func(*Decoder) P, run func(context.Context, P, *Encoder) error) Function {
	slot := bound.Add(1) % paramSlots
	return Function{
		decode: func(s *Session) {
			params, ok := s.params[slot].(*P)
			if !ok {
				params = new(P)
				s.params[slot] = params
			}
			s.holdsParams = true
			*params = decode(&s.d)
		},
		run: func(ctx context.Context, s *Session) error {
			held := s.params[slot].(*P)
			params := *held
			var zero P
			*held, s.holdsParams = zero, false
			return run(ctx, params, &s.e)
		},
	}
}

// An Injection finds an injected value, or says that it is missing.
type Injection = func(ctx context.Context) (value any, err error)

// A Problem is one thing wrong with a value.
type Problem = schema.Problem

// maxIdleBytes is the size of the largest buffer that is always kept between calls.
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
