package budget

import (
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
)

// guardSize returns what the guard against .. adds to a schema, less its properties and elements.
func guardSize(frame *jsontree.Value, measure Measure) int {
	if frame.At("/not/pattern").Str() != schema.DotDotPattern {
		return 0
	}
	return sizeOfMember(frame, "not", measure)
}

// Guards returns the part of the arguments' size that their guards against .. take.
func (f *Field) Guards() (size int) {
	for _, param := range f.fields {
		size += param.guard
	}
	return size
}
