package runtime

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/toolgen/toolgen/internal/engine"
)

// A Result is what a call returned. It is the caller's to keep or change.
type Result struct {
	// JSON is the value's own JSON, or null where there is none.
	JSON []byte
	// Cached is set if the function did not run for this call.
	Cached bool
	// Fitted is set by a [Layer] that holds results to a budget, so that a provider's turn does not cut this one.
	Fitted bool

	files []fileMark // where JSON holds files; shared between copies, and never changed
	tool  *toolEntry
}

// Source returns the name of the tool that gave r, and its [Tool.RevealsCredentials].
// The name is "" where middleware made the result.
func (r Result) Source() (tool string, revealsCredentials bool) {
	if r.tool == nil {
		return "", false
	}
	return r.tool.Name, r.tool.RevealsCredentials
}

// NewResult encodes value as a hand-built tool's result, files included. It is
// for middleware that answers a call itself. The error is [ErrInvalidResult].
func NewResult(value any) (Result, error) {
	text, offsets, err := engine.Encode(func(e *engine.Encoder) { writeResult(e, value) })
	if err != nil {
		return Result{}, fmt.Errorf("%w: %w", ErrInvalidResult, err)
	}
	return Result{}.WithJSON(text, offsets), nil
}

// writeResult encodes what a [Func] returned.
func writeResult(e *engine.Encoder, value any) {
	ready, ok := value.(Result)
	if !ok {
		engine.WriteAny(e, value)
		return
	}
	engine.WriteAny(e, json.RawMessage(ready.JSON))
	ready.JSON = engine.Written(e) // it has been compacted, which may have moved the files
	for _, offset := range ready.FileOffsets() {
		engine.MarkFileAt(e, offset)
	}
}

// packed returns r as a [Store] keeps it: its JSON, which is one line, and then
// the offsets of its files on another if it has any.
func (r Result) packed() []byte {
	if len(r.files) == 0 {
		return r.JSON
	}
	offsets := make([]int, len(r.files))
	for i, m := range r.files {
		offsets[i] = m.offset
	}
	line, _ := json.Marshal(offsets) // numbers always encode
	return bytes.Join([][]byte{r.JSON, line}, []byte("\n"))
}

func unpackResult(data []byte) (Result, error) {
	text, line, hasFiles := bytes.Cut(data, []byte("\n"))
	var offsets []int
	if hasFiles {
		if err := json.Unmarshal(line, &offsets); err != nil {
			return Result{}, fmt.Errorf("the store returned a damaged result: %w", err)
		}
	}
	return Result{}.WithJSON(text, offsets), nil
}
