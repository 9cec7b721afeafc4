package budget

//go:generate go tool toolgen -budget 100

type Note struct {
	// The title.
	Title string `json:"title"`
	// The text of the note, which may be as long as its writer likes, may have several
	// paragraphs, lists, tables and links, and is shown to everyone who can open the
	// folder that the note is in, unless the folder's owner has hidden it from them,
	// in which case they see the title alone, with a button to ask for the rest.
	Body string `json:"body,omitempty"`
}

// Save saves a note.
//
//toolgen:tool
func Save(note Note) {} // want `warning: the definition of save takes about \d+ tokens, more than 100, .* body \(\d+\), title \(\d+\); .*\n\t//toolgen:param note only=title$`
