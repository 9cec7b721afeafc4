package toolsearch

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/rawjson"
	"github.com/toolgen/toolgen/runtime"
)

// repairBlankArguments reads a blank string in call_tool's arguments as none, which is what models mean by it.
func repairBlankArguments(next runtime.Handler) runtime.Handler {
	return func(ctx context.Context, req runtime.Request) (runtime.Result, error) {
		reg := runtime.RegistryFrom(ctx)
		if req.Name == CallTool && !reg.IsExact() && len(req.Arguments) <= reg.Limits().ArgumentBytes {
			req.Arguments = withoutBlankArguments(req.Arguments)
		}
		return next(ctx, req)
	}
}

func withoutBlankArguments(call json.RawMessage) json.RawMessage {
	value, _ := rawjson.At(call, "arguments")
	if len(value) == 0 || value[0] != '"' {
		return call
	}
	if text, _ := rawjson.Unquote(value); strings.TrimSpace(text) != "" {
		return call
	}
	root, err := jsontree.Parse(jsontext.View(call))
	if err != nil {
		return call // the registry says what is wrong
	}
	return root.Set("arguments", jsontree.NewObject()).Append(nil)
}
