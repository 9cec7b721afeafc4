package runtime

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/toolgen/toolgen/runtime/codec"
)

// A Tool is a function that a model can call, and what the model is told of it.
// Generated code returns these; [NewTool] builds one by hand.
type Tool struct {
	Name        string
	Title       string
	Description string
	// InputSchema is a JSON Schema for an object. Without one the tool takes no arguments.
	InputSchema json.RawMessage
	// OutputSchema, if there is one, is a JSON Schema that each result must fit.
	OutputSchema json.RawMessage
	// Tags are keywords by which the tool is found or grouped.
	Tags []string
	// Examples are the arguments of whole calls. Each must fit InputSchema as it is written.
	Examples []json.RawMessage

	// Hints are shown to clients beside those that ReadOnly and Idempotent imply, and
	// change nothing else: with Hints.Idempotent alone, no result is cached.
	Hints Annotations
	Icons []Icon
	// Meta, if set, is a JSON object that MCP clients get as the tool's _meta.
	Meta json.RawMessage

	ReadOnly   bool
	Confirm    bool // it runs only when the registry's approver agrees
	Idempotent Idempotence
	TTL        time.Duration // how long a result is kept; five minutes unless set
	Timeout    time.Duration
	// RevealsCredentials leaves the Run's credentials in the tool's results, for
	// a tool whose job is to return them. Such results never leave their Run.
	RevealsCredentials bool
	// Remote says that Func passes the call to the server that wrote the schemas. The defaults
	// in InputSchema are shown but left for it to apply, and its results are not held to OutputSchema.
	Remote bool

	// Check, if set, runs on valid arguments, before approval and the cache. Its error
	// refuses the call as an [*ArgumentError]; see [Invalid]. args are as for a [Func].
	Check func(ctx context.Context, args json.RawMessage) error
	// ConfirmIf, if set, runs after Check and reports whether the call needs
	// approval. With Confirm set, every call does.
	ConfirmIf func(ctx context.Context, args json.RawMessage) bool

	// Overrides run before Prepares. See [Hook].
	Overrides, Prepares []Hook

	// Instance tells this tool apart, in a [Store], from others of the same name
	// that hold other state.
	Instance string

	// Func is a hand-built tool's function.
	Func Func
	// Initialize, if set, runs when the tool is registered.
	Initialize func(context.Context) error
	// Close, if set, runs once the tool is removed and its last call has ended.
	Close func() error

	// Generated is set by generated code, in place of Func.
	Generated *codec.Binding
	// Native is set by [NewNativeTool], in place of Func.
	Native *Native
}

// A Func runs a hand-built tool. args have been repaired, given their defaults
// and validated, and are the function's to keep. The result is encoded as
// encoding/json would, but a [Result] stands for its JSON and files, and
// [Blocks] or the MCP SDK's CallToolResult for MCP's content blocks.
type Func func(ctx context.Context, args json.RawMessage) (result any, err error)

// Idempotence says who may be given a stored result.
type Idempotence uint8

const (
	// NotIdempotent runs the function on every call.
	NotIdempotent Idempotence = iota
	// Idempotent shares a result within one user's [Run]. With no Run it is
	// shared by the whole registry, unless the function sees its caller.
	Idempotent
	// IdempotentShared shares a result among all callers.
	IdempotentShared
)

// NewTool returns a hand-built tool. Its other fields may be set before it is
// registered, which is when the schema is checked.
func NewTool(name, description string, inputSchema json.RawMessage, fn Func) Tool {
	return Tool{Name: name, Description: description, InputSchema: inputSchema, Func: fn}
}

// Native is one of a provider's own tools, such as web search.
type Native struct {
	Provider   string
	Definition json.RawMessage // in the provider's wire format
}

// NewNativeTool returns a tool that is added to one provider's list and is
// never called here. Hooks can hide it.
func NewNativeTool(provider, name string, definition json.RawMessage) Tool {
	return Tool{Name: name, Native: &Native{provider, definition}}
}

// WithName returns t under another name. If the description starts with the old name,
// that is replaced too, unless it is a single word, which may be the sentence's verb.
func (t Tool) WithName(name string) Tool {
	if rest, ok := strings.CutPrefix(t.Description, t.Name+" "); ok && strings.ContainsAny(t.Name, "_-") {
		t.Description = name + " " + rest
	}
	t.Name = name
	return t
}

// WithDescription returns t with another description.
func (t Tool) WithDescription(description string) Tool {
	t.Description = description
	return t
}

// WithOverride returns t with one more override hook.
func (t Tool) WithOverride(h Hook) Tool {
	t.Overrides = append(slices.Clip(t.Overrides), h)
	return t
}

// WithPrepare returns t with one more prepare hook.
func (t Tool) WithPrepare(h Hook) Tool {
	t.Prepares = append(slices.Clip(t.Prepares), h)
	return t
}

// Prefixed returns the tools with prefix before each name.
func Prefixed(prefix string, tools ...Tool) []Tool {
	tools = slices.Clone(tools)
	for i, t := range tools {
		tools[i] = t.WithName(prefix + t.Name)
	}
	return tools
}

// Instance returns the tools with [Tool.Instance] set to name.
func Instance(name string, tools ...Tool) []Tool {
	tools = slices.Clone(tools)
	for i := range tools {
		tools[i].Instance = name
	}
	return tools
}
