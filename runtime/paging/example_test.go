package paging_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/paging"
)

func ExampleRegistry() {
	squares := runtime.NewTool("squares", "Lists squares.", nil, func(context.Context, json.RawMessage) (any, error) {
		list := make([]int, 50_000)
		for i := range list {
			list[i] = i * i
		}
		return map[string]any{"squares": list}, nil
	})
	all := runtime.NewRegistry()
	if err := all.Register(squares); err != nil {
		log.Fatal(err)
	}
	reg, err := paging.Registry(all, nil)
	if err != nil {
		log.Fatal(err)
	}

	ctx := context.Background()
	res, err := reg.Call(ctx, "squares", nil)
	if err != nil {
		log.Fatal(err)
	}
	var shortened struct {
		Note struct{ Handle string } `json:"_shortened"`
	}
	if err := json.Unmarshal(res.JSON, &shortened); err != nil {
		log.Fatal(err)
	}
	args := fmt.Appendf(nil, `{"handle":%q,"pointer":"/squares","start":49998}`, shortened.Note.Handle)
	if res, err = reg.Call(ctx, paging.ReadTool, args); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s\n", res.JSON)
	// Output: {"value":[2499800004,2499900001],"total":50000}
}
