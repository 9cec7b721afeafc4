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

// amongCopies times a call of t in a registry of n tools.
func amongCopies(t runtime.Tool, n int) binder {
	return func(args []byte) call { return viaRegistry(copies(t, n)...)(args) }
}

func hooked(t runtime.Tool, narrow func(*runtime.Spec)) runtime.Tool {
	return t.WithOverride(func(_ context.Context, s *runtime.Spec) error {
		narrow(s)
		return nil
	})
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

// openAIResponse is the response of a model that makes one call.
func openAIResponse(tool, args string) []byte {
	const response = `{"choices":[{"finish_reason":"tool_calls","message":{"role":"assistant","tool_calls":[` +
		`{"id":"c","type":"function","function":{"name":%q,"arguments":%s}}]}}]}`
	return fmt.Appendf(nil, response, tool, must(json.Marshal(args)))
}

// openAITurn times a whole turn, from the model's response to the messages that answer it.
func openAITurn(ctx context.Context, reg *runtime.Registry, tool, args string) call {
	reply := openAIResponse(tool, args)
	return func(context.Context) ([]byte, error) {
		turn, err := provider.OpenAI.Turn(ctx, reg, reply)
		if err != nil {
			return nil, err
		}
		return turn.Messages[1], turn.Outcomes[0].Err // the first message is the model's own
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
