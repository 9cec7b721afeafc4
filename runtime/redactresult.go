package runtime

import (
	"context"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/internal/engine"
	"github.com/toolgen/toolgen/internal/jsontext"
)

const (
	// A shorter value turns up in data by chance, and to replace it there would spoil the result.
	minResultSecretBytes = 8
	// bareRedacted fits where brackets do not, as in a URI, and is no longer than any secret.
	bareRedacted = "redacted"
)

// redactResult takes the caller's credentials out of a result, which must still fit its schema.
func (t *compiledTool) redactResult(ctx context.Context, res *Result) error {
	caller := callerOf(ctx)
	if !caller.hasCredentials() || t.entry.RevealsCredentials {
		return nil
	}
	secrets := caller.run.Credentials.formsIn(jsontext.View(res.JSON), minResultSecretBytes)
	if secrets.plain == nil {
		return nil
	}
	clean, changed := secrets.replaceInResult(*res, redacted)
	if !changed {
		return nil
	}
	if engine.Check(jsontext.View(clean.JSON), t.output, engine.ResultOptions) != nil {
		clean, _ = secrets.replaceInResult(*res, bareRedacted)
	}
	*res = clean
	return t.checkResult(ctx, clean.JSON)
}

// replaceInResult replaces secrets in strings and keys. A number that holds one becomes a string.
func (s secretForms) replaceInResult(res Result, placeholder string) (_ Result, changed bool) {
	var r resultReader
	text, pending := jsontext.View(res.JSON), res.files
	var out []byte
	var fileOffsets []int
	copied := 0 // how much of text is in out
	for start, end := 0, 0; start < len(text); start = end {
		if len(pending) > 0 && pending[0].offset == start {
			fileOffsets = append(fileOffsets, len(out)+start-copied)
			pending = pending[1:]
		}
		var value string
		value, end = r.scalarAt(text, start)
		if len(value) < minResultSecretBytes {
			continue
		}
		clean := s.replace(value, placeholder)
		if clean == value {
			continue
		}
		if strings.HasPrefix(text[end:], ":") {
			clean = r.distinctKey(value, clean)
		}
		out = jsontext.AppendString(append(out, text[copied:start]...), clean)
		copied = end
	}
	if copied == 0 {
		return res, false
	}
	out = append(out, text[copied:]...)
	return res.WithJSON(out, fileOffsets), true
}

// A resultReader is the state of one pass over a result.
type resultReader struct {
	scratch []byte
	keys    map[string]string // what each redacted key became
	uses    map[string]int    // how many keys were redacted to each text
}

// scalarAt returns the content of the string or number at start, and where it
// ends. Anything else is passed over a byte at a time.
func (r *resultReader) scalarAt(text string, start int) (value string, end int) {
	c := text[start]
	switch {
	case c == '"':
		r.scratch, end, _ = jsontext.Unquote(r.scratch, text, start+1) // the encoder wrote it
		return jsontext.View(r.scratch), end
	case c == '-' || jsontext.IsDigit(c):
		end, _ = jsontext.NumberEnd(text, start)
		return text[start:end], max(end, start+1)
	}
	return "", start + 1
}

// distinctKey numbers keys that differed only in their secrets, since an object cannot repeat one.
func (r *resultReader) distinctKey(key, clean string) string {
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
