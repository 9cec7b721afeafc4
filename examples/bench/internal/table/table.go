// Package table prints the benchmarks' figures as Markdown, and puts them in the manual.
package table

import (
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// A Table has a name, by which a page of the manual asks for it.
type Table struct {
	Name   string
	Header []string
	Rows   [][]string
	// Note stands below the table.
	Note string
}

// Add adds a row, whose last cells may be left out.
func (t *Table) Add(cells ...string) {
	t.Rows = append(t.Rows, append(cells, make([]string, len(t.Header)-len(cells))...))
}

var startsWithNumber = regexp.MustCompile(`^(\*\*)?\d|^$`)

// Markdown lines the columns up, for reading in a terminal too. Numbers go to the right.
func (t *Table) Markdown() string {
	lines := make([]string, 2+len(t.Rows))
	for column, title := range t.Header {
		width, numbers := max(3, utf8.RuneCountInString(title)), column > 0
		for _, row := range t.Rows {
			width = max(width, utf8.RuneCountInString(row[column]))
			numbers = numbers && startsWithNumber.MatchString(row[column])
		}
		format, rule := "| %-*s ", strings.Repeat("-", width)
		if numbers {
			format, rule = "| %*s ", rule[1:]+":"
		}
		for i, row := range slices.Concat([][]string{t.Header, nil}, t.Rows) {
			if row == nil {
				lines[i] += fmt.Sprintf(format, width, rule)
			} else {
				lines[i] += fmt.Sprintf(format, width, row[column])
			}
		}
	}
	text := strings.Join(lines, "|\n") + "|\n"
	if t.Note != "" {
		text += "\n" + t.Note + "\n"
	}
	return text
}

// PageUsage describes the flag that gives Publish its page.
const PageUsage = "also put each table in this Markdown `file`, between <!-- table: NAME --> and <!-- end -->"

// Publish prints the tables that have rows. If page is the path of a file, each
// also replaces what stands there between <!-- table: NAME --> and <!-- end -->.
func Publish(out io.Writer, page string, tables ...Table) error {
	tables = slices.DeleteFunc(slices.Clone(tables), func(t Table) bool { return len(t.Rows) == 0 })
	for _, t := range tables {
		fmt.Fprintf(out, "### %s\n\n%s\n", t.Name, t.Markdown())
	}
	if page == "" {
		return nil
	}
	data, err := os.ReadFile(page)
	if err != nil {
		return err
	}
	text := string(data)
	for _, t := range tables {
		start, end := "<!-- table: "+t.Name+" -->", "<!-- end -->"
		before, rest, wanted := strings.Cut(text, start)
		if !wanted {
			continue
		}
		old, after, ended := strings.Cut(rest, end)
		if !ended || strings.Contains(old, "<!-- table:") {
			return fmt.Errorf("%s: %s has no %s", page, start, end)
		}
		text = before + start + "\n\n" + t.Markdown() + "\n" + end + after
	}
	return os.WriteFile(page, []byte(text), 0o644)
}
