package summary

import (
	"regexp"
	"sync"
)

// A pattern is compiled on its first use. Together they take a millisecond, and most runs need none.
type pattern func() *regexp.Regexp

func newPattern(expr string) pattern {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

func (p pattern) matches(text string) bool { return p().MatchString(text) }
