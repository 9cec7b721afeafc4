package schema

import (
	"regexp"
	"strings"
	"sync"

	"github.com/toolgen/toolgen/internal/jsontext"
)

// Patterns that state how Go values are spelled inside strings.
const (
	DurationPattern = `^[-+]?(0|(([0-9]+(\.[0-9]*)?|\.[0-9]+)(ns|us|µs|μs|ms|s|m|h))+)$`
	IntegerPattern  = `^(0|-?[1-9][0-9]*)$`
	UnsignedPattern = `^(0|[1-9][0-9]*)$`
	NumberPattern   = `^-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][-+]?[0-9]+)?$`
)

// DotDotPattern matches a ".." path segment, percent-encoded or not. It is meant for
// {"not": {"type": "string", "pattern": DotDotPattern}}.
const DotDotPattern = `(^|[/\\]|%2[Ff]|%5[Cc])(\.|%2[Ee]){2}([/\\?#;]|%2[Ff]|%5[Cc]|$)`

// DecimalPattern states a number inside a string, with an exponent that is cheap to spell out.
const DecimalPattern = `^[-+]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][-+]?0*[0-9]{1,3})?$`

var dotDot = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(DotDotPattern) })

func hasDotDot(s string) bool {
	return (strings.Contains(s, "..") || strings.Contains(s, "%2")) && dotDot().MatchString(s)
}

// knownPatterns are worded for a reader, and matched without a regexp where that is short.
var knownPatterns = map[string]struct {
	phrase string
	match  func(string) bool
}{
	DurationPattern: {`be a duration in units of h, m, s, ms, us or ns, such as "1h30m"`, nil},
	IntegerPattern:  {`be an integer written as a string, such as "-12"`, isInteger},
	UnsignedPattern: {`be a whole number written as a string, such as "12"`, isUnsigned},
	NumberPattern:   {`be a number written as a string, such as "1.5"`, jsontext.IsNumber},
	DecimalPattern:  {`be a decimal number with an exponent of at most 999, such as "12.50"`, nil},
	QuantityPattern: {`be a quantity, such as "500m" or "64Mi"`, nil},
	DotDotPattern:   {"have a .. path segment", hasDotDot},
}

func isUnsigned(s string) bool {
	return s == "0" || s != "" && s[0] != '0' && strings.TrimLeft(s, "0123456789") == ""
}

func isInteger(s string) bool { return s != "-0" && isUnsigned(strings.TrimPrefix(s, "-")) }
