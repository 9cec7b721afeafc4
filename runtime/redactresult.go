package runtime

import (
	"context"
	"slices"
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
	text := jsontext.View(res.JSON)
	if res.hasBlocks() {
		text = res.extras.Blocks // they hold all that the JSON does
	}
	secrets := caller.run.Credentials.formsIn(text, minResultSecretBytes)
	if secrets.plain == nil {
		return nil
	}
	clean, changed, err := secrets.replaceInResult(*res, redacted)
	if err == nil && changed && engine.Check(jsontext.View(clean.JSON), t.output, engine.ResultOptions) != nil {
		clean, _, err = secrets.replaceInResult(*res, bareRedacted)
	}
	if err != nil {
		return t.entry.failure(ctx, err)
	}
	if !changed {
		return nil
	}
	*res = clean
	return t.checkResult(ctx, clean.JSON)
}

// replaceInResult replaces secrets in strings and keys. The error is for blocks that a secret was part of the syntax of.
func (s secretForms) replaceInResult(res Result, placeholder string) (_ Result, changed bool, _ error) {
	replace := func(value string) string { return s.replace(value, placeholder) }
	if res.hasBlocks() {
		blocks, _ := rewriteScalars(res.extras.Blocks, minResultSecretBytes, replace)
		if blocks == res.extras.Blocks {
			return res, false, nil
		}
		clean, err := resultOfBlocks(blocks)
		clean.Cached, clean.tool = res.Cached, res.tool
		return clean, true, err
	}

	marked := make([]int, 0, len(res.files))
	for _, m := range res.files {
		marked = append(marked, m.offset)
	}
	for _, m := range res.linkMarks() {
		marked = append(marked, m.Offset)
	}
	text, moved := rewriteScalars(jsontext.View(res.JSON), minResultSecretBytes, replace, marked...)
	if text == jsontext.View(res.JSON) {
		return res, false, nil
	}
	marks := make([]engine.Mark, len(marked))
	for i, offset := range marked {
		marks[i] = engine.Mark{Kind: engine.LinkURI, Offset: moved[offset]}
		if i < len(res.files) {
			marks[i].Kind = engine.FileData
		}
	}
	clean := markedResult([]byte(text), marks)
	clean.Cached, clean.tool = res.Cached, res.tool
	return clean, true, nil
}

// rewriteScalars returns JSON with each key, string and number of at least shortest bytes passed through rewrite.
// A number that changes becomes a string. moved says where the values at the marked offsets start now.
func rewriteScalars(text string, shortest int, rewrite func(string) string, marked ...int) (_ string, moved map[int]int) {
	moved = make(map[int]int, len(marked))
	pending := slices.Sorted(slices.Values(marked))
	var r resultReader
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
		out = jsontext.AppendString(append(out, text[copied:start]...), clean)
		copied = end
	}
	if copied == 0 {
		return text, moved
	}
	return jsontext.View(append(out, text[copied:]...)), moved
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
