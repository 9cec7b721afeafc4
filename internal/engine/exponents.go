package engine

import (
	"fmt"
	"math/big"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/schema"
)

// An exponent stands for digits that a big number spells out, now or when it is
// used. One call's may add up to this many, and more for each byte that it sends.
const (
	freeDigits    = 1 << 20
	digitsPerByte = 8
)

// The methods by which math/big's types are known, also where they are embedded.
type (
	bigFloat interface{ SetPrec(uint) *big.Float }
	bigRat   interface{ Denom() *big.Int }
)

// affordable reports whether the text of a number is within the limits, and says so if it is not.
func (d *Decoder) affordable(text string) bool {
	digits := exponentDigits(text)
	if len(text) > jsontext.MaxDigits || digits > jsontext.MaxDigits {
		d.outOfRange(schema.ShowText(text))
		return false
	}
	return d.spell(digits, len(text))
}

// spell counts the digits that a number of some length stands for, and reports whether the call may have them.
func (d *Decoder) spell(digits, length int) bool {
	if d.spelt += digits - digitsPerByte*length; d.spelt > freeDigits {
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
	// Out of range, ParseInt gives the nearest value, and for what is no number 0, which its reader then refuses.
	exponent, _ := strconv.ParseInt(strings.ReplaceAll(text[at+1:], "_", ""), 10, 30)
	digits := int(max(exponent, -exponent))
	if text[at]|0x20 == 'p' {
		digits = digits * 3 / 10
	}
	return digits
}

func (d *Decoder) outOfRange(shown string) {
	d.problem(fmt.Sprintf("the number is out of range: it must fit in %d digits, got %s", jsontext.MaxDigits, shown))
}
