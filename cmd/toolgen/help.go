package main

import (
	"flag"
	"fmt"
	"io"
	"strings"

	"github.com/toolgen/toolgen/internal/suggest"
)

func (c command) title() string { return strings.TrimSpace("toolgen " + c.name) }

// nearestCommand returns a hint, if a word that was taken for a package is nearly a command.
func nearestCommand(word string) string {
	var names []string
	for _, c := range commands[1:] {
		names = append(names, c.name)
	}
	return suggest.Hint(word, names)
}

func (c command) help(w io.Writer, fs *flag.FlagSet) {
	var text strings.Builder
	fmt.Fprintf(&text, "usage: %s %s\n\n%s\n", c.title(), c.args, c.summary)
	if c.name == "" {
		text.WriteString("\nOther commands, each with its own -h:\n")
		for _, other := range commands[1:] {
			first, _, _ := strings.Cut(other.summary, "\n")
			fmt.Fprintf(&text, "  %-8s%s\n", other.name, first)
		}
	}
	text.WriteString("\nFlags:\n")
	fs.SetOutput(&text)
	fs.PrintDefaults()
	fmt.Fprintf(&text, "\nExamples:\n  %s\n", strings.Join(c.examples, "\n  "))
	_, _ = io.WriteString(w, text.String())
}
