package runtime

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/toolgen/toolgen/internal/jsontext"
)

// A packed result is its JSON alone, unless it starts with one of these, as no JSON does.
// A change to this format needs another storeFormat.
const (
	packedBlocks = "blocks:" // and then the [Blocks]
	packedMarks  = "marks:"  // and then a line with the markOffsets, and the JSON
)

// pack returns r's content as text, for a [Store] and for the JSON of an [Outcome].
// It holds nothing that an edit has taken out of r.JSON.
func (r Result) pack() []byte {
	if r.hasBlocks() {
		return slices.Concat([]byte(packedBlocks), jsontext.ReadOnly(r.extras.blocks))
	}
	offsets := r.offsets()
	if offsets.Files == nil && offsets.Links == nil {
		return r.JSON
	}
	line, _ := json.Marshal(offsets) // numbers always encode
	return slices.Concat([]byte(packedMarks), line, []byte("\n"), r.JSON)
}

func unpackResult(data []byte) (res Result, err error) {
	if blocks, ok := bytes.CutPrefix(data, []byte(packedBlocks)); ok {
		res, err = resultOfBlocks(string(blocks))
	} else if marked, ok := bytes.CutPrefix(data, []byte(packedMarks)); ok {
		line, text, _ := bytes.Cut(marked, []byte("\n"))
		var offsets markOffsets
		err = json.Unmarshal(line, &offsets)
		res = offsets.resultOf(text)
	} else {
		res.JSON = data
	}
	if err != nil {
		return Result{}, fmt.Errorf("a stored result is damaged: %w", err)
	}
	return res, nil
}
