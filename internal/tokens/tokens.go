// Package tokens estimates how many tokens a model's tokenizer makes of a text.
//
// It has no vocabulary. Each character adds the cost of its context, such as "the
// letter h after t" or "a digit that starts a group of three". The costs are fitted
// to the o200k tokenizer by e2e/tokens/cmd/calibrate.
package tokens

import (
	"encoding/json"
	"math"
	"strings"
	"unicode/utf8"
)

// Text is a string or its bytes.
type Text interface{ ~string | ~[]byte }

// Estimate returns about how many tokens text takes. It allocates nothing. A
// prefix of a text never has a larger estimate than the text, and no estimate is
// above the text's length in bytes.
func Estimate[T Text](text T) int {
	var c counter
	scan(&c, text, math.MaxInt64)
	return c.tokens()
}

// Prefix returns the longest prefix of text that ends on a rune boundary and has
// an estimate of at most budget. It reads no further than that.
func Prefix[T Text](text T, budget int) T {
	var c counter
	return text[:scan(&c, text, costOf(budget))]
}

// Within returns the estimate of text, if that is at most budget. It stops reading once it is not.
func Within[T Text](text T, budget int) (estimate int, ok bool) {
	var c counter
	if scan(&c, text, costOf(budget)) < len(text) {
		return 0, false
	}
	return c.tokens(), true
}

// Fits reports whether the estimate of text is at most budget. It stops reading once it knows.
func Fits[T Text](text T, budget int) bool {
	// No byte costs more than a token, so a short text need not be read.
	return len(text) <= budget || len(Prefix(text, budget)) == len(text)
}

// Definition returns the estimate of what a model is told of a tool: its name,
// description and input schema, as the members of a JSON object, and its examples.
func Definition(name, description string, inputSchema []byte, examples ...json.RawMessage) int {
	var c counter
	c.addAll(`{"name":"`)
	c.addAll(name)
	c.addAll(`","description":"`)
	for _, r := range description {
		// JSON writes these with a backslash, which takes more tokens.
		if i := strings.IndexRune("\n\r\t\"\\", r); i >= 0 {
			c.add('\\', 1)
			r = rune(`nrt"\`[i])
		}
		c.add(r, utf8.RuneLen(r))
	}
	c.addAll(`","inputSchema":`)
	scan(&c, inputSchema, math.MaxInt64)
	c.addAll(`}`)
	total := c.tokens()
	for _, example := range examples {
		total += Estimate(example)
	}
	return total
}

// Unit is the cost of one token.
const Unit = 200

func costOf(budget int) int64 { return min(int64(max(budget, 0)), math.MaxInt64/Unit) * Unit }

// A counter adds up the costs of a text's characters.
type counter struct {
	scanner Scanner
	cost    int64
}

// add counts a character that takes size bytes.
func (c *counter) add(r rune, size int) {
	c.cost += int64(min(int(costs[c.scanner.Next(r)]), size*Unit))
}

func (c *counter) addAll(text string) { scan(c, text, math.MaxInt64) }

func (c *counter) tokens() int { return int((c.cost + Unit - 1) / Unit) }

// scan counts the characters of text until the cost passes limit, and returns where the last one within it ends.
func scan[T Text](c *counter, text T, limit int64) (end int) {
	for end < len(text) {
		r, size := rune(text[end]), 1
		if r >= utf8.RuneSelf {
			r, size = utf8.DecodeRuneInString(string(text[end:min(end+utf8.UTFMax, len(text))]))
		}
		c.add(r, size)
		if c.cost > limit {
			break
		}
		end += size
	}
	return end
}
