package runtime

import (
	"encoding/json"
	"errors"
	"fmt"
	"unsafe"

	"github.com/toolgen/toolgen/internal/engine"
	"github.com/toolgen/toolgen/internal/jsontext"
)

// A Result is what a call returned. It is the caller's to keep or change.
type Result struct {
	// JSON is the value's own JSON, or null where there is none.
	JSON []byte
	// Cached is set if the function did not run for this call.
	Cached bool
	// Fitted is set by a [Layer] that holds results to a budget, so that a provider's turn does not cut this one.
	Fitted bool

	// files and extras are shared between copies, and never changed.
	files  []fileMark    // where JSON holds files
	extras *resultExtras // nil for most results
	tool   *toolEntry
}

// resultExtras is what few results have beside their JSON.
type resultExtras struct {
	links    []linkMark
	blocks   string // see [Blocks]
	jsonHash uint64 // of the JSON that was made from blocks
}

// bytes estimates the memory that x holds.
func (x *resultExtras) bytes() int {
	if x == nil {
		return 0
	}
	size := int(unsafe.Sizeof(*x)) + len(x.blocks)
	for _, m := range x.links {
		size += int(unsafe.Sizeof(m)) + len(m.uri)
	}
	return size
}

// Source returns the name of the tool that gave r, and its [Tool.RevealsCredentials].
// The name is "" where middleware made the result.
func (r Result) Source() (tool string, revealsCredentials bool) {
	if r.tool == nil {
		return "", false
	}
	return r.tool.Name, r.tool.RevealsCredentials
}

// NewResult encodes value as a hand-built tool's result, files included. It is for middleware that
// answers a call itself. The error is [ErrInvalidResult], or a [*ToolError] for [Blocks] with isError set.
func NewResult(value any) (Result, error) {
	text, marks, err := engine.Encode(func(e *engine.Encoder) { writeResult(e, value) })
	res := Result{JSON: text}
	if err == nil {
		err = res.applyMarks(marks)
	}
	if failure, ok := errors.AsType[*blocksError](err); ok {
		return Result{}, &ToolError{Err: failure}
	}
	if err != nil {
		return Result{}, fmt.Errorf("%w: %w", ErrInvalidResult, err)
	}
	return res, nil
}

// applyMarks makes r what the encoder's marks say that its JSON is. The error is that of [resultOfBlocks].
func (r *Result) applyMarks(marks []engine.Mark) (err error) {
	if len(marks) > 0 && marks[0].Kind == engine.ContentBlocks {
		*r, err = resultOfBlocks(string(r.JSON))
		return err
	}
	*r = offsetsOf(marks).resultOf(r.JSON)
	return nil
}

// withContentOf returns r with the JSON, files, links and blocks of other.
func (r Result) withContentOf(other Result) Result {
	r.JSON, r.files, r.extras = other.JSON, other.files, other.extras
	return r
}

// withLinks returns r with these links, and no blocks.
func (r Result) withLinks(links []linkMark) Result {
	r.extras = nil
	if len(links) > 0 {
		r.extras = &resultExtras{links: links}
	}
	return r
}

func (r Result) linkMarks() []linkMark {
	if r.extras == nil {
		return nil
	}
	return r.extras.links
}

// writeResult encodes what a [Func] returned.
func writeResult(e *engine.Encoder, value any) {
	switch value := value.(type) {
	case Result:
		writeReadyResult(e, value)
		return
	case Blocks:
		engine.WriteBlocks(e, value)
		return
	}
	if result, ok := asSDKResult(value); ok {
		engine.AddMark(e, engine.Mark{Kind: engine.ContentBlocks})
		engine.WriteJSON(e, result)
		return
	}
	engine.WriteAny(e, value)
}

func writeReadyResult(e *engine.Encoder, ready Result) {
	if ready.hasBlocks() {
		engine.WriteBlocks(e, jsontext.ReadOnly(ready.extras.blocks))
		return
	}
	engine.WriteAny(e, json.RawMessage(ready.JSON))
	ready.JSON = engine.Written(e) // it has been compacted, which may have moved the files and links
	ready.offsets().addMarks(e)
}
