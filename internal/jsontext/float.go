package jsontext

import (
	"math"
	"math/bits"
	"strconv"
)

// A Short is a number of at most 19 digits and no exponent, as nearly all are:
// Digits / 10^Scale. Reading numbers with strconv instead costs 200% on the
// workload "floats", and 19% on the integers of "unique".
type Short struct {
	Digits   uint64
	Scale    int
	Negative bool
}

// ScanShort reads the number at i. end is 0 if there is none, or it is not short.
func ScanShort(s string, i int) (n Short, end int) {
	n.Negative = uint(i) < uint(len(s)) && s[i] == '-'
	if n.Negative {
		i++
	}
	first := i
	for ; uint(i) < uint(len(s)) && IsDigit(s[i]); i++ {
		n.Digits = n.Digits*10 + uint64(s[i]-'0')
	}
	if i == first || i-first > 1 && s[first] == '0' {
		return n, 0
	}
	digits := i - first
	if uint(i) < uint(len(s)) && s[i] == '.' {
		i++
		point := i
		if n.Digits == 0 {
			for digits = 0; i < len(s) && s[i] == '0'; i++ {
				digits-- // leading zeros do not count
			}
		}
		for ; i+8 <= len(s) && allDigits(Word(s, i)); i += 8 {
			n.Digits = n.Digits*1e8 + eightDigits(Word(s, i))
		}
		for ; uint(i) < uint(len(s)) && IsDigit(s[i]); i++ {
			n.Digits = n.Digits*10 + uint64(s[i]-'0')
		}
		n.Scale = i - point
		if n.Scale == 0 || n.Scale >= len(powersOfFive) {
			return n, 0
		}
	}
	if digits+n.Scale > 19 || uint(i) < uint(len(s)) && Lower(s[i]) == 'e' {
		return n, 0
	}
	return n, i
}

// allDigits reports whether each byte of w is an ASCII digit. One above 9 overflows the sum, and one below 0 the difference.
func allDigits(w uint64) bool {
	return ((w+0x46*lowBits)|(w-'0'*lowBits))&highBits == 0
}

// eightDigits returns the number that the digits in w make. It joins neighbours into pairs, the pairs into fours, and those into one.
func eightDigits(w uint64) uint64 {
	w &= 0x0f * lowBits
	w = (w*10 + w>>8) & 0x00ff00ff00ff00ff
	w = (w*100 + w>>16) & 0x0000ffff0000ffff
	return (w*10000 + w>>32) & 0xffffffff
}

// Int returns n if it is written as an integer that an int64 holds. -0 is not.
func (n Short) Int() (value int64, ok bool) {
	value = int64(n.Digits)
	if n.Negative {
		return -value, n.Scale == 0 && value > 0
	}
	return value, n.Scale == 0 && value >= 0
}

var (
	powersOfTen  = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}
	powersOfFive = func() (powers [28]uint64) {
		powers[0] = 1
		for i := 1; i < len(powers); i++ {
			powers[i] = 5 * powers[i-1]
		}
		return powers
	}()
)

// Float returns the float64 nearest to n.
func (n Short) Float() (f float64) {
	if n.Digits < 1<<53 && n.Scale < len(powersOfTen) {
		// Both operands are exact, so the one rounding is the right one.
		f = float64(int64(n.Digits)) / powersOfTen[n.Scale]
	} else if n.Digits != 0 {
		// 10^k is 5^k × 2^k. The quotient has more bits than a float, and its last
		// one says whether anything was left over, so it rounds as the true value does.
		up, down := bits.LeadingZeros64(n.Digits), bits.LeadingZeros64(powersOfFive[n.Scale])
		top := n.Digits << up
		quotient, rest := bits.Div64(top>>2, top<<62, powersOfFive[n.Scale]<<down)
		twos := down - up - 62 - n.Scale
		f = float64(int64(quotient|min(rest, 1))) * math.Float64frombits(uint64(1023+twos)<<52)
	}
	if n.Negative {
		return -f
	}
	return f
}

// AppendUint is strconv.AppendUint in base 10, but quicker for the small numbers that most are.
// Without it, and the shortcut in AppendString, the workload "large result" takes 12% longer.
func AppendUint(dst []byte, n uint64) []byte {
	switch {
	case n < 10:
		return append(dst, '0'+byte(n))
	case n < 100:
		return append(dst, '0'+byte(n/10), '0'+byte(n%10))
	case n < 1000:
		return append(dst, '0'+byte(n/100), '0'+byte(n/10%10), '0'+byte(n%10))
	}
	return strconv.AppendUint(dst, n, 10)
}

// AppendFloat appends the shortest text that reads back as f, which must be
// finite, in the notation that encoding/json chooses.
func AppendFloat(dst []byte, f float64, bitSize int) []byte {
	abs := math.Abs(f)
	// A shortcut for prices and counts, without which the workload "large result" takes 45% longer.
	// No two decimals of up to 15 digits are the same float64, so one that converts back to f is the shortest.
	scaled := int64(float64(abs*1e4) + 0.5)
	if bitSize == 64 && abs >= 1e-4 && abs < 1e11 && float64(scaled)/1e4 == abs {
		if f < 0 {
			dst = append(dst, '-')
		}
		dst = AppendUint(dst, uint64(scaled/1e4))
		if fraction := scaled % 1e4; fraction != 0 {
			dst = append(dst, '.')
			for ; fraction != 0; fraction = fraction % 1e3 * 10 {
				dst = append(dst, '0'+byte(fraction/1e3))
			}
		}
		return dst
	}
	if abs == 0 || bitSize == 64 && abs >= 1e-6 && abs < 1e21 || bitSize == 32 && float32(abs) >= 1e-6 && float32(abs) < 1e21 {
		return strconv.AppendFloat(dst, f, 'f', -1, bitSize)
	}
	dst = strconv.AppendFloat(dst, f, 'e', -1, bitSize)
	if n := len(dst); string(dst[n-4:n-1]) == "e-0" { // e-07 becomes e-7
		dst = append(dst[:n-2], dst[n-1])
	}
	return dst
}
