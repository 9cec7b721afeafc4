// Package resultjson writes a result for a way out that has nothing but JSON to carry it.
package resultjson

import (
	"encoding/json"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/runtime"
)

const (
	// filesKey is the member that has the files which stand beside MCP's structured content.
	filesKey = "_files"
	// resultKey holds structured content that cannot take filesKey as a member of its own.
	resultKey = "result"
)

// WithFiles returns a result's JSON, with any files that are not in it.
func WithFiles(res runtime.Result) []byte {
	if res.Blocks() == nil {
		return res.JSON
	}
	_, beside := res.SplitFiles(func(runtime.File) bool { return false })
	if beside == nil {
		return res.JSON
	}
	body := jsontree.MustParse(string(res.JSON)) // the registry wrote it from the blocks
	if !body.Is(jsontree.Object) || body.Get(filesKey) != nil {
		body = jsontree.NewObject().Set(resultKey, body)
	}
	files, _ := json.Marshal(beside) // strings and bytes always marshal
	return body.Set(filesKey, jsontree.MustParse(string(files))).Append(nil)
}
