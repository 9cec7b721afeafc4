package runtime

import (
	"encoding/base64"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/runtime/codec"
)

// A File has a name, a media type and content.
type File struct {
	// The file's name, such as report.pdf.
	Name string `json:"name"`
	// The file's media type, such as application/pdf.
	MediaType string `json:"media_type"`
	// The file's content, in base64.
	Data []byte `json:"data" toolgenmark:"file"`
}

// SplitFiles takes the files out of a result, for a way out that has parts for
// them. Each file that take agrees to is returned, and loses its data in rest.
// Only a [File] that the function returned counts, whatever else has its shape.
func (r Result) SplitFiles(take func(File) bool) (rest []byte, files []File) {
	if len(r.marks) == 0 {
		return r.JSON, nil
	}
	root, err := jsontree.Parse(jsontext.View(r.JSON))
	if err != nil {
		return r.JSON, nil
	}
	isContent := r.findMarked(codec.FileMark, "data")
	var visit func(v *jsontree.Value)
	visit = func(v *jsontree.Value) {
		if i := slices.IndexFunc(v.Members, isContent); i >= 0 {
			if file, ok := fileOf(v, v.Members[i].Value.Text); ok && take(file) {
				files = append(files, file)
				v.Members = slices.Delete(v.Members, i, i+1)
			}
		}
		for _, item := range v.Items {
			visit(item)
		}
		for _, m := range v.Members {
			visit(m.Value)
		}
	}
	visit(root)
	if files == nil {
		return r.JSON, nil
	}
	return root.Append(nil), files
}

// fileOf reads the name and media type from the JSON, so that redaction and middleware have a say in them.
func fileOf(object *jsontree.Value, content string) (File, bool) {
	data, err := base64.StdEncoding.DecodeString(content)
	name, mediaType := object.Get("name").Str(), object.Get("media_type").Str()
	return File{strings.Clone(name), strings.Clone(mediaType), data}, err == nil
}
