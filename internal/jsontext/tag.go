package jsontext

import (
	"strings"
	"unicode"
)

// IsTagName reports whether encoding/json takes name from a struct tag.
func IsTagName(name string) bool {
	return !strings.ContainsFunc(name, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("!#$%&()*+-./:;<=>?@[]^_{|}~ ", r)
	})
}
