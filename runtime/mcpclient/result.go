package mcpclient

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/internal/engine"
	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/rawjson"
	"github.com/toolgen/toolgen/internal/schema"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/mcpclient/internal/adapt"
	"github.com/toolgen/toolgen/runtime/mcpresult"
)

var errNeedsInput = errors.New("the server asked a question that cannot be answered here")

var errUnreadable = fmt.Errorf("%w: it is not a JSON object that can be read", runtime.ErrInvalidResult)

// blocksAsSent returns a result from the server's own text. sdkErr is what the SDK made of that.
func blocksAsSent(ctx context.Context, text []byte, sdkErr error) (runtime.Blocks, error) {
	if engine.CheckContext(ctx, jsontext.View(text), schema.Anything, engine.ResultOptions) != nil {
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

// blocksAsDecoded returns a result of which only the SDK's reading is known, where every number is a float64.
func (s *session) blocksAsDecoded(ctx context.Context, tool string, result *mcp.CallToolResult) (runtime.Blocks, error) {
	if result.NeedsInput() {
		return nil, errNeedsInput
	}
	if result.StructuredContent != nil {
		text, err := s.structuredContent(ctx, tool, result)
		if err != nil {
			return nil, fmt.Errorf("%w: %w", runtime.ErrInvalidResult, err)
		}
		result.StructuredContent = text
	}
	return mcpresult.Encode(result)
}

func (s *session) structuredContent(ctx context.Context, tool string, result *mcp.CallToolResult) (json.RawMessage, error) {
	value := result.StructuredContent
	if mayBeRounded(value) {
		if exact := exactCopy(result); exact != nil {
			return exact, nil
		}
		s.warnRounding.Do(func() {
			s.logger.WarnContext(ctx, "the SDK may have rounded a number in a result; mcpclient.Connect keeps every digit", "tool", tool)
		})
		value = markRounded(value)
	}
	// By itself, decoded JSON is written without reflection, in half the time.
	text, _, err := engine.Encode(func(e *engine.Encoder) { engine.WriteAny(e, value) })
	return text, err
}

func mayBeRounded(value any) bool {
	switch value := value.(type) {
	case float64:
		return adapt.IsPastExactIntegers(value)
	case []any:
		return slices.ContainsFunc(value, mayBeRounded)
	case map[string]any:
		for _, member := range value {
			if mayBeRounded(member) {
				return true
			}
		}
	}
	return false
}

// exactCopy returns the text block that repeats a result's structured content, as MCP asks servers to send, or nil.
func exactCopy(result *mcp.CallToolResult) json.RawMessage {
	for _, block := range result.Content {
		text, ok := block.(*mcp.TextContent)
		var value any
		if !ok || json.Unmarshal([]byte(text.Text), &value) != nil {
			continue
		}
		exact, err := parseLeniently([]byte(text.Text))
		switch {
		case err != nil:
		case reflect.DeepEqual(value, result.StructuredContent):
			return exact.Append(nil)
		case reflect.DeepEqual(map[string]any{"result": value}, result.StructuredContent): // how servers wrap what is no object
			return jsontree.NewObject().Set("result", exact).Append(nil)
		}
	}
	return nil
}

// markRounded replaces each number that may have been rounded with text that says so, or it could pass for another's ID.
func markRounded(value any) any {
	switch value := value.(type) {
	case float64:
		if adapt.IsPastExactIntegers(value) {
			return "about " + strconv.FormatFloat(value, 'g', -1, 64)
		}
	case []any:
		for i, item := range value {
			value[i] = markRounded(item)
		}
	case map[string]any:
		for key, member := range value {
			value[key] = markRounded(member)
		}
	}
	return value
}
