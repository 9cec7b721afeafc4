// Package eino gives a registry's tools to the eino framework.
package eino

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/cloudwego/eino/components/tool"
	"github.com/cloudwego/eino/compose"
	"github.com/cloudwego/eino/schema"
	"github.com/eino-contrib/jsonschema"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/provider"
)

// Tools returns the tools that the caller in ctx may see. Each call runs the
// hooks again, with the context that eino gives it.
func Tools(ctx context.Context, reg *runtime.Registry) ([]tool.BaseTool, error) {
	defs, err := reg.Definitions(ctx)
	if err != nil {
		return nil, err
	}
	tools := make([]tool.BaseTool, len(defs))
	for i, def := range defs {
		tools[i] = adapter{reg, def}
	}
	return tools, nil
}

type adapter struct {
	reg *runtime.Registry
	def runtime.Definition
}

func (a adapter) Info(context.Context) (*schema.ToolInfo, error) {
	var input jsonschema.Schema
	if err := json.Unmarshal(a.def.InputSchema, &input); err != nil {
		return nil, fmt.Errorf("tool %s: %w", a.def.Name, err)
	}
	params := schema.NewParamsOneOfByJSONSchema(&input)
	return &schema.ToolInfo{Name: a.def.Name, Desc: provider.Describe(a.def), ParamsOneOf: params}, nil
}

// InvokableRun tells the model of a failure, since an error would end eino's run.
func (a adapter) InvokableRun(ctx context.Context, arguments string, _ ...tool.Option) (string, error) {
	request := runtime.Request{ID: compose.GetToolCallID(ctx), Name: a.def.Name, Arguments: []byte(arguments)}
	// Behind eino there may be an SDK that has read the numbers as float64.
	result, err := provider.RefuseRounded(a.reg.Do)(ctx, request)
	if err != nil {
		return "Error: " + err.Error(), ctx.Err()
	}
	return string(result.JSON), nil
}
