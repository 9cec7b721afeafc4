// Package genkit gives a registry's tools to the Genkit framework.
package genkit

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"

	"github.com/firebase/genkit/go/ai"
	"github.com/firebase/genkit/go/core"
	"github.com/firebase/genkit/go/core/api"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/provider"
)

// Tools returns the tools that the caller in ctx may see, for ai.WithTools. Each
// call runs the hooks again, with the context that Genkit gives it.
func Tools(ctx context.Context, reg *runtime.Registry) ([]ai.ToolRef, error) {
	defs, err := reg.Definitions(ctx)
	if err != nil {
		return nil, err
	}
	tools := make([]ai.ToolRef, len(defs))
	for i, def := range defs {
		var input map[string]any
		decoder := json.NewDecoder(bytes.NewReader(def.InputSchema))
		decoder.UseNumber()
		if err := decoder.Decode(&input); err != nil {
			return nil, fmt.Errorf("tool %s: %w", def.Name, err)
		}
		run := func(ctx *ai.ToolContext, args any) (string, error) { return call(ctx, reg, def.Name, args) }
		tools[i] = tool{ai.NewTool(def.Name, provider.Describe(def), run, ai.WithInputSchema(input)), reg}
	}
	return tools, nil
}

// call tells the model of a failure, since an error would end Genkit's run. A
// result goes as text, where Genkit cannot round its numbers.
func call(ctx context.Context, reg *runtime.Registry, name string, args any) (string, error) {
	text, err := json.Marshal(args)
	if err != nil {
		return "", err
	}
	// Genkit has read the arguments' numbers as float64.
	result, err := provider.RefuseRounded(reg.Do)(ctx, runtime.Request{Name: name, Arguments: text})
	if err != nil {
		return "Error: " + err.Error(), ctx.Err()
	}
	return string(result.JSON), nil
}

type tool struct {
	ai.Tool
	reg *runtime.Registry
}

// Register gives Genkit an action that shows the schema and leaves its
// enforcement to the registry. Genkit's own check would end the run at a bad call.
func (t tool) Register(r api.Registry) {
	def := t.Definition()
	unchecked := core.NewAction(def.Name, api.ActionTypeToolV2, map[string]any{"description": def.Description}, nil,
		func(ctx context.Context, args any) (*ai.MultipartToolResponse, error) {
			text, err := call(ctx, t.reg, def.Name, args)
			return &ai.MultipartToolResponse{Output: text}, err
		})
	r.RegisterAction(unchecked.Desc().Key, action{unchecked, def})
}

type action struct {
	api.Action
	def *ai.ToolDefinition
}

func (a action) Desc() api.ActionDesc {
	desc := a.Action.Desc()
	desc.InputSchema, desc.OutputSchema = a.def.InputSchema, a.def.OutputSchema
	return desc
}
