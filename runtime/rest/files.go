package rest

import (
	"encoding/json"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/runtime"
)

// filesKey is the member of a response that has the files which stand beside MCP's structured content.
const filesKey = "_files"

// bodyOf returns a result's JSON. Files that are not in it are added, unless an output schema fixes its shape.
func (h *handler) bodyOf(res runtime.Result) []byte {
	if res.Blocks() == nil {
		return res.JSON
	}
	_, beside := res.SplitFiles(func(runtime.File) bool { return false })
	if beside == nil {
		return res.JSON
	}
	tool, _ := res.Source()
	def, _ := h.reg.Declared(tool) // one that is reached through call_tool has no schema here
	root, err := jsontree.Parse(string(res.JSON))
	if def.OutputSchema != nil || err != nil || !root.Is(jsontree.Object) || root.Get(filesKey) != nil {
		return res.JSON
	}
	files, _ := json.Marshal(beside) // strings and bytes always marshal
	return root.Set(filesKey, jsontree.MustParse(string(files))).Append(nil)
}
