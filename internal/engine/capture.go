package engine

import (
	"bytes"
	"errors"

	"github.com/toolgen/toolgen/internal/schema"
)

// Capture returns the whole result that write writes to e, checked by e's rules, and leaves e empty
// and ready for any value. If the result is invalid, e fails with it and Capture returns nil.
func Capture(e *Encoder, write func()) []byte {
	root := e.rule
	write()
	text, err := e.finish(root)
	if invalid, ok := errors.AsType[*ResultError](err); ok {
		e.err = invalid
		return nil
	}
	text = bytes.Clone(text)
	e.start(schema.Anything)
	return text
}
