package mcpcontent

import (
	"strings"
	"sync"

	"github.com/toolgen/toolgen/internal/jsontext"
)

// Most results are one block of text and nothing else. Their JSON is a string
// in a fixed frame, so they are written and read without a tree.
const (
	loneTextStart = `{"content":[{"type":"text","text":`
	loneTextEnd   = `}]}`
)

// WriteLoneText returns the JSON of a result that has only this text.
func WriteLoneText(text string) []byte {
	forEscapes := len(text)/4 + 32
	out := make([]byte, 0, len(loneTextStart)+len(text)+forEscapes)
	out = jsontext.AppendString(append(out, loneTextStart...), text)
	return append(out, loneTextEnd...)
}

var scratch = sync.Pool{New: func() any { return new([]byte) }}

// ReadLoneText returns the text of a result as a JSON string, if the result
// is exactly what [WriteLoneText] writes. Any other is for [Parse].
func ReadLoneText(result string) (quoted string, ok bool) {
	rest, starts := strings.CutPrefix(result, loneTextStart)
	quoted, ends := strings.CutSuffix(rest, loneTextEnd)
	if !starts || !ends || !strings.HasPrefix(quoted, `"`) {
		return "", false
	}
	buf := scratch.Get().(*[]byte)
	defer scratch.Put(buf)
	text, end, canonical, err := jsontext.UnquoteCanonical(*buf, quoted, 1)
	*buf = text
	if err != nil || !canonical || end != len(quoted) {
		return "", false
	}
	return quoted, true
}
