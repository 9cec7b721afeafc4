// Package o200k counts tokens with the real tokenizer, and compares estimates with its counts.
package o200k

import (
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/tiktoken-go/tokenizer/codec"
)

var tokenizer = sync.OnceValue(codec.NewO200kBase)

// Split returns the tokens of text.
func Split(text string) []string {
	_, tokens, err := tokenizer().Encode(text)
	if err != nil {
		panic(err) // only its strict mode, or a time limit, refuses a text
	}
	return tokens
}

// Count returns the number of tokens in text.
func Count(text string) int { return len(Split(text)) }

// Errors gathers how far estimates are from the true counts, as shares of those.
type Errors struct {
	each              []float64
	estimated, actual int
}

// Add records the estimate of a text.
func (e *Errors) Add(estimate int, text string) {
	actual := Count(text)
	e.each = append(e.each, math.Abs(float64(estimate-actual))/float64(actual))
	e.estimated += estimate
	e.actual += actual
}

// Total returns the error of the sum of all estimates. It is negative if they are too low.
func (e *Errors) Total() float64 { return float64(e.estimated-e.actual) / float64(e.actual) }

// Percentile returns the size of error that p percent of the texts do not exceed.
func (e *Errors) Percentile(p int) float64 {
	slices.Sort(e.each)
	return e.each[(len(e.each)*p+99)/100-1]
}

func (e *Errors) String() string {
	return fmt.Sprintf("%4d texts, total %+5.1f%%, median %4.1f%%, 95th percentile %4.1f%%, worst %4.1f%%",
		len(e.each), 100*e.Total(), 100*e.Percentile(50), 100*e.Percentile(95), 100*e.Percentile(100))
}
