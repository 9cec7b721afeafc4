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
	return []side{
		{"toolgen", ours, viaRegistry(t.generated)},
		{"sonic+santhosh", schemaValidator, sonicSanthosh(t)},
		{"goccy+validator", tagValidator, direct(t, thenValidate(goccy.Unmarshal), goccy.Marshal)},
		{"sonic+validator", tagValidator, direct(t, thenValidate(sonic.Unmarshal), sonic.Marshal)},
		{"eino", uncheckedPeer, eino(t)},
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
