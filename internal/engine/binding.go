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
	"github.com/toolgen/toolgen/runtime/codec/rule"
)

// A Binding ties a tool to its Go function.
type Binding struct {
	Function Function
	Injected []Injection

	// Input and Output return the compiled rules of the tool's schemas. One that is nil is compiled
	// from its text at run time. Output may leave out what the Go types already guarantee.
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
	// AuthoredInputSchema says that the input schema was written by hand, and so may say more
	// than the types do. The registry checks the arguments by it before they are decoded.
	AuthoredInputSchema bool
	// OpaqueOutput says that the output schema says more than the encoder can see, so a result is checked afterwards.
	OpaqueOutput bool
}

// A Function is a tool's Go function, with the code that decodes its parameters and encodes its result.
type Function struct {
	// decodeAndRun keeps the parameters on the stack. It runs nothing if they have problems.
	decodeAndRun func(ctx context.Context, s *Session) error
	decode       func(d *Decoder) Decoded

	// These are nil unless the tool has check= and confirm= functions.
	check   inspector[error]
	confirm inspector[bool]
}

// A Decoded is a tool's Go function with its parameters, ready to run.
type Decoded func(ctx context.Context, e *Encoder) error

// Bind returns a Function whose parameters are a P. decode reads them. run calls
// the Go function, and then encodes its result or returns its error.
//
// It is not inlined, so that tools with the same types of parameters share its code.
//
//go:noinline
func Bind[P any](decode func(*Decoder) P, run func(context.Context, P, *Encoder) error) Function {
	return Function{
		decodeAndRun: func(ctx context.Context, s *Session) error {
			params := decode(&s.d)
			s.d.end()
			if problems := s.d.found(); problems != nil {
				return &InputError{problems}
			}
			return run(ctx, params, &s.e)
		},
		decode: func(d *Decoder) Decoded {
			params := decode(d)
			return func(ctx context.Context, e *Encoder) error { return run(ctx, params, e) }
		},
	}
}

// An Injection finds an injected value, or says that it is missing.
type Injection = func(ctx context.Context) (value any, err error)

// An InputError says why a function was not run with its arguments.
type InputError struct{ Problems []Problem }

func (e *InputError) Error() string { return Describe(e.Problems, "; ") }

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
