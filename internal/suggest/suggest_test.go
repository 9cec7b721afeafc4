package suggest

import (
	"strings"
	"testing"
)

func TestNearest(t *testing.T) {
	choices := []string{"name", "note", "max_results", "minLength", "maxLength", "n"}
	for word, want := range map[string]string{
		"anme": "name", "Name": "name", "names": "name", "maxResults": "max_results", "max-result": "max_results",
		"maxlenght": "maxLength", "N": "n",
		"both": "", "x": "", "": "", "colour": "", strings.Repeat("name", 100): "",
	} {
		if got, ok := Nearest(word, choices); got != want || ok != (want != "") {
			t.Errorf("Nearest(%q) = %q, %t; want %q", word, got, ok, want)
		}
	}
}

func TestHint(t *testing.T) {
	if got := Hint("cty", []string{"city"}) + Hint("cty", nil); got != `; did you mean "city"?` {
		t.Errorf("got %s", got)
	}
}
