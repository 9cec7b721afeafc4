// Package tokens estimates how many tokens a model's tokenizer makes of a text.
//
// It has no vocabulary. Each character adds the cost of its context, such as "the
// letter h after t" or "a digit that starts a group of three". The costs are fitted
// to the o200k tokenizer by e2e/tokens/cmd/calibrate.
package tokens

import (
	"math"
	"unicode/utf8"
)

// Text is a string or its bytes.
type Text interface{ ~string | ~[]byte }

// Estimate returns about how many tokens text takes. It allocates nothing. A
// prefix of a text never has a larger estimate than the text, and no estimate is
// above the text's length in bytes.
func Estimate[T Text](text T) int {
	_, cost := scan(text, math.MaxInt64)
	return int((cost + Unit - 1) / Unit)
}

// Prefix returns the longest prefix of text that ends on a rune boundary and has
// an estimate of at most budget. It reads no further than that.
func Prefix[T Text](text T, budget int) T {
	end, _ := scan(text, min(int64(max(budget, 0)), math.MaxInt64/Unit)*Unit)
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

// Unit is the cost of one token.
const Unit = 200

// scan adds up the costs of text's characters until the next would pass limit.
func scan[T Text](text T, limit int64) (end int, cost int64) {
	var scanner Scanner
	for end < len(text) {
		r, size := rune(text[end]), 1
		if r >= utf8.RuneSelf {
			r, size = utf8.DecodeRuneInString(string(text[end:min(end+utf8.UTFMax, len(text))]))
		}
		next := int64(min(int(costs[scanner.Next(r)]), size*Unit))
		if cost+next > limit {
			break
		}
		cost += next
		end += size
	}
	return end, cost
}
