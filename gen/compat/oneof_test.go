package compat_test

import (
	"strings"
	"testing"

	"github.com/toolgen/toolgen/gen/compat"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
)

// message returns an object with a property for each letter of keys, and a oneof for each group of letters.
func message(keys string, groups ...string) string {
	var properties []string
	for key := range strings.SplitSeq(keys, "") {
		properties = append(properties, `"`+key+`":`+integer)
	}
	object, _ := jsontree.Parse(closed(strings.Join(properties, ",")))
	for _, group := range groups {
		schema.AtMostOne(object, strings.Split(group, ""))
	}
	return object.String()
}

func TestOneofs(t *testing.T) {
	check(t, map[string]schemaCase{
		"a new field joins": {message("abc", "abc"), message("abcd", "abcd"), []string{"parameter d is new"}},
		"an old field joins": {
			message("abc", "ab"), message("abc", "abc"),
			[]string{`!the input is narrower: see the rule that "a" and "c" exclude each other`},
		},
		"it is dissolved": {
			message("ab", "ab"), message("ab"),
			[]string{`the input is wider: see the rule that "a" and "b" exclude each other`},
		},
	}, func(input string) compat.Tool { return tool(input, "") })
}
