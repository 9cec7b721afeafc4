package runtime

import (
	"slices"

	"github.com/toolgen/toolgen/internal/engine"
	"github.com/toolgen/toolgen/internal/jsontree"
)

// markOffsets says where a result's JSON has the data of each [File] and the URI of each [Link].
// Each offset is that of an opening quote. It is the form in which marks pass from one text to another.
type markOffsets struct {
	Files []int `json:"files,omitempty"`
	Links []int `json:"links,omitempty"`
}

func offsetsOf(marks []engine.Mark) (o markOffsets) {
	for _, m := range marks {
		if m.Kind == engine.FileData {
			o.Files = append(o.Files, m.Offset)
		} else {
			o.Links = append(o.Links, m.Offset)
		}
	}
	return o
}

func (o markOffsets) addMarks(e *engine.Encoder) {
	for _, offset := range o.Files {
		engine.AddMark(e, engine.Mark{Kind: engine.FileData, Offset: offset})
	}
	for _, offset := range o.Links {
		engine.AddMark(e, engine.Mark{Kind: engine.LinkURI, Offset: offset})
	}
}

// resultOf returns a result of text, with the files and links that it has at these offsets.
func (o markOffsets) resultOf(text []byte) Result {
	var links []linkMark
	for _, offset := range o.Links {
		if link, ok := linkAt(text, offset); ok {
			links = append(links, link)
		}
	}
	return Result{JSON: text, files: markFiles(text, o.Files)}.withLinks(links)
}

// offsets returns where r's JSON has its files and links now. It parses the JSON only if an edit has moved one.
func (r Result) offsets() (o markOffsets) {
	fileMoved := slices.ContainsFunc(r.files, func(m fileMark) bool { return !m.isInPlace(r.JSON) })
	linkMoved := slices.ContainsFunc(r.linkMarks(), func(m linkMark) bool { return !m.isInPlace(r.JSON) })
	if fileMoved || linkMoved {
		o.Files = r.FileOffsets()
		r.eachLink(func(link *jsontree.Value) { o.Links = append(o.Links, link.Get("uri").Offset) })
		return o
	}
	for _, m := range r.files {
		o.Files = append(o.Files, m.offset)
	}
	for _, m := range r.linkMarks() {
		o.Links = append(o.Links, m.offset)
	}
	return o
}
