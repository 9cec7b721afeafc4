package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/toolgen/toolgen/gen"
)

func report(d gen.Diagnostic) {
	d.Pos.Filename = relative(d.Pos.Filename)
	fmt.Fprintln(os.Stderr, d)
}

// writeJSON writes v indented, with <, > and & as they are.
func writeJSON(w io.Writer, v any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(v)
}

// relative shortens a path, or a text that starts with one, if it is under the working directory.
func relative(path string) string {
	const separator = string(filepath.Separator)
	dir, err := os.Getwd()
	if err != nil {
		return path
	}
	if path == dir {
		return "."
	}
	return strings.TrimPrefix(path, strings.TrimSuffix(dir, separator)+separator)
}
