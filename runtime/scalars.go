package runtime

import (
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontext"
)

// rewriteScalars returns JSON with each key, string and number of at least shortest bytes passed through rewrite.
// A number that changes becomes a string. moved says where the values at the marked offsets start now.
func rewriteScalars(text string, shortest int, rewrite func(string) string, marked ...int) (_ string, moved map[int]int) {
	moved = make(map[int]int, len(marked))
	pending := slices.Sorted(slices.Values(marked))
	var r scalarReader
	var out []byte
	copied := 0 // how much of text is in out
	for start, end := 0, 0; start < len(text); start = end {
		for len(pending) > 0 && pending[0] <= start {
			moved[pending[0]] = len(out) + start - copied
			pending = pending[1:]
		}
		var value string
		value, end = r.scalarAt(text, start)
		if len(value) < shortest {
			continue
		}
		clean := rewrite(value)
		if clean == value {
			continue
		}
		if strings.HasPrefix(text[end:], ":") {
			clean = r.distinctKey(value, clean)
		}
		if out == nil {
			out = make([]byte, 0, len(text)+len(clean))
		}
		out = jsontext.AppendString(append(out, text[copied:start]...), clean)
		copied = end
	}
	if copied == 0 {
		return text, moved
	}
	return jsontext.View(append(out, text[copied:]...)), moved
}

// A scalarReader is the state of one pass over JSON.
type scalarReader struct {
	scratch []byte
	keys    map[string]string // what each redacted key became
	uses    map[string]int    // how many keys were redacted to each text
}

// scalarAt returns the content of the string or number at start, and where it
// ends. Anything else is passed over a byte at a time.
func (r *scalarReader) scalarAt(text string, start int) (value string, end int) {
	c := text[start]
	switch {
	case c == '"':
		// Without escapes, a string is its own content, and need not be copied.
		plainEnd := jsontext.PlainEnd(text, start+1)
		if jsontext.ByteAt(text, plainEnd) == '"' {
			return text[start+1 : plainEnd], plainEnd + 1
		}
		r.scratch, end, _ = jsontext.Unquote(r.scratch, text, start+1) // after a fault it still moves on
		return jsontext.View(r.scratch), end
	case c == '-' || jsontext.IsDigit(c):
		end, _ = jsontext.NumberEnd(text, start)
		return text[start:end], max(end, start+1)
	}
	return "", start + 1
}

// distinctKey numbers keys that differed only in their secrets, since an object cannot repeat one.
func (r *scalarReader) distinctKey(key, clean string) string {
	if known, ok := r.keys[key]; ok {
		return known
	}
	if r.keys == nil {
		r.keys, r.uses = map[string]string{}, map[string]int{}
	}
	r.uses[clean]++
	if n := r.uses[clean]; n > 1 {
		clean += "-" + strconv.Itoa(n)
	}
	r.keys[strings.Clone(key)] = clean
	return clean
}
