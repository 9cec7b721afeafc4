package mcpcontent

import (
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontree"
)

// LinkFields are those of runtime.Link, to which they convert.
type LinkFields struct {
	URI, Name, Title, Description, MediaType string
	Size                                     int64
}

// LinkOf reads a block of the type [Link].
func LinkOf(block *jsontree.Value) LinkFields { return ReadLink(block, "mimeType") }

// ReadLink reads a link whose media type is under mediaTypeKey. A member of the wrong type is left out.
func ReadLink(object *jsontree.Value, mediaTypeKey string) LinkFields {
	text := func(key string) string { return strings.Clone(object.Get(key).Str()) }
	var size int64
	if number := object.Get("size"); number.Is(jsontree.Number) {
		size, _ = strconv.ParseInt(number.Text, 10, 64) // a fraction is no size
	}
	return LinkFields{
		URI: text("uri"), Name: text("name"), Title: text("title"), Description: text("description"),
		MediaType: text(mediaTypeKey), Size: size,
	}
}
