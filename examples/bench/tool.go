package main

import (
	"context"
	"encoding/json"

	"github.com/invopop/jsonschema"
)

// A tool is a function and its rules, as every side is given them.
type tool[In, Out any] struct {
	name                      string
	fn                        func(context.Context, In) (Out, error)
	inputSchema, outputSchema json.RawMessage
}

// newTool takes the rules from the struct tags of In and Out, which must not be recursive.
func newTool[In, Out any](name string, fn func(context.Context, In) (Out, error)) tool[In, Out] {
	return tool[In, Out]{name: name, fn: fn, inputSchema: schemaOf[In](), outputSchema: schemaOf[Out]()}
}

// schemaOf inlines all types, as genkit does, so that no validator spends time on references.
func schemaOf[T any]() json.RawMessage {
	reflector := jsonschema.Reflector{Anonymous: true, DoNotReference: true}
	return must(json.Marshal(reflector.Reflect(new(T))))
}

// must is for set-up from the program's own constants, where an error is a bug.
func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
