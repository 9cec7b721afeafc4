package jsontext

import (
	"math"
	"math/bits"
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
		for ; i+8 <= len(s) && nonDigits(Word(s, i)) == 0; i += 8 {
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

// ScanInt reads the number at i. end is 0 unless it is short and is written as an integer that an int64 holds.
func ScanInt(s string, i int) (n int64, end int) {
	// Up to 15 digits are read as one or two words. Leaving them to ScanShort costs 14% on the workload "unique".
	if i >= 0 && i <= len(s)-16 {
		w, at := Word(s, i), i
		var upper uint64
		if nonDigits(w) == 0 {
			upper, at = eightDigits(w), i+8
			w = Word(s, at)
		}
		count := firstFlagged(nonDigits(w))
		end = at + count
		next := byte(w >> (8 * count & 63))
		if count < 8 && (end == i+1 || end > i && s[i] != '0') && next != '.' && Lower(next) != 'e' {
			return int64(upper*smallPowersOfTen[count] + eightDigits(w<<8<<((56-8*count)&63))), end
		}
	}
	short, end := ScanShort(s, i)
	n, ok := short.Int()
	if !ok {
		return 0, 0
	}
	return n, end
}

// nonDigits flags the first byte of w that is no ASCII digit, and perhaps later ones.
// One above 9 overflows the sum, and one below 0 the difference.
func nonDigits(w uint64) uint64 {
	return ((w + 0x46*lowBits) | (w - '0'*lowBits)) & highBits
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
	powersOfTen      = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}
	smallPowersOfTen = [...]uint64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7}
	powersOfFive     = func() (powers [28]uint64) {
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
