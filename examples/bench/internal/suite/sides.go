package suite

import (
	"context"
	"encoding/json"

	"github.com/bytedance/sonic"
	goccy "github.com/goccy/go-json"
)

// A side is one way from JSON arguments, through the function, to a JSON result.
type side struct {
	name string
	kind kind
	bind binder
}

// A binder puts arguments into the form that a side takes. It is not timed; the call is.
type binder func(args []byte) call

type call func(context.Context) (result []byte, err error)

// inTurn makes the next of the calls each time.
func inTurn(calls []call) call {
	if len(calls) == 1 {
		return calls[0]
	}
	next := 0
	return func(ctx context.Context) ([]byte, error) {
		next++
		if next == len(calls) {
			next = 0
		}
		return calls[next](ctx)
	}
}

// A kind groups the sides of which a ratio takes the fastest.
type kind string

const (
	ours            kind = "toolgen"
	schemaValidator kind = "schema validator"
	tagValidator    kind = "tag validator"
	uncheckedPeer   kind = "unchecked peer"
	bareDecoder     kind = "bare decoder"
)

func (k kind) validates() bool { return k != uncheckedPeer && k != bareDecoder }

// fastSides are toolgen and those that can be the fastest of their kind.
func fastSides[In, Out any](t tool[In, Out]) []side {
	return append([]side{
		{"toolgen", ours, viaRegistry(t.generated)},
		{"hand-built", ours, viaRegistry(handBuilt(t))},
		{"sonic+santhosh", schemaValidator, sonicSanthosh(t)},
		{"eino", uncheckedPeer, eino(t)},
	}, structDecoders(t)...)
}

// structDecoders read the arguments straight into the struct, with the tag validator and without.
func structDecoders[In, Out any](t tool[In, Out]) []side {
	return []side{
		{"goccy+validator", tagValidator, direct(t, thenValidate(goccy.Unmarshal), goccy.Marshal)},
		{"sonic+validator", tagValidator, direct(t, thenValidate(sonic.Unmarshal), sonic.Marshal)},
		{"goccy", bareDecoder, direct(t, goccy.Unmarshal, goccy.Marshal)},
		{"sonic", bareDecoder, direct(t, sonic.Unmarshal, sonic.Marshal)},
	}
}

func sides[In, Out any](t tool[In, Out]) []side {
	return append(fastSides(t),
		side{"go-sdk steps", schemaValidator, goSDKSteps(t)},
		side{"mcp-go", schemaValidator, mcpGo(t)},
		side{"genkit", schemaValidator, genkit(t)},
		side{"encoding/json", bareDecoder, direct(t, json.Unmarshal, json.Marshal)},
	)
}

// direct decodes into the struct, calls the function and encodes its result.
func direct[In, Out any](t tool[In, Out], decode func([]byte, any) error, encode func(any) ([]byte, error)) binder {
	return func(args []byte) call {
		return func(ctx context.Context) ([]byte, error) {
			var in In
			if err := decode(args, &in); err != nil {
				return nil, err
			}
			out, err := t.fn(ctx, in)
			if err != nil {
				return nil, err
			}
			return encode(out)
		}
	}
}
