package suite

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/toolgen/toolgen/runtime"
)

// A tool is a function and its rules, as every side is given them.
type tool[In, Out any] struct {
	name                      string
	fn                        func(context.Context, In) (Out, error)
	inputSchema, outputSchema json.RawMessage
	generated                 runtime.Tool
}

// newTool pairs fn with what toolgen generated for it.
func newTool[In, Out any](name string, fn func(context.Context, In) (Out, error)) tool[In, Out] {
	return toolOf(generated(name), fn)
}

func toolOf[In, Out any](t runtime.Tool, fn func(context.Context, In) (Out, error)) tool[In, Out] {
	return tool[In, Out]{t.Name, fn, t.InputSchema, t.OutputSchema, t}
}

func generated(name string) runtime.Tool { return find(Tools(), name) }

func find(tools []runtime.Tool, name string) runtime.Tool {
	return tools[slices.IndexFunc(tools, func(t runtime.Tool) bool { return t.Name == name })]
}

func registry(tools ...runtime.Tool) *runtime.Registry {
	reg := runtime.NewRegistry()
	check(reg.Register(tools...))
	return reg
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
