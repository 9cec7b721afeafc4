package engine

// The key and value of the struct tag that marks a field as the content of a runtime.File.
const (
	MarkTag  = "toolgenmark"
	FileMark = "file"
)

// MarkFile says that the value written next is a file's content, which a way out may send as a part of its own.
func (e *Encoder) MarkFile() { MarkFileAt(e, len(e.buf)) }

// MarkFileAt is [Encoder.MarkFile] for the value at offset in what has been written.
func MarkFileAt(e *Encoder, offset int) { e.fileOffsets = append(e.fileOffsets, offset) }

// Written returns what e has written so far. It is valid until the next write.
func Written(e *Encoder) []byte { return e.buf }

// FileOffsets returns where each file's content starts in the latest result. They are valid until the session's next use.
func (s *Session) FileOffsets() []int { return s.e.fileOffsets }
