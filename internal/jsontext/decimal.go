package jsontext

import (
	"cmp"
	"math"
	"math/big"
	"math/bits"
	"strconv"
	"strings"
)

// MaxDigits bounds the significant digits and the exponent of a number, so
// that exact arithmetic on it stays cheap.
const MaxDigits = 4096

// A Decimal is the exact value of a JSON number: 0.digits × 10^point. It is a
// view of the number's text.
type Decimal struct {
	// The digits before and after the written point, less the zeros at either end.
	head, tail string
	point      int
	negative   bool
}

// ParseDecimal reads text, which must be a JSON number.
func ParseDecimal(text string) Decimal {
	var d Decimal
	text, d.negative = strings.CutPrefix(text, "-")
	end, _ := digitsEnd(text, 0)
	d.head, text = strings.TrimLeft(text[:end], "0"), text[end:]
	if text != "" && text[0] == '.' {
		end, _ = digitsEnd(text, 1)
		d.tail, text = strings.TrimRight(text[1:end], "0"), text[end:]
	}
	d.point = len(d.head)
	if d.head == "" {
		digits := strings.TrimLeft(d.tail, "0")
		d.point, d.tail = len(digits)-len(d.tail), digits
	}
	if d.tail == "" {
		d.head = strings.TrimRight(d.head, "0")
	}
	if text != "" && d.digits() > 0 {
		// Out of range, ParseInt gives the nearest value: far past MaxDigits.
		exp, _ := strconv.ParseInt(text[1:], 10, 30)
		d.point += int(exp)
	}
	return d
}

func (d Decimal) digits() int { return len(d.head) + len(d.tail) }

func (d Decimal) digit(i int) uint64 {
	if i < len(d.head) {
		return uint64(d.head[i] - '0')
	}
	i -= len(d.head)
	if i < len(d.tail) {
		return uint64(d.tail[i] - '0')
	}
	return 0
}

// InLimits reports whether d is within MaxDigits.
func (d Decimal) InLimits() bool {
	return d.digits() <= MaxDigits && -MaxDigits <= d.point && d.point <= MaxDigits
}

// Sign returns -1, 0 or 1.
func (d Decimal) Sign() int {
	switch {
	case d.digits() == 0:
		return 0
	case d.negative:
		return -1
	}
	return 1
}

// IsInteger reports whether d has no fraction, as 5.0 and 1e2 have none.
func (d Decimal) IsInteger() bool { return d.digits() <= d.point }

// Cmp compares d with other.
func (d Decimal) Cmp(other Decimal) int {
	sign := d.Sign()
	if sign != other.Sign() || sign == 0 {
		return cmp.Compare(sign, other.Sign())
	}
	order := cmp.Compare(d.point, other.point)
	for i := 0; order == 0 && i < max(d.digits(), other.digits()); i++ {
		order = cmp.Compare(d.digit(i), other.digit(i))
	}
	return sign * order
}

// Magnitude returns the integer part of |d|, if it fits 64 bits.
func (d Decimal) Magnitude() (n uint64, ok bool) {
	for i := range d.point {
		high, low := bits.Mul64(n, 10)
		var carry uint64
		n, carry = bits.Add64(low, d.digit(i), 0)
		if high != 0 || carry != 0 {
			return math.MaxUint64, false
		}
	}
	return n, true
}

// Rat returns d as a fraction. d must be in limits.
func (d Decimal) Rat() *big.Rat {
	r, _ := new(big.Rat).SetString(string(d.Append(nil)))
	return r
}

// IsMultipleOf reports whether d / step is an integer. step is positive.
func (d Decimal) IsMultipleOf(step Decimal) bool {
	if d.Sign() == 0 {
		return true
	}
	// d / step is d's digits, followed by this many zeros, divided by step's digits.
	zeros := (d.point - d.digits()) - (step.point - step.digits())
	if zeros < 0 {
		return false
	}
	if step.digits() > 18 {
		return new(big.Rat).Quo(d.Rat(), step.Rat()).IsInt()
	}
	step.point = step.digits()
	divisor, _ := step.Magnitude()
	var rest uint64
	// More zeros than the divisor has factors of 2 or 5 change nothing.
	for i := range d.digits() + min(zeros, 64) {
		rest = (rest*10 + d.digit(i)) % divisor
	}
	return rest == 0
}

// Append appends the canonical form, which all numbers equal to d share. An
// integer of up to 21 digits has no exponent.
func (d Decimal) Append(dst []byte) []byte {
	if d.Sign() == 0 {
		return append(dst, '0')
	}
	if d.negative {
		dst = append(dst, '-')
	}
	point, exp := d.point, 0
	if point > max(21, d.digits()) || point < -5 {
		point, exp = 1, point-1
	}
	if point <= 0 {
		dst = append(dst, "0.00000"[:2-point]...)
	}
	for i := range max(d.digits(), point) {
		if i == point && i > 0 {
			dst = append(dst, '.')
		}
		dst = append(dst, '0'+byte(d.digit(i)))
	}
	if exp != 0 {
		dst = strconv.AppendInt(append(dst, 'e'), int64(exp), 10)
	}
	return dst
}
