// Package codec is what generated code calls. It is not meant to be used by
// hand, and may change in any release along with [Version2].
//
// Generated code says where each value goes. The functions here read a value
// from a [Decoder] or write one to an [Encoder], which check it by the rules of
// the schema that the caller is shown.
package codec

import "github.com/toolgen/toolgen/internal/engine"

// Version2 names the contract between generated code and this package.
// Generated code refers to the one it was written for, so it stops compiling
// with a runtime that has another.
const Version2 = true

type (
	// A Binding ties a tool to its Go function.
	Binding = engine.Binding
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
