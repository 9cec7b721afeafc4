package genkit_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"slices"
	"strings"

	"github.com/firebase/genkit/go/ai"
	"github.com/firebase/genkit/go/genkit"

	adapter "github.com/toolgen/toolgen/examples/providers/genkit"
	"github.com/toolgen/toolgen/runtime"
)

// scripted is a model that makes three calls, and then repeats their results.
func scripted(_ context.Context, request *ai.ModelRequest, _ ai.ModelStreamCallback) (*ai.ModelResponse, error) {
	last := request.Messages[len(request.Messages)-1]
	if last.Role == ai.RoleUser {
		fmt.Printf("%q\n%v\n", request.Tools[0].Description, request.Tools[0].InputSchema)
		return &ai.ModelResponse{Request: request, Message: ai.NewModelMessage(
			ai.NewToolRequestPart(&ai.ToolRequest{Ref: "c1", Name: "echo", Input: map[string]any{"id": "9007199254740993"}}),
			ai.NewToolRequestPart(&ai.ToolRequest{Ref: "c2", Name: "echo", Input: map[string]any{"id": 0}}),
			ai.NewToolRequestPart(&ai.ToolRequest{Ref: "c3", Name: "echo", Input: map[string]any{"id": int64(9007199254740993)}}),
		)}, nil
	}
	var results []string
	for _, part := range last.Content {
		results = append(results, fmt.Sprintln(part.ToolResponse.Ref, part.ToolResponse.Output))
	}
	slices.Sort(results)
	return &ai.ModelResponse{Request: request, Message: ai.NewModelTextMessage(strings.Join(results, ""))}, nil
}

func ExampleTools() {
	ctx, reg := context.Background(), runtime.NewRegistry()
	echo := runtime.NewTool("echo", "Returns its arguments.",
		[]byte(`{"type":"object","properties":{"id":{"type":"integer","minimum":1}}}`),
		func(_ context.Context, args json.RawMessage) (any, error) { return args, nil })
	echo.Examples = []json.RawMessage{[]byte(`{"id":7}`)}
	if err := reg.Register(echo); err != nil {
		log.Fatal(err)
	}
	tools, err := adapter.Tools(ctx, reg)
	if err != nil {
		log.Fatal(err)
	}
	g := genkit.Init(ctx)
	model := genkit.DefineModel(g, "test/scripted", &ai.ModelOptions{Supports: &ai.ModelSupports{Tools: true, Multiturn: true}}, scripted)
	answer, err := genkit.GenerateText(ctx, g, ai.WithModel(model), ai.WithPrompt("Echo."), ai.WithTools(tools...))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(answer)
	// Output:
	// "Returns its arguments.\n\nExample arguments:\n{\"id\":7}"
	// map[properties:map[id:map[minimum:1 type:integer]] type:object]
	// c1 {"id":9007199254740993}
	// c2 Error: invalid arguments for echo:
	// - /id: must be at least 1, got 0
	// c3 Error: invalid arguments for echo:
	// - /id: may have lost digits on its way here: copy it from its source again, and send it as a string
}
