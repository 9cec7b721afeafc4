package engine

// The key and values of the struct tag that marks a field as the content of a runtime.File, or the URI of a runtime.Link.
const (
	MarkTag  = "toolgenmark"
	FileMark = "file"
	LinkMark = "link"
)

// A Mark points at a part of a result that a way out may treat specially.
type Mark struct {
	Kind   MarkKind
	Offset int // of the value, in the result's text
}

// A MarkKind says what a [Mark] points at.
type MarkKind uint8

// The kinds of mark.
const (
	FileData MarkKind = iota
	LinkURI
	// ContentBlocks is for a whole result that is MCP's CallToolResult.
	ContentBlocks
)

// MarkFile says that the value written next is a file's content, which a way out may send as a part of its own.
func (e *Encoder) MarkFile() { AddMark(e, Mark{FileData, e.Len()}) }

// MarkLink says that the value written next is a link's URI.
func (e *Encoder) MarkLink() { AddMark(e, Mark{LinkURI, e.Len()}) }

// AddMark marks a value that has been written, or is written next.
func AddMark(e *Encoder, m Mark) { e.marks = append(e.marks, m) }

// WriteBlocks writes MCP's CallToolResult as the whole result. It is not checked here, since whoever reads the mark parses it.
func WriteBlocks(e *Encoder, text []byte) {
	AddMark(e, Mark{ContentBlocks, e.Len()})
	e.buf = append(e.buf, text...)
}

// Marks returns the marks of the latest result. They are valid until the session's next use.
func (s *Session) Marks() []Mark { return s.e.marks }
