package runtime

import (
	"bytes"
	"encoding/json"
	"fmt"
	"hash/maphash"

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

	marks []mark // shared between copies, and never changed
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
	text, marks, err := engine.Encode(func(e *engine.Encoder) { writeResult(e, value) })
	if err != nil {
		return Result{}, fmt.Errorf("%w: %w", ErrInvalidResult, err)
	}
	return Result{JSON: text, marks: marksIn(text, marks)}, nil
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
		engine.MarkAt(e, engine.FileMark, offset)
	}
}

// A mark points at a string in a result, such as a file's data. Middleware may edit
// the JSON and so move the string, which is why a mark has its length and hash too.
type mark struct {
	engine.Mark
	size int // between the quotes
	hash uint64
}

var markSeed = maphash.MakeSeed()

// marksIn adds the length and hash of the string that each of the encoder's marks points at.
func marksIn(text []byte, found []engine.Mark) (marks []mark) {
	for _, m := range found {
		if 0 <= m.Offset && m.Offset < len(text) && text[m.Offset] == '"' {
			content := text[m.Offset+1 : closingQuote(jsontext.View(text), m.Offset)]
			marks = append(marks, mark{m, len(content), maphash.Bytes(markSeed, content)})
		}
	}
	return marks
}

// isInPlace reports whether text still has the string where it was marked.
func (m mark) isInPlace(text []byte) bool {
	start := m.Offset + 1
	end := start + m.size
	return end < len(text) && text[end] == '"' && maphash.Bytes(markSeed, text[start:end]) == m.hash
}

// findMarked returns a test for the members of r's JSON that have a mark of this
// kind. One that middleware has moved is known by its key and its content.
func (r Result) findMarked(kind engine.MarkKind, key string) func(jsontree.Member) bool {
	offsets, moved := map[int]bool{}, map[uint64]bool{}
	for _, m := range r.marks {
		switch {
		case m.Kind != kind:
		case m.isInPlace(r.JSON):
			offsets[m.Offset] = true
		case m.size > 0:
			moved[m.hash] = true
		}
	}
	return func(m jsontree.Member) bool {
		if !m.Value.Is(jsontree.String) {
			return false
		}
		return offsets[m.Value.Offset] || len(moved) > 0 && m.Key == key && moved[maphash.String(markSeed, m.Value.Text)]
	}
}

// closingQuote returns where the JSON string that opens at start closes.
func closingQuote(text string, start int) int {
	for i := start + 1; i < len(text); i++ {
		i = jsontext.PlainEnd(text, i)
		if i == len(text) || text[i] == '"' {
			return i
		}
		if text[i] == '\\' {
			i++
		}
	}
	return len(text)
}

// packed returns r as a [Store] keeps it: its JSON, which is one line, and then
// its marks on another if it has any.
func (r Result) packed() []byte {
	if len(r.marks) == 0 {
		return r.JSON
	}
	marks, _ := json.Marshal(r.marks) // strings and numbers always encode
	return bytes.Join([][]byte{r.JSON, marks}, []byte("\n"))
}

func unpackResult(data []byte) (Result, error) {
	text, line, hasMarks := bytes.Cut(data, []byte("\n"))
	var marks []engine.Mark
	if hasMarks {
		if err := json.Unmarshal(line, &marks); err != nil {
			return Result{}, fmt.Errorf("the store returned a damaged result: %w", err)
		}
	}
	return Result{JSON: text, marks: marksIn(text, marks)}, nil
}
