package engine

import (
	"fmt"
	"math/big"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/schema"
)

// An exponent is a short way to ask for many digits, which a big number must store. Those that
// one call's exponents stand for may add up to freeDigits, and digitsPerByte more for each byte of the numbers.
const (
	freeDigits    = 1 << 20
	digitsPerByte = 8
)

// The methods by which math/big's types are known, also where they are embedded.
type (
	bigFloat interface{ SetPrec(uint) *big.Float }
	bigRat   interface{ Denom() *big.Int }
)

// withinDigitLimits reports whether the text of a number is within the limits, and records a problem if it is not.
func (d *Decoder) withinDigitLimits(text string) bool {
	digits := exponentDigits(text)
	if len(text) > jsontext.MaxDigits || digits > jsontext.MaxDigits {
		d.outOfRange(schema.ShowText(text))
		return false
	}
	return d.countDigits(digits, len(text))
}

// countDigits counts the digits that a number of some length stands for, and reports whether the call is still within its limit.
func (d *Decoder) countDigits(digits, length int) bool {
	d.impliedDigits += digits - digitsPerByte*length
	if d.impliedDigits > freeDigits {
		d.fatal(fmt.Sprintf("the exponents of the numbers up to here stand for more than %d digits", freeDigits))
		return false
	}
	return true
}

// exponentDigits returns how many decimal digits the exponent of a number, as math/big reads it, stands for.
func exponentDigits(text string) int {
	markers := "eEpP"
	if strings.ContainsAny(text, "xX") {
		markers = "pP" // e is a digit
	}
	at := strings.LastIndexAny(text, markers)
	if at < 0 {
		return 0
	}
	// Out of range, ParseInt gives the nearest value. For no number it gives 0, and math/big then refuses the text.
	exponent, _ := strconv.ParseInt(strings.ReplaceAll(text[at+1:], "_", ""), 10, 30)
	digits := int(max(exponent, -exponent))
	if jsontext.Lower(text[at]) == 'p' { // a power of two
		digits = digits * 3 / 10
	}
	return digits
}

func (d *Decoder) outOfRange(shown string) {
	d.problem(fmt.Sprintf("the number is out of range: it must fit in %d digits, got %s", jsontext.MaxDigits, shown))
}
