package runtime

import (
	"encoding/base64"
	"hash/maphash"
	"slices"
	"strings"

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
// The files of [Blocks] with structured content are not in the JSON, so all of them are returned.
func (r Result) SplitFiles(take func(File) bool) (rest []byte, files []File) {
	if beside := r.filesBesideJSON(); beside != nil {
		return r.JSON, beside
	}
	root := r.eachFile(func(object *jsontree.Value, data int) {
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
	var offsets []int
	r.eachFile(func(object *jsontree.Value, data int) {
		offsets = append(offsets, object.Members[data].Value.Offset)
	})
	slices.Sort(offsets)
	return offsets
}

// WithJSON returns r with other JSON, in which the data of a [File] starts at each offset. It has no [Blocks].
func (r Result) WithJSON(text []byte, fileOffsets []int) Result {
	r = r.withLinks(r.linkMarks())
	r.JSON, r.files = text, markFiles(text, fileOffsets)
	return r
}

// A fileMark points at a file's data in a result. Middleware may edit the JSON
// and so move the data, which is why a mark has its length and hash too.
type fileMark struct {
	offset int // of the opening quote
	size   int // between the quotes
	hash   uint64
}

var markSeed = maphash.MakeSeed()

// markFiles returns a mark for each offset at which text has a string.
func markFiles(text []byte, offsets []int) (marks []fileMark) {
	for _, offset := range offsets {
		if offset < 0 || offset >= len(text) || text[offset] != '"' {
			continue
		}
		if end, _, expected := jsontext.ValueEnd(jsontext.View(text), offset); expected == "" {
			data := text[offset+1 : end-1]
			marks = append(marks, fileMark{offset, len(data), maphash.Bytes(markSeed, data)})
		}
	}
	return marks
}

// isInPlace reports whether text still has the data where it was marked.
func (m fileMark) isInPlace(text []byte) bool {
	start := m.offset + 1
	end := start + m.size
	return end < len(text) && text[end] == '"' && maphash.Bytes(markSeed, text[start:end]) == m.hash
}

// fileDataTest returns a test for the members of r's JSON that hold a file's data.
// One that middleware has moved is known by its key and its content.
func (r Result) fileDataTest() func(jsontree.Member) bool {
	offsets, moved := map[int]bool{}, map[uint64]bool{}
	for _, m := range r.files {
		if m.isInPlace(r.JSON) {
			offsets[m.offset] = true
		} else if m.size > 0 {
			moved[m.hash] = true
		}
	}
	return func(m jsontree.Member) bool {
		if !m.Value.Is(jsontree.String) {
			return false
		}
		return offsets[m.Value.Offset] || len(moved) > 0 && m.Key == "data" && moved[maphash.String(markSeed, m.Value.Text)]
	}
}

// eachFile parses r's JSON if it has files, and calls found with each object that is a [File] and the index of its data member.
func (r Result) eachFile(found func(object *jsontree.Value, data int)) (root *jsontree.Value) {
	if len(r.files) == 0 {
		return nil
	}
	root, err := jsontree.Parse(jsontext.View(r.JSON))
	if err != nil {
		return nil
	}
	isData := r.fileDataTest()
	eachValue(root, func(v *jsontree.Value) {
		if i := slices.IndexFunc(v.Members, isData); i >= 0 {
			found(v, i)
		}
	})
	return root
}

// fileOf reads the name and media type from the JSON, so that redaction and middleware have a say in them.
func fileOf(object *jsontree.Value, content string) (File, bool) {
	data, err := base64.StdEncoding.DecodeString(content)
	name, mediaType := object.Get("name").Str(), object.Get("media_type").Str()
	return File{strings.Clone(name), strings.Clone(mediaType), data}, err == nil
}
