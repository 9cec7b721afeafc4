package runtime

import (
	"bytes"
	"encoding/base64"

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
// them. Each file that take agrees to is returned, and keeps only its name and
// media type in rest.
func (r Result) SplitFiles(take func(File) bool) (rest []byte, files []File) {
	if !bytes.Contains(r.JSON, []byte(`"media_type":`)) {
		return r.JSON, nil
	}
	root, err := jsontree.Parse(string(r.JSON))
	if err != nil {
		return r.JSON, nil
	}
	var visit func(v *jsontree.Value)
	visit = func(v *jsontree.Value) {
		if file, ok := asFile(v); ok && take(file) {
			files = append(files, file)
			v.Delete("data")
		}
		for _, item := range v.Items {
			visit(item)
		}
		for _, m := range v.Members {
			visit(m.Value)
		}
	}
	visit(root)
	return root.Append(nil), files
}

func asFile(v *jsontree.Value) (File, bool) {
	name, mediaType, text := v.Get("name"), v.Get("media_type"), v.Get("data")
	if len(v.Members) != 3 || !name.Is(jsontree.String) || !mediaType.Is(jsontree.String) || !text.Is(jsontree.String) {
		return File{}, false
	}
	data, err := base64.StdEncoding.DecodeString(text.Text)
	return File{name.Text, mediaType.Text, data}, err == nil
}
