package toolsearch_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/toolsearch"
)

func ExampleRegistry() {
	all := runtime.NewRegistry()
	count := func(context.Context, json.RawMessage) (any, error) { return 2, nil }
	err := all.Register(
		runtime.NewTool("count_invoices", "Counts the unpaid invoices.", json.RawMessage(`{"type":"object"}`), count),
		runtime.NewTool("count_orders", "Counts the open orders.", json.RawMessage(`{"type":"object"}`), count),
	)
	if err != nil {
		log.Fatal(err)
	}
	reg, err := toolsearch.Registry(all, nil)
	if err != nil {
		log.Fatal(err)
	}

	ctx := context.Background()
	found, _ := reg.Call(ctx, "search_tools", []byte(`{"query":"is any invoice unpaid?"}`))
	fmt.Println(string(found.JSON))
	result, _ := reg.Call(ctx, "call_tool", []byte(`{"name":"count_invoices","arguments":{}}`))
	fmt.Println(string(result.JSON))
	// Output:
	// {"tools":[{"name":"count_invoices","description":"Counts the unpaid invoices.","inputSchema":{"type":"object","properties":{}}}]}
	// 2
}
