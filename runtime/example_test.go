package runtime_test

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/toolgen/toolgen/runtime"
)

func double() runtime.Tool {
	schema := `{"type":"object","properties":{"n":{"type":"integer","default":1}}}`
	return runtime.NewTool("double", "Doubles a number.", json.RawMessage(schema), func(_ context.Context, args json.RawMessage) (any, error) {
		var in struct{ N int }
		err := json.Unmarshal(args, &in)
		return 2 * in.N, err
	})
}

func ExampleRegistry_Call() {
	reg := runtime.NewRegistry()
	_ = reg.Register(double())
	res, err := reg.Call(context.Background(), "double", []byte(`{"n":"21"}`))
	fmt.Println(string(res.JSON), err)
	// Output: 42 <nil>
}

func ExampleHook() {
	limit := func(ctx context.Context, s *runtime.Spec) error {
		if runtime.RunFrom(ctx).Var("plan") == "free" {
			s.Param("n").Maximum(10)
		}
		return nil
	}
	reg := runtime.NewRegistry()
	_ = reg.Register(double().WithPrepare(limit))
	ctx := runtime.WithRun(context.Background(), &runtime.Run{User: "u1", Vars: map[string]any{"plan": "free"}})
	_, err := reg.Call(ctx, "double", []byte(`{"n":21}`))
	fmt.Println(err)
	// Output:
	// invalid arguments for double:
	// - /n: must be at most 10, got 21
}

func ExampleRegistry_Forget() {
	tool := double()
	tool.Idempotent = runtime.IdempotentShared
	reg, ctx := runtime.NewRegistry(), context.Background()
	_ = reg.Register(tool)
	first, _ := reg.Call(ctx, "double", []byte(`{"n":1}`))
	second, _ := reg.Call(ctx, "double", []byte(`{}`))
	_ = reg.Forget(ctx, "double")
	third, _ := reg.Call(ctx, "double", []byte(`{}`))
	fmt.Println(first.Cached, second.Cached, third.Cached)
	// Output: false true false
}

func ExampleRegistry_CallAll() {
	reg := runtime.NewRegistry()
	_ = reg.Register(double())
	for _, o := range reg.CallAll(context.Background(), []runtime.Request{{Name: "halve"}, {Name: "double"}}) {
		fmt.Printf("%q %v\n", o.JSON, o.Err)
	}
	// Output:
	// "" unknown tool "halve"
	// "2" <nil>
}

func ExampleRegistry_SetFields() {
	reg := runtime.NewRegistry()
	_ = reg.Register(double())
	_ = reg.SetFields([]byte(`{"version": 1, "tools": {"double": {"input": {"properties": {"reason": {"type": "string"}}}}}}`))
	def, _ := reg.Definition(context.Background(), "double")
	fmt.Println(string(def.InputSchema))
	// Output: {"type":"object","properties":{"n":{"type":"integer","default":1},"reason":{"type":"string"}}}
}

func ExampleWithApprover() {
	tool := double()
	tool.Confirm = true
	reg := runtime.NewRegistry(runtime.WithApprover(func(_ context.Context, a runtime.Approval) (bool, error) {
		fmt.Printf("run %s with %s?\n", a.Tool, a.Arguments)
		return false, nil
	}))
	_ = reg.Register(tool)
	_, err := reg.Call(context.Background(), "double", nil)
	fmt.Println(err)
	// Output:
	// run double with {"n":1}?
	// the call was not approved
}
