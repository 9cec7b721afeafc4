package docparse_test

import (
	"fmt"

	"github.com/toolgen/toolgen/docparse"
)

func ExampleParse() {
	doc := docparse.Parse([]string{
		" Search finds",
		" documents.",
		"",
		" Args:",
		"   query: What to look for.",
		"   limit (int, optional): How many.",
		" Returns: The best matches first.",
	})
	fmt.Println(doc.Description)
	for _, p := range doc.Params {
		fmt.Println(p.Name, p.Optional, p.Description)
	}
	fmt.Println(doc.Returns)
	// Output:
	// Search finds documents.
	// query false What to look for.
	// limit true How many.
	// The best matches first.
}

func ExampleParseFor() {
	lines := []string{" Remove deletes a file.", "   - path: Which one."}
	doc := docparse.ParseFor(lines, func(name string) bool { return name == "path" })
	fmt.Println(doc.Description)
	fmt.Println(doc.Params[0].Name, doc.Params[0].Description)
	// Output:
	// Remove deletes a file.
	// path Which one.
}

func ExampleStatedDefault() {
	fmt.Println(docparse.StatedDefault(`The unit. Defaults to "C".`))
	// Output: "C" true
}
