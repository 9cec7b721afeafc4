// Package tokens estimates how many tokens a model's tokenizer makes of a text.
package tokens

import (
	"math"
	"unicode/utf8"
)

// Text is a string or its bytes.
type Text interface{ ~string | ~[]byte }

// Estimate returns about how many tokens text takes. It allocates nothing. A
// prefix of a text never has a larger estimate than the text.
func Estimate[T Text](text T) int {
	_, cost := scan(text, math.MaxInt64)
	return int((cost + unit - 1) / unit)
}

// Prefix returns the longest prefix of text that ends on a rune boundary and has
// an estimate of at most budget. It reads no further than that.
func Prefix[T Text](text T, budget int) T {
	end, _ := scan(text, min(int64(budget), math.MaxInt64/unit)*unit)
	return text[:end]
}

// Fits reports whether the estimate of text is at most budget. It stops reading once it knows.
func Fits[T Text](text T, budget int) bool {
	return len(Prefix(text, budget)) == len(text)
}

// Definition returns the estimate of what a model is told of a tool: its name,
// description and input schema, as the members of a JSON object.
func Definition(name, description string, inputSchema []byte) int {
	const frame = `{"name":"","description":"","inputSchema":}`
	return Estimate(frame) + Estimate(name) + Estimate(description) + Estimate(inputSchema)
}

// Costs are in hundredths of a token.
const unit = 100

// scan adds up the costs of text's runes until the next would pass limit.
func scan[T Text](text T, limit int64) (end int, cost int64) {
	for end < len(text) {
		next, size := int64(25), 1
		if text[end] >= utf8.RuneSelf {
			_, size = utf8.DecodeRuneInString(string(text[end:min(end+utf8.UTFMax, len(text))]))
			next = 75
		}
		if cost+next > limit {
			break
		}
		cost += next
		end += size
	}
	return end, cost
}
