// Package resultjson finds what stands beside the structured content of MCP's blocks, and so is not in a result's JSON.
// The ways out that do not speak MCP send it too.
package resultjson

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/mcpcontent"
	"github.com/toolgen/toolgen/runtime"
)

// Beside returns the text and the links beside a result's structured content, less any text
// that only repeats it. [runtime.Result.SplitFiles] gives the files.
func Beside(res runtime.Result) (text string, links []runtime.Link) {
	blocks := res.Blocks()
	if !bytes.Contains(blocks, []byte(mcpcontent.StructuredKey)) {
		return "", nil
	}
	content, err := mcpcontent.Parse(jsontext.View(blocks))
	if err != nil || content.Structured == nil {
		return "", nil
	}
	var texts []string
	for i, block := range content.Content {
		switch mcpcontent.TypeOf(block) {
		case mcpcontent.Text:
			if text := block.Get("text").Str(); !repeats(text, i, content.Structured) {
				texts = append(texts, text)
			}
		case mcpcontent.Link:
			links = append(links, runtime.Link(mcpcontent.LinkOf(block)))
		}
	}
	return strings.Join(texts, "\n"), links
}

// repeats reports whether the text of block i says nothing that structured does not. Servers wrap a value that is
// no object in one member, and then give the value itself as text, or a list's items as a block each.
func repeats(text string, i int, structured *jsontree.Value) bool {
	if trimmed := strings.TrimSpace(text); trimmed == "" || trimmed == "null" {
		return true
	}
	values := []*jsontree.Value{structured}
	if len(structured.Members) == 1 {
		values = append(values, structured.Members[0].Value)
	}
	if items := values[len(values)-1].Items; i < len(items) {
		values = append(values, items[i])
	}
	parsed, err := jsontree.Parse(text)
	for _, value := range values {
		if value.Is(jsontree.String) && value.Text == text || err == nil && parsed.Equal(value) {
			return true
		}
	}
	return false
}

// extras are the members that [Whole] adds.
type extras struct {
	Text  string         `json:"_text,omitempty"`
	Files []runtime.File `json:"_files,omitempty"`
	Links []runtime.Link `json:"_links,omitempty"`
}

// Whole returns a result's JSON with all that stands beside it. JSON that is
// no object, or that has one of the members to be added, is wrapped as {"result":…} first.
func Whole(res runtime.Result) []byte {
	if res.Blocks() == nil {
		return res.JSON
	}
	var x extras
	x.Text, x.Links = Beside(res)
	_, x.Files = res.SplitFiles(func(runtime.File) bool { return false })
	if x.Text == "" && x.Files == nil && x.Links == nil {
		return res.JSON
	}
	text, _ := json.Marshal(x) // strings, bytes and integers always marshal
	added := jsontree.MustParse(string(text)).Members
	body := jsontree.MustParse(string(res.JSON)) // the registry wrote it from the blocks
	isTaken := func(m jsontree.Member) bool { return body.Get(m.Key) != nil }
	if !body.Is(jsontree.Object) || slices.ContainsFunc(added, isTaken) {
		body = jsontree.NewObject().Set("result", body)
	}
	body.Members = append(body.Members, added...)
	return body.Append(nil)
}
