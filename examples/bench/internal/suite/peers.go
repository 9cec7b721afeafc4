package suite

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"unsafe"

	"github.com/bytedance/sonic"
	"github.com/cloudwego/eino/components/tool/utils"
	"github.com/firebase/genkit/go/ai"
	"github.com/go-playground/validator/v10"
	google "github.com/google/jsonschema-go/jsonschema"
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
	santhosh "github.com/santhosh-tekuri/jsonschema/v6"
	segmentio "github.com/segmentio/encoding/json"

	"github.com/toolgen/toolgen/runtime"
)

// goSDKSteps takes the steps of the typed handler of the official MCP SDK (v1.8.0),
// with the libraries that it uses; the handler itself is only reachable through a
// transport. The SDK's scan for nesting depth is left out, in its favour.
func goSDKSteps[In, Out any](t tool[In, Out]) binder {
	input, output := goSDKSchemaStep(t.inputSchema), goSDKSchemaStep(t.outputSchema)
	decode := func(args []byte, in any) error {
		completed, err := input(args)
		if err != nil {
			return err
		}
		return goSDKDecode(completed, in)
	}
	encode := func(out any) ([]byte, error) {
		result, err := json.Marshal(out)
		if err != nil {
			return nil, err
		}
		return output(result)
	}
	return direct(t, decode, encode)
}

// goSDKSchemaStep decodes an object, fills in defaults, validates it and encodes it again.
func goSDKSchemaStep(schemaJSON []byte) func([]byte) ([]byte, error) {
	var schema google.Schema
	check(json.Unmarshal(schemaJSON, &schema))
	resolved := must(schema.Resolve(&google.ResolveOptions{ValidateDefaults: true}))
	return func(data []byte) ([]byte, error) {
		var object map[string]any
		if err := goSDKDecode(data, &object); err != nil {
			return nil, err
		}
		if err := resolved.ApplyDefaults(&object); err != nil {
			return nil, err
		}
		if err := resolved.Validate(&object); err != nil {
			return nil, err
		}
		return json.Marshal(object)
	}
}

func goSDKDecode(data []byte, into any) error {
	decoder := segmentio.NewDecoder(bytes.NewReader(data))
	decoder.DontMatchCaseInsensitiveStructFields()
	return decoder.Decode(into)
}

func mcpGoTool(t runtime.Tool) mcp.Tool {
	definition := mcp.NewToolWithRawSchema(t.Name, t.Description, t.InputSchema)
	definition.RawOutputSchema = t.OutputSchema
	return definition
}

func mcpGoServer[In, Out any](t tool[In, Out]) *server.MCPServer {
	srv := server.NewMCPServer("bench", "1", server.WithInputSchemaValidation(), server.WithOutputSchemaValidation())
	srv.AddTool(mcpGoTool(t.generated), mcp.NewStructuredToolHandler(func(ctx context.Context, _ mcp.CallToolRequest, in In) (Out, error) {
		return t.fn(ctx, in)
	}))
	return srv
}

// mcpGo validates only calls that come as JSON-RPC messages, so reading the
// envelope is part of its time. Encoding the response's envelope is not.
func mcpGo[In, Out any](t tool[In, Out]) binder {
	srv := mcpGoServer(t)
	return func(args []byte) call {
		message := fmt.Appendf(nil, `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, t.name, args)
		return func(ctx context.Context) ([]byte, error) {
			reply := srv.HandleMessage(ctx, message)
			response, ok := reply.(mcp.JSONRPCResponse)
			if !ok {
				return nil, fmt.Errorf("%+v", reply)
			}
			result := response.Result.(*mcp.CallToolResult)
			text := result.Content[0].(mcp.TextContent).Text
			if result.IsError {
				return nil, errors.New(text)
			}
			return view(text), nil
		}
	}
}

// genkit takes no schema for a typed function, but derives it from the same tags with the same library.
func genkit[In, Out any](t tool[In, Out]) binder {
	defined := ai.NewTool(t.name, t.name, func(ctx *ai.ToolContext, in In) (Out, error) { return t.fn(ctx, in) })
	return func(args []byte) call {
		return func(ctx context.Context) ([]byte, error) {
			out, err := defined.RunRaw(ctx, json.RawMessage(args))
			if err != nil {
				return nil, err
			}
			return json.Marshal(out)
		}
	}
}

// sonicSanthosh is the fastest validation that libraries add up to. It does not check the result.
func sonicSanthosh[In, Out any](t tool[In, Out]) binder {
	const location = "urn:bench:input"
	compiler := santhosh.NewCompiler()
	compiler.AssertFormat()
	check(compiler.AddResource(location, must(santhosh.UnmarshalJSON(bytes.NewReader(t.inputSchema)))))
	schema := compiler.MustCompile(location)
	decode := func(args []byte, in any) error {
		var value any
		if err := sonic.Unmarshal(args, &value); err != nil {
			return err
		}
		if err := schema.Validate(value); err != nil {
			return err
		}
		return sonic.Unmarshal(args, in)
	}
	return direct(t, decode, sonic.Marshal)
}

// thenValidate checks a decoded struct by its tags, with go-playground/validator. That cannot
// see an unknown key, or tell a value that is missing from one that is zero. It checks no result.
func thenValidate(decode func([]byte, any) error) func([]byte, any) error {
	validate := validator.New()
	validate.SetTagName("check") // toolgen would read a "validate" tag too
	for tag, pattern := range accountPatterns {
		compiled := regexp.MustCompile(pattern)
		check(validate.RegisterValidation(tag, func(f validator.FieldLevel) bool { return compiled.MatchString(f.Field().String()) }))
	}
	return func(args []byte, in any) error {
		if err := decode(args, in); err != nil {
			return err
		}
		return validate.Struct(in)
	}
}

func eino[In, Out any](t tool[In, Out]) binder {
	inferred := must(utils.InferTool(t.name, t.name, t.fn))
	return func(args []byte) call {
		text := string(args)
		return func(ctx context.Context) ([]byte, error) {
			result, err := inferred.InvokableRun(ctx, text)
			return view(result), err
		}
	}
}

// view spares a side whose result is a string the cost of a copy. Results are only read.
func view(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }
