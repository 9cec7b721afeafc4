package eino_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"

	"github.com/cloudwego/eino/compose"
	"github.com/cloudwego/eino/schema"

	"github.com/toolgen/toolgen/examples/providers/eino"
	"github.com/toolgen/toolgen/runtime"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func ExampleTools() {
	ctx, reg := context.Background(), runtime.NewRegistry()
	echo := runtime.NewTool("echo", "Returns its arguments.",
		[]byte(`{"type":"object","properties":{"id":{"type":"integer","minimum":1}},"required":["id"],"additionalProperties":false}`),
		func(_ context.Context, args json.RawMessage) (any, error) { return args, nil })
	echo.Examples = []json.RawMessage{[]byte(`{"id":7}`)}
	if err := reg.Register(echo); err != nil {
		log.Fatal(err)
	}
	tools := must(eino.Tools(ctx, reg))
	info := must(tools[0].Info(ctx))
	fmt.Printf("%q\n%s\n", info.Desc, must(json.Marshal(must(info.ToJSONSchema()))))

	node := must(compose.NewToolNode(ctx, &compose.ToolsNodeConfig{Tools: tools}))
	for _, result := range must(node.Invoke(ctx, schema.AssistantMessage("", []schema.ToolCall{
		{ID: "c1", Function: schema.FunctionCall{Name: "echo", Arguments: `{"id":9007199254740993}`}},
		{ID: "c2", Function: schema.FunctionCall{Name: "echo", Arguments: `{"id":0}`}},
	}))) {
		fmt.Println(result.ToolCallID, result.Content)
	}
	// Output:
	// "Returns its arguments.\n\nExample arguments:\n{\"id\":7}"
	// {"properties":{"id":{"minimum":1,"type":"integer"}},"additionalProperties":false,"required":["id"],"type":"object"}
	// c1 {"id":9007199254740993}
	// c2 Error: invalid arguments for echo:
	// - /id: must be at least 1, got 0
}
