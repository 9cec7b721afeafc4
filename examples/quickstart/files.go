package main

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"strings"

	"github.com/toolgen/toolgen/runtime"
)

// Folder gives a model the text files under one folder.
type Folder struct {
	Files fs.FS
}

// A Match is a line that holds the text.
type Match struct {
	Path string `json:"path"`
	Line int    `json:"line"` // Counted from 1.
	Text string `json:"text"`
}

// SearchFiles finds the lines that hold some text, in any letter case.
//
// Args:
//
//	query: What to look for.
//	maxResults: How many lines to return.
//
// Returns:
//
//	The matches, in the order of the files.
//
//toolgen:tool readOnly override=limitByPlan
//toolgen:param query minLength=1
//toolgen:param maxResults default=5 minimum=1 maximum=100
func (f Folder) SearchFiles(ctx context.Context, query string, maxResults int) ([]Match, error) {
	var matches []Match
	err := fs.WalkDir(f.Files, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		lines, err := f.lines(path)
		for i, line := range lines {
			if strings.Contains(strings.ToLower(line), strings.ToLower(query)) {
				matches = append(matches, Match{path, i + 1, line})
				if len(matches) == maxResults {
					return fs.SkipAll
				}
			}
		}
		return cmp.Or(err, ctx.Err())
	})
	return matches, err
}

// limitByPlan narrows the schema for this request. The narrower one is also what is enforced.
func limitByPlan(ctx context.Context, s *runtime.Spec) error {
	if runtime.RunFrom(ctx).Var("plan") == "free" {
		s.Param("max_results").Maximum(10).Describe("How many lines to return; at most 10 on the free plan.")
	}
	return nil
}

// ReadFile returns part of a file.
//
// :param path: The file, as search_files names it.
// :param fromLine: The first line to return. Defaults to 1.
// :param count: How many lines to return. Defaults to 200.
// :returns: The lines, joined.
//
//toolgen:tool readOnly
//toolgen:param fromLine minimum=1
//toolgen:param count minimum=1 maximum=2000
func (f Folder) ReadFile(path string, fromLine, count int) (string, error) {
	lines, err := f.lines(path)
	if err != nil {
		return "", err
	}
	if fromLine > len(lines) {
		return "", fmt.Errorf("%s has only %d lines", path, len(lines))
	}
	lines = lines[fromLine-1:]
	return strings.Join(lines[:min(count, len(lines))], "\n"), nil
}

func (f Folder) lines(path string) ([]string, error) {
	data, err := fs.ReadFile(f.Files, path)
	return strings.Split(strings.TrimSuffix(string(data), "\n"), "\n"), err
}
