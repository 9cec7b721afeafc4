package mcpclient

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/internal/engine"
	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/rawjson"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/mcpclient/internal/adapt"
	"github.com/toolgen/toolgen/runtime/mcpresult"
)

// resultAsDecoded returns a result of which only the SDK's reading is known, where every number is a float64.
func (s *session) resultAsDecoded(ctx context.Context, tool string, result *mcp.CallToolResult) (any, error) {
	if result.NeedsInput() {
		return nil, errNeedsInput
	}
	if result.StructuredContent == nil {
		return mcpresult.Encode(result)
	}
	text := textCopy(ctx, result, result.StructuredContent)
	hasCopy := text != nil
	if !hasCopy {
		var err error
		text, err = s.encodeStructured(ctx, tool, result)
		if err != nil {
			return nil, fmt.Errorf("%w: %w", runtime.ErrInvalidResult, err)
		}
	}
	if isOnlyAnObject(result, hasCopy) {
		return text, nil // an MCP client gets it as structured content with a copy, and a large one takes a fifth less time
	}
	result.StructuredContent = text
	return mcpresult.Encode(result)
}

// isOnlyAnObject reports whether a result says nothing but an object of structured content, and perhaps its text copy.
func isOnlyAnObject(result *mcp.CallToolResult, hasCopy bool) bool {
	for key := range result.Meta {
		if !strings.HasPrefix(key, "io.modelcontextprotocol/") { // those are about the exchange with that server
			return false
		}
	}
	_, isObject := result.StructuredContent.(map[string]any)
	if !isObject || result.IsError || len(result.Content) > 1 {
		return false
	}
	if !hasCopy {
		return len(result.Content) == 0
	}
	text, isText := result.Content[0].(*mcp.TextContent)
	return isText && text.Meta == nil && text.Annotations == nil
}

// encodeStructured returns the JSON of structured content that no block repeats.
func (s *session) encodeStructured(ctx context.Context, tool string, result *mcp.CallToolResult) (json.RawMessage, error) {
	value := result.StructuredContent
	if mayBeRounded(value) {
		// Servers wrap a value that is no object, and their text has it bare.
		if wrapper, _ := value.(map[string]any); len(wrapper) == 1 && wrapper["result"] != nil {
			if text := textCopy(ctx, result, wrapper["result"]); text != nil {
				return fmt.Appendf(nil, `{"result":%s}`, text), nil
			}
		}
		s.warnRounding.Do(func() {
			s.logger.WarnContext(ctx, "the SDK may have rounded a number in a result; mcpclient.Connect keeps every digit", "tool", tool)
		})
		value = markRounded(value)
	}
	// By itself, decoded JSON is written without reflection.
	text, _, err := engine.Encode(func(e *engine.Encoder) { engine.WriteAny(e, value) })
	return text, err
}

// textCopy returns the text block that is value's JSON, or nil. MCP asks servers
// to send one, and it has the digits and the order of keys that the SDK has lost.
func textCopy(ctx context.Context, result *mcp.CallToolResult, value any) json.RawMessage {
	for _, block := range result.Content {
		if text, ok := block.(*mcp.TextContent); ok && isStrictJSON(ctx, text.Text) {
			data := []byte(text.Text)
			if r := rawjson.NewReader(data); decodesTo(r, value) && r.Close() == nil {
				return data
			}
		}
	}
	return nil
}

// decodesTo reports whether the SDK would decode the next value of r to value.
func decodesTo(r *rawjson.Reader, value any) bool {
	same, count := true, 0
	switch value := value.(type) {
	case map[string]any:
		same = r.Peek() == '{'
		r.AllMembers(func(key string, _ int) {
			member, found := value[key]
			same = decodesTo(r, member) && found && same
			count++
		})
		return same && count == len(value)
	case []any:
		same = r.Peek() == '['
		r.Array(func() {
			same = same && count < len(value) && decodesTo(r, value[count])
			count++
		})
		return same && count == len(value)
	case string:
		same = r.Peek() == '"'
		return r.SharedText() == value && same
	case float64:
		number, err := strconv.ParseFloat(jsontext.View(r.Raw()), 64)
		return err == nil && number == value
	case bool:
		return string(r.Raw()) == strconv.FormatBool(value)
	}
	return string(r.Raw()) == "null" && value == nil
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
