package paging

import (
	"encoding/json"
	"strings"
	"testing"
)

// A result gets here once json.Valid has passed it, so a document must read all that that passes.
func TestADocumentReadsWhatEncodingJSONAccepts(t *testing.T) {
	for _, value := range []string{
		`"\ud800"`, `"\udc00\ud800x"`, "\"\xff\xfe\"", "\"\x7f\"", `"\\"`, `"\/"`, `-0.0E+0`, `1e999999999`,
		`{ "a" : 1 , "a" : [ ] }`, strings.Repeat("[", 5000) + strings.Repeat("]", 5000),
	} {
		text := "[" + value + ",null]"
		if !json.Valid([]byte(text)) {
			t.Fatalf("%.40q is not JSON", text)
		}
		d := newDocument(text, nil)
		first, _ := d.childAt(d.root, 0)
		if got := text[first.start:first.end]; got != value || d.length(d.root) != 2 {
			t.Errorf("%.40q is read as %.40q, in a list of %d", value, got, d.length(d.root))
		}
	}
}
