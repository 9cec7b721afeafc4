// Package codec is what generated code calls. It is not meant to be used by
// hand, and may change in any release along with [Version3].
//
// Generated code says where each value goes. The functions here read a value
// from a [Decoder] or write one to an [Encoder], which check it by the rules of
// the schema that the caller is shown.
package codec

import (
	"context"

	"github.com/toolgen/toolgen/internal/engine"
)

// Version3 names the contract between generated code and this package.
// Generated code refers to the one it was written for, so it stops compiling
// with a runtime that has another.
const Version3 = true

type (
	// A Binding ties a tool to its Go function.
	Binding = engine.Binding
	// A Function is a tool's Go function, with the code that decodes its parameters and encodes its result.
	Function = engine.Function
	// An Injection finds an injected value, or says that it is missing.
	Injection = engine.Injection
	// A Decoder reads one call's arguments. It repairs them, fills in defaults and validates them as it goes.
	Decoder = engine.Decoder
	// An Encoder writes one result, and checks it as it goes.
	Encoder = engine.Encoder
	// Keys has the keys of an object that only= and omit= leave in a result.
	Keys = engine.Keys
	// Integer is any integer type.
	Integer = engine.Integer
	// Floating is any floating-point type.
	Floating = engine.Floating
)

// Bind returns the Function whose parameters are a P. decode reads them. If they are valid, and the call
// is approved and not cached, run calls the Go function, and then encodes its result or returns its error.
func Bind[P any](decode func(*Decoder) P, run func(context.Context, P, *Encoder) error) Function {
	return engine.Bind(decode, run)
}

// BindChecked is [Bind] for a tool with a check= or a confirm= function. The one that it lacks is nil.
func BindChecked[P any](
	decode func(*Decoder) P, run func(context.Context, P, *Encoder) error,
	check func(context.Context, P) error, confirm func(context.Context, P) bool,
) Function {
	return engine.BindChecked(decode, run, check, confirm)
}
