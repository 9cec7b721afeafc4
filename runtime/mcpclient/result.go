package mcpclient

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/toolgen/toolgen/internal/engine"
	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/rawjson"
	"github.com/toolgen/toolgen/internal/schema"
	"github.com/toolgen/toolgen/runtime"
)

var errNeedsInput = errors.New("the server asked a question that cannot be answered here")

var errUnreadable = fmt.Errorf("%w: it is not a JSON object that can be read", runtime.ErrInvalidResult)

// blocksAsSent returns a result from the server's own text. sdkErr is what the SDK made of that.
func blocksAsSent(ctx context.Context, text []byte, sdkErr error) (runtime.Blocks, error) {
	if !isStrictJSON(ctx, jsontext.View(text)) {
		mended, err := parseLeniently(text)
		if err != nil {
			return nil, errUnreadable
		}
		text = mended.Append(nil)
	}
	kind, err := rawjson.At(text, "resultType")
	if err != nil {
		return nil, errUnreadable
	}
	if string(kind) == `"input_required"` {
		return nil, cmp.Or(sdkErr, errNeedsInput)
	}
	return text, nil
}

// isStrictJSON reports whether a registry takes text as it is: with no repeated key and no half of a character.
func isStrictJSON(ctx context.Context, text string) bool {
	return engine.CheckContext(ctx, text, schema.Anything, engine.ResultOptions) == nil
}
