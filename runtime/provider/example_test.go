package provider_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/provider"
)

func Example() {
	ctx, reg := context.Background(), runtime.NewRegistry()
	err := reg.Register(runtime.NewTool("weather", "Tells the weather.",
		json.RawMessage(`{"type":"object","properties":{"city":{"type":"string","minLength":2}},"required":["city"]}`),
		func(context.Context, json.RawMessage) (any, error) { return "Sunny.", nil }))
	if err != nil {
		log.Fatal(err)
	}

	tools, err := provider.Anthropic.Tools(ctx, reg)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s\n", tools.JSON)

	response := `{"role":"assistant","content":[{"type":"tool_use","id":"t1","name":"weather","input":{"city":"Oslo"}}]}`
	turn, err := provider.Anthropic.Turn(ctx, reg, []byte(response))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s\n", turn.Messages[1])
	// Output:
	// [{"name":"weather","description":"Tells the weather.","input_schema":{"type":"object","properties":{"city":{"type":"string","description":"Must have at least 2 characters."}},"required":["city"],"additionalProperties":false},"strict":true}]
	// {"role":"user","content":[{"type":"tool_result","tool_use_id":"t1","content":[{"type":"text","text":"Sunny."}]}]}
}

func ExampleProvider_Export() {
	list, err := provider.OpenAI.Export([]runtime.Definition{{
		Name:        "label",
		Description: "Sets labels.",
		InputSchema: json.RawMessage(`{"type":"object","properties":{"tags":{"type":"object","additionalProperties":{"type":"string"}}}}`),
	}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(list.Notes)
	// Output: [{label tags takes keys that are not listed, as a map does}]
}

func ExampleRefuseRounded() {
	reg := runtime.NewRegistry(runtime.WithMiddleware(provider.RefuseRounded))
	err := reg.Register(runtime.NewTool("echo", "Returns its arguments.", json.RawMessage(`{"properties":{"id":{"type":"integer"}}}`),
		func(_ context.Context, args json.RawMessage) (any, error) { return args, nil }))
	if err != nil {
		log.Fatal(err)
	}
	for _, args := range []string{`{"id":9007199254740991}`, `{"id":9007199254740992}`, `{"id":"9007199254740993"}`} {
		if result, err := reg.Call(context.Background(), "echo", []byte(args)); err != nil {
			fmt.Println(err)
		} else {
			fmt.Printf("%s\n", result.JSON)
		}
	}
	// Output:
	// {"id":9007199254740991}
	// invalid arguments for echo:
	// - /id: may have lost digits on its way here: copy it from its source again, and send it as a string
	// {"id":9007199254740993}
}
