// Package demo makes the calls that the examples show.
package demo

import (
	"context"
	"fmt"

	"github.com/toolgen/toolgen/runtime"
)

// Call calls a tool, and returns what a model would read: the result's JSON, or the error's text.
func Call(reg *runtime.Registry, tool, args string) string {
	res, err := reg.Call(context.Background(), tool, []byte(args))
	if err != nil {
		return err.Error()
	}
	return string(res.JSON)
}

// Show prints a call and its answer.
func Show(reg *runtime.Registry, tool, args string) {
	fmt.Printf("> %s %s\n%s\n\n", tool, args, Call(reg, tool, args))
}
