package runtime

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"unsafe"

	"github.com/toolgen/toolgen/internal/engine"
	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/jsontree"
)

// A Result is what a call returned. It is the caller's to keep or change.
type Result struct {
	// JSON is the value's own JSON, or null where there is none.
	JSON []byte
	// Cached is set if the function did not run for this call.
	Cached bool
	// Fitted is set by a [Layer] that holds results to a budget, so that a provider's turn does not cut this one.
	Fitted bool

	// These two are shared between copies, and never changed.
	files  []fileMark    // where JSON holds files
	extras *resultExtras // nil for most results
	tool   *toolEntry
}

// resultExtras is what few results have beside their JSON.
type resultExtras struct {
	Links    []linkMark
	Blocks   string // see [Blocks]
	jsonHash uint64 // of the JSON that was made from Blocks
}

// bytes estimates the memory that x holds.
func (x *resultExtras) bytes() int {
	if x == nil {
		return 0
	}
	size := int(unsafe.Sizeof(*x)) + len(x.Blocks)
	for _, m := range x.Links {
		size += int(unsafe.Sizeof(m)) + len(m.URI)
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
	*r = markedResult(r.JSON, marks)
	return nil
}

// markedResult returns a result with the files and links that marks point at.
func markedResult(text []byte, marks []engine.Mark) Result {
	var fileOffsets []int
	var links []linkMark
	for _, m := range marks {
		if m.Kind == engine.FileData {
			fileOffsets = append(fileOffsets, m.Offset)
		} else if link, ok := linkAt(text, m.Offset); ok {
			links = append(links, link)
		}
	}
	return Result{}.withLinks(links).WithJSON(text, fileOffsets)
}

// withLinks returns r with these links, and no blocks.
func (r Result) withLinks(links []linkMark) Result {
	r.extras = nil
	if len(links) > 0 {
		r.extras = &resultExtras{Links: links}
	}
	return r
}

func (r Result) linkMarks() []linkMark {
	if r.extras == nil {
		return nil
	}
	return r.extras.Links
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
		engine.WriteBlocks(e, jsontext.ReadOnly(ready.extras.Blocks))
		return
	}
	engine.WriteAny(e, json.RawMessage(ready.JSON))
	ready.JSON = engine.Written(e) // it has been compacted, which may have moved the files and links
	for _, offset := range ready.FileOffsets() {
		engine.AddMark(e, engine.Mark{Kind: engine.FileData, Offset: offset})
	}
	ready.eachLink(func(object *jsontree.Value) {
		engine.AddMark(e, engine.Mark{Kind: engine.LinkURI, Offset: object.Get("uri").Offset})
	})
}

// storedBlocks starts a stored result that is [Blocks]. No JSON starts so.
const storedBlocks = "blocks:"

// storedMarks is the second line of a stored result.
type storedMarks struct {
	Files []int
	Links []linkMark
}

// packed returns r as a [Store] keeps it: its blocks if it has any. Otherwise it
// is its JSON, which is one line, and then its marks on another if it has any.
func (r Result) packed() []byte {
	if r.hasBlocks() {
		return []byte(storedBlocks + r.extras.Blocks)
	}
	if len(r.files) == 0 && r.extras == nil {
		return r.JSON
	}
	marks := storedMarks{Links: r.linkMarks()}
	for _, m := range r.files {
		marks.Files = append(marks.Files, m.offset)
	}
	line, _ := json.Marshal(marks) // numbers and strings always encode
	return bytes.Join([][]byte{r.JSON, line}, []byte("\n"))
}

func unpackResult(data []byte) (Result, error) {
	if blocks, ok := bytes.CutPrefix(data, []byte(storedBlocks)); ok {
		res, err := resultOfBlocks(string(blocks))
		return res, damagedResult(err)
	}
	text, line, hasMarks := bytes.Cut(data, []byte("\n"))
	var marks storedMarks
	if hasMarks {
		if err := json.Unmarshal(line, &marks); err != nil {
			return Result{}, damagedResult(err)
		}
	}
	return Result{}.withLinks(marks.Links).WithJSON(text, marks.Files), nil
}

func damagedResult(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("the store returned a damaged result: %w", err)
}
