package paging

import (
	"encoding/base64"
	"slices"
	"unicode/utf8"

	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/mcpcontent"
	"github.com/toolgen/toolgen/runtime"
)

// withTextInline returns res with a member "text" in place of the data of each file that is text.
// A model reads such a file as it reads a string, so it must count and be cut as one.
func withTextInline(res runtime.Result) runtime.Result {
	files := res.FileOffsets()
	if files == nil {
		return res
	}
	root, err := jsontree.Parse(jsontext.View(res.JSON))
	if err != nil || !inlineText(root, files) {
		return res
	}
	res.JSON = root.Append(nil) // the other files are found again by their content
	return res
}

// inlineText edits the files in v whose data starts at one of the offsets, and reports whether any was text.
func inlineText(v *jsontree.Value, offsets []int) (changed bool) {
	for _, item := range v.Items {
		changed = inlineText(item, offsets) || changed
	}
	for i, m := range v.Members {
		if _, isData := slices.BinarySearch(offsets, m.Value.Offset); !isData {
			changed = inlineText(m.Value, offsets) || changed
			continue
		}
		if !mcpcontent.IsText(v.Get("media_type").Str()) {
			continue
		}
		data, err := base64.StdEncoding.DecodeString(m.Value.Text)
		if err != nil || !utf8.Valid(data) {
			continue
		}
		key := "text"
		for v.Get(key) != nil { // a struct that embeds the file may have the key
			key = "file_" + key
		}
		v.Members[i] = jsontree.Member{Key: key, Value: jsontree.NewString(jsontext.View(data))}
		changed = true
	}
	return changed
}
