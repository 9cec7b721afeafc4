package provider

import (
	"strings"

	"github.com/toolgen/toolgen/internal/jsontext"
)

// fill appends template, with one of texts as a JSON string in place of each ?.
func fill(out []byte, template string, texts ...string) []byte {
	for _, text := range texts {
		before, after, _ := strings.Cut(template, "?")
		out = append(out, before...)
		out = jsontext.AppendString(out, text)
		template = after
	}
	return append(out, template...)
}

// comma appends the comma before the next entry of an array or object, unless that is its first.
func comma(out []byte) []byte {
	last := out[len(out)-1]
	if last == '[' || last == '{' {
		return out
	}
	return append(out, ',')
}

// appendItems appends items to an open array.
func appendItems[T ~[]byte](out []byte, items []T) []byte {
	for _, item := range items {
		out = append(comma(out), item...)
	}
	return out
}

// bufferFor returns an empty buffer that a message with the results is likely to fit.
func bufferFor(results ...toolResult) []byte {
	const envelope = 160 // the bytes around one result
	size := 0
	for _, res := range results {
		size += envelope + len(res.json)*5/4 // quoting adds escapes
	}
	return make([]byte, 0, size)
}
