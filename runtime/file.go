package runtime

import (
	"encoding/base64"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/engine"
	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/jsontree"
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
// them. Each file for which take returns true is returned, and loses its data in rest.
// Only a [File] that the function returned counts, whatever else has its shape.
func (r Result) SplitFiles(take func(File) bool) (rest []byte, files []File) {
	if len(r.marks) == 0 {
		return r.JSON, nil
	}
	root, err := jsontree.Parse(jsontext.View(r.JSON))
	if err != nil {
		return r.JSON, nil
	}
	r.eachFile(root, func(object *jsontree.Value, data int) {
		if file, ok := fileOf(object, object.Members[data].Value.Text); ok && take(file) {
			files = append(files, file)
			object.Members = slices.Delete(object.Members, data, data+1)
		}
	})
	if files == nil {
		return r.JSON, nil
	}
	return root.Append(nil), files
}

// FileOffsets returns where the data of each [File] starts in r.JSON, at its opening quote.
func (r Result) FileOffsets() []int {
	if len(r.marks) == 0 {
		return nil
	}
	root, err := jsontree.Parse(jsontext.View(r.JSON))
	if err != nil {
		return nil
	}
	var offsets []int
	r.eachFile(root, func(object *jsontree.Value, data int) {
		offsets = append(offsets, object.Members[data].Value.Offset)
	})
	slices.Sort(offsets)
	return offsets
}

// WithJSON returns r with other JSON, in which the data of a [File] starts at each offset.
func (r Result) WithJSON(text []byte, fileOffsets []int) Result {
	marks := make([]engine.Mark, len(fileOffsets))
	for i, offset := range fileOffsets {
		marks[i] = engine.Mark{Kind: engine.FileMark, Offset: offset}
	}
	r.JSON, r.marks = text, marksIn(text, marks)
	return r
}

// eachFile calls found with each object under root that is a [File], and the index of its data member.
func (r Result) eachFile(root *jsontree.Value, found func(object *jsontree.Value, data int)) {
	isData := r.findMarked(engine.FileMark, "data")
	var visit func(v *jsontree.Value)
	visit = func(v *jsontree.Value) {
		if i := slices.IndexFunc(v.Members, isData); i >= 0 {
			found(v, i)
		}
		for _, item := range v.Items {
			visit(item)
		}
		for _, m := range v.Members {
			visit(m.Value)
		}
	}
	visit(root)
}

// fileOf reads the name and media type from the JSON, so that redaction and middleware have a say in them.
func fileOf(object *jsontree.Value, content string) (File, bool) {
	data, err := base64.StdEncoding.DecodeString(content)
	name, mediaType := object.Get("name").Str(), object.Get("media_type").Str()
	return File{strings.Clone(name), strings.Clone(mediaType), data}, err == nil
}
