package jsontree

import (
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// FileText returns the text of a file as an editor saved it: a byte order mark
// is dropped, and UTF-16 that has one is converted.
func FileText(data []byte) (string, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return string(text), err
}
