package engine

// MarkTag is the key of the struct tag that marks a field's value wherever it is
// written. The tag's value is a [MarkKind].
const MarkTag = "toolgenmark"

// A MarkKind says what the object around a marked value is.
type MarkKind string

// FileMark is on the content of a runtime.File.
const FileMark MarkKind = "file"

// A Mark points at a value in a result, which a way out may send as a part of its own.
type Mark struct {
	Kind   MarkKind `json:"kind"`
	Offset int      `json:"offset"` // of the value's first byte
}

// Mark marks the member's value that is written next.
func (e *Encoder) Mark(kind MarkKind) { e.marks = append(e.marks, Mark{kind, len(e.buf)}) }

// MarkAt marks the value at offset in what has been written.
func MarkAt(e *Encoder, kind MarkKind, offset int) { e.marks = append(e.marks, Mark{kind, offset}) }

// Written returns what e has written so far. It is valid until the next write.
func Written(e *Encoder) []byte { return e.buf }

// Marks returns the marks of the latest result, in order. They are the caller's own.
func (s *Session) Marks() []Mark {
	marks := s.e.marks
	s.e.marks = nil
	return marks
}
