package suite

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/bytedance/sonic"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/provider"
)

// viaRegistry times Registry.Call on the first tool.
func viaRegistry(tools ...runtime.Tool) binder {
	shared := sync.OnceValue(func() *runtime.Registry { return registry(tools...) })
	return func(args []byte) call {
		reg, name := shared(), tools[0].Name
		return func(ctx context.Context) ([]byte, error) {
			res, err := reg.Call(ctx, name, args)
			return res.JSON, err
		}
	}
}

// interfaces are the other ways to the same function. narrow is a typical hook.
func interfaces[In, Out any](t tool[In, Out], narrow func(*runtime.Spec)) []side {
	hooked := t.generated.WithOverride(func(_ context.Context, s *runtime.Spec) error {
		narrow(s)
		return nil
	})
	all := []side{
		{"hooked", ours, viaRegistry(hooked)},
		{"cached", ours, viaRegistry(cached(t.generated))},
		{"hand-built", ours, viaRegistry(handBuilt(t))},
		{"CallAll of 8", ours, viaCallAll(t.generated, 8)},
	}
	for _, p := range provider.All() {
		all = append(all, side{p.Name() + " turn", ours, viaProvider(p, t.generated)})
	}
	return all
}

func cached(t runtime.Tool) runtime.Tool {
	t.Idempotent = runtime.IdempotentShared
	return t
}

// handBuilt decodes its validated arguments as fast as a library can.
func handBuilt[In, Out any](t tool[In, Out]) runtime.Tool {
	return runtime.NewTool(t.name, t.name, t.inputSchema, func(ctx context.Context, args json.RawMessage) (any, error) {
		var in In
		if err := sonic.Unmarshal(args, &in); err != nil {
			return nil, err
		}
		return t.fn(ctx, in)
	})
}

func viaCallAll(t runtime.Tool, n int) binder {
	return func(args []byte) call {
		reg, requests := registry(t), slices.Repeat([]runtime.Request{{Name: t.Name, Arguments: args}}, n)
		return func(ctx context.Context) ([]byte, error) {
			last := reg.CallAll(ctx, requests)[n-1]
			return last.JSON, last.Err
		}
	}
}

// replies has each provider's response with one call: of the tool NAME, with OBJECT or STRING for arguments.
var replies = map[string]string{
	"openai":           `{"choices":[{"message":{"role":"assistant","tool_calls":[{"id":"c","type":"function","function":{"name":NAME,"arguments":STRING}}]}}]}`,
	"openai-responses": `{"output":[{"type":"function_call","id":"f","call_id":"c","name":NAME,"arguments":STRING}]}`,
	"anthropic":        `{"role":"assistant","content":[{"type":"tool_use","id":"c","name":NAME,"input":OBJECT}]}`,
	"gemini":           `{"candidates":[{"content":{"role":"model","parts":[{"functionCall":{"id":"c","name":NAME,"args":OBJECT}}]}}]}`,
	"bedrock":          `{"output":{"message":{"role":"assistant","content":[{"toolUse":{"toolUseId":"c","name":NAME,"input":OBJECT}}]}}}`,
	"ollama":           `{"message":{"role":"assistant","tool_calls":[{"function":{"name":NAME,"arguments":OBJECT}}]}}`,
}

// viaProvider times a whole turn: from the model's response to the messages that answer it.
func viaProvider(p *provider.Provider, t runtime.Tool) binder {
	return func(args []byte) call {
		fill := strings.NewReplacer("NAME", fmt.Sprintf("%q", t.Name), "OBJECT", string(args), "STRING", string(must(json.Marshal(string(args)))))
		reg, reply := registry(t), []byte(fill.Replace(replies[p.Name()]))
		return func(ctx context.Context) ([]byte, error) {
			turn, err := p.Turn(ctx, reg, reply)
			if err != nil {
				return nil, err
			}
			return turn.Outcomes[0].JSON, turn.Outcomes[0].Err
		}
	}
}

// copies returns t and others like it, n in all, each with a schema of its own.
func copies(t runtime.Tool, n int) []runtime.Tool {
	tools := []runtime.Tool{t}
	for i := 1; i < n; i++ {
		other := t.WithName(fmt.Sprint(t.Name, "_", i))
		other.InputSchema = []byte(strings.Replace(string(t.InputSchema), `"description":"`, fmt.Sprintf(`"description":"%d. `, i), 1))
		tools = append(tools, other)
	}
	return tools
}

// inBatches times a fixed number of calls, shared among some goroutines.
func inBatches(t runtime.Tool, goroutines int) binder {
	const calls = 20_000
	return func(args []byte) call {
		one := viaRegistry(t)(args)
		return func(ctx context.Context) ([]byte, error) {
			var workers sync.WaitGroup
			for range goroutines {
				workers.Go(func() {
					for range calls / goroutines {
						_, _ = one(ctx) // the call below reports the same
					}
				})
			}
			workers.Wait()
			return one(ctx)
		}
	}
}
