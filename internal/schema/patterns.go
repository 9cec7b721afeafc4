package schema

// Patterns that state how Go values are written inside strings.
const (
	DurationPattern = `^[-+]?(0|(([0-9]+(\.[0-9]*)?|\.[0-9]+)(ns|us|µs|μs|ms|s|m|h))+)$`
	IntegerPattern  = `^(0|-?[1-9][0-9]*)$`
	UnsignedPattern = `^(0|[1-9][0-9]*)$`
	NumberPattern   = `^-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][-+]?[0-9]+)?$`
)

// DotDotPattern matches a ".." path segment, percent-encoded or not. It is meant for
// {"not": {"type": "string", "pattern": DotDotPattern}}.
const DotDotPattern = `(^|[/\\]|%2[Ff]|%5[Cc])(\.|%2[Ee]){2}([/\\?#;]|%2[Ff]|%5[Cc]|$)`

// DecimalPattern states a number inside a string, with an exponent that is cheap to expand.
const DecimalPattern = `^[-+]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][-+]?0*[0-9]{1,3})?$`

// QuantityPattern states a Kubernetes quantity. Its exponent is bounded, since the library expands it.
const QuantityPattern = `^[-+]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]{1,3})?$`

// patternPhrases say in words what the patterns above ask for.
var patternPhrases = map[string]string{
	DurationPattern: `be a duration in units of h, m, s, ms, us or ns, such as "1h30m"`,
	IntegerPattern:  `be an integer written as a string, such as "-12"`,
	UnsignedPattern: `be a whole number written as a string, such as "12"`,
	NumberPattern:   `be a number written as a string, such as "1.5"`,
	DecimalPattern:  `be a decimal number with an exponent of at most 999, such as "12.50"`,
	QuantityPattern: `be a quantity, such as "500m" or "64Mi"`,
	DotDotPattern:   "have a .. path segment",
}
