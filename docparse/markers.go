package docparse

import (
	"regexp"
	"strings"
)

// A Marker is a line such as "+optional" or "+kubebuilder:validation:Minimum=1".
type Marker struct {
	// Text is the line without its plus sign.
	Text string
	// Line is an index into the lines that were given.
	Line int
}

var (
	knownMarker = regexp.MustCompile(`^\+(?:(?:k8s|kubebuilder|genclient|operator-sdk):|(?:optional|required)$)`)
	anyMarker   = regexp.MustCompile(`^\+[a-z][\w.:/-]*(?:\w|\([^)]*\))(?::?=.*)?$`)
)

// isMarker leaves alone an indented line that only looks like a marker, as one of a diff may.
func isMarker(l line) bool {
	return !l.fenced && (knownMarker.MatchString(l.text) || l.atMargin() && anyMarker.MatchString(l.text))
}

// Markers returns a comment's marker lines, which [Parse] and [Prose] leave out.
func Markers(lines []string) []Marker {
	var markers []Marker
	for i, s := range lines {
		// gofmt would curl the quotes in a pattern, so these are read as typed.
		if text := strings.TrimSpace(s); isMarker(line{text: text}) {
			markers = append(markers, Marker{Text: text[1:], Line: i})
		}
	}
	return markers
}
