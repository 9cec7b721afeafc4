package main

import (
	"flag"
	"fmt"
	"os"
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

func (c command) printHelp(fs *flag.FlagSet) {
	fmt.Printf("usage: %s %s\n\n%s\n", c.title(), c.args, c.summary)
	if c.name == "" {
		fmt.Println("\nOther commands, each with its own -h:")
		for _, other := range commands[1:] {
			first, _, _ := strings.Cut(other.summary, "\n")
			fmt.Printf("  %-8s%s\n", other.name, first)
		}
	}
	fmt.Println("\nFlags:")
	fs.SetOutput(os.Stdout)
	fs.PrintDefaults()
	fmt.Printf("\nExamples:\n  %s\n", strings.Join(c.examples, "\n  "))
}
