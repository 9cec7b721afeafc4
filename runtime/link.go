package runtime

import (
	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/mcpcontent"
)

// A Link points to a resource that the caller can fetch.
type Link struct {
	// The resource's address.
	URI string `json:"uri" toolgenmark:"link"`
	// The resource's name, such as report.pdf.
	Name string `json:"name"`
	// A name to show to people.
	Title string `json:"title,omitempty"`
	// What the resource holds.
	Description string `json:"description,omitempty"`
	// The resource's media type, such as application/pdf.
	MediaType string `json:"media_type,omitempty"`
	// The resource's size in bytes.
	Size int64 `json:"size,omitempty"`
}

// A linkMark points at a link's URI in a result. If the JSON has been edited, the link is known by the URI alone.
type linkMark struct {
	offset int // of the opening quote
	uri    string
}

// isInPlace reports whether text still has the URI where it was marked.
func (m linkMark) isInPlace(text []byte) bool {
	now, _ := linkAt(text, m.offset)
	return now == m
}

// linkAt returns the mark of the string at offset, and false if none starts there.
func linkAt(text []byte, offset int) (linkMark, bool) {
	if offset < 0 || offset >= len(text) || text[offset] != '"' {
		return linkMark{}, false
	}
	uri, _, err := jsontext.Unquote(nil, jsontext.View(text), offset+1)
	return linkMark{offset, jsontext.View(uri)}, err == nil && len(uri) > 0
}

// Links returns each distinct [Link] that the function returned and r.JSON still holds, for a way out that has parts for them.
// They are read from the JSON, so that redaction and middleware have a say in them.
func (r Result) Links() []Link {
	var links []Link
	seen := map[Link]bool{}
	r.eachLink(func(object *jsontree.Value) {
		if link := Link(mcpcontent.ReadLink(object, "media_type")); !seen[link] {
			seen[link] = true
			links = append(links, link)
		}
	})
	return links
}

// eachLink calls found with each object in r's JSON that is a [Link].
func (r Result) eachLink(found func(object *jsontree.Value)) {
	if len(r.linkMarks()) == 0 {
		return
	}
	root, err := jsontree.Parse(jsontext.View(r.JSON))
	if err != nil {
		return
	}
	offsets, moved := map[int]bool{}, map[string]bool{}
	for _, m := range r.linkMarks() {
		if m.isInPlace(r.JSON) {
			offsets[m.offset] = true
		} else {
			moved[m.uri] = true
		}
	}
	eachValue(root, func(v *jsontree.Value) {
		uri := v.Get("uri")
		if uri.Is(jsontree.String) && (offsets[uri.Offset] || moved[uri.Text]) {
			found(v)
		}
	})
}

// eachValue calls visit with v, and then with each value inside it.
func eachValue(v *jsontree.Value, visit func(*jsontree.Value)) {
	visit(v)
	for _, item := range v.Items {
		eachValue(item, visit)
	}
	for _, m := range v.Members {
		eachValue(m.Value, visit)
	}
}
