package codec

import (
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"unsafe"

	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/schema"
)

// Integer is any integer type.
type Integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr
}

// Floating is any floating-point type.
type Floating interface{ ~float32 | ~float64 }

// short looks at a number of at most 18 digits and no exponent, the kind that
// nearly all are. Its value is digits / 10^scale. end is 0 for anything else.
func (d *Decoder) short() (digits int64, scale, end int) {
	src, i := d.src, d.pos
	negative := uint(i) < uint(len(src)) && src[i] == '-'
	if negative {
		i++
	}
	first := i
	for ; uint(i) < uint(len(src)) && src[i]-'0' <= 9; i++ {
		digits = digits*10 + int64(src[i]-'0')
	}
	whole := i - first
	if whole == 0 || whole > 1 && src[first] == '0' {
		return 0, 0, 0
	}
	if uint(i) < uint(len(src)) && src[i] == '.' {
		point := i
		for i++; uint(i) < uint(len(src)) && src[i]-'0' <= 9; i++ {
			digits = digits*10 + int64(src[i]-'0')
		}
		if scale = i - point - 1; scale == 0 {
			return 0, 0, 0
		}
	}
	if whole+scale > 18 || uint(i) < uint(len(src)) && src[i]|0x20 == 'e' || negative && digits == 0 {
		return 0, 0, 0
	}
	if negative {
		digits = -digits
	}
	return digits, scale, i
}

// Int reads an integer of any size.
func Int[T Integer](d *Decoder, v *T) {
	if n, scale, end := d.short(); end != 0 && scale == 0 && d.rule.Ints.Has(n) && int64(T(n)) == n && (T(n) < 0) == (n < 0) {
		*v, d.pos = T(n), end
	} else if literal, _, ok := d.number(schema.Integer); ok {
		*v, _ = toInteger[T](d, literal)
	}
}

// toInteger converts a JSON number, or reports that T cannot hold it.
func toInteger[T Integer](d *Decoder, literal string) (T, bool) {
	var least T
	greatest := ^least
	if greatest < 0 {
		least = greatest << (8*unsafe.Sizeof(least) - 1)
		greatest = ^least
	}
	n := jsontext.ParseDecimal(literal)
	switch size, fits := n.Magnitude(); {
	case !fits || !n.IsInteger():
	case n.Sign() >= 0 && size <= uint64(greatest):
		return T(size), true
	case n.Sign() < 0 && least < 0 && size <= uint64(greatest)+1:
		return T(-size), true
	}
	d.problem(fmt.Sprintf("must be an integer from %d to %d, got %s", int64(least), uint64(greatest), schema.ShowLiteral(literal)))
	return 0, false
}

var powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18}

// Float reads a floating-point number.
func Float[T Floating](d *Decoder, v *T) { *v = T(d.float(int(8 * unsafe.Sizeof(*v)))) }

// sureFloat looks at a number that is sure to pass the rule. end is 0 for anything else.
func (d *Decoder) sureFloat() (f float64, end int) {
	digits, scale, end := d.short()
	if end != 0 && digits < 1<<53 && digits > -1<<53 {
		// Both operands are exact, so the one rounding gives the nearest float.
		f = float64(digits) / powersOfTen[scale]
		if d.rule.Floats.Has(f) || scale == 0 && d.rule.Ints.Has(digits) {
			return f, end
		}
		return 0, 0
	}
	if end, ok := jsontext.NumberEnd(d.src, d.pos); ok && end-d.pos < 64 {
		if f, err := strconv.ParseFloat(d.src[d.pos:end], 64); err == nil && f != 0 && d.rule.Floats.Has(f) {
			return f, end
		}
	}
	return 0, 0
}

func (d *Decoder) float(bitSize int) float64 {
	if bitSize == 64 {
		if f, end := d.sureFloat(); end != 0 {
			d.pos = end
			return f
		}
	}
	r, start, quoted := d.rule, d.pos, d.quoted()
	literal, n, ok := d.number(schema.Number)
	if !ok {
		return 0
	}
	f, err := strconv.ParseFloat(literal, bitSize)
	switch {
	case err != nil:
		greatest := math.MaxFloat64
		if bitSize == 32 {
			greatest = math.MaxFloat32
		}
		d.problem(fmt.Sprintf("must be a number from -%.7g to %.7g, got %s", greatest, greatest, schema.ShowLiteral(literal)))
	case quoted && jsontext.ParseDecimal(strconv.FormatFloat(f, 'e', -1, bitSize)).Cmp(n) != 0:
		d.wrongType(r, r.Types, d.src[start:d.pos]) // the repair would lose digits
	default:
		d.problem(r.CheckRounded(f, bitSize))
	}
	return f
}

// Number reads a number with all its digits.
func Number(d *Decoder, v *json.Number) {
	if literal, _, ok := d.number(schema.Number); ok {
		*v = json.Number(d.keep(literal))
	}
}

// BigInt reads an integer with all its digits.
func BigInt(d *Decoder, v *big.Int) {
	if _, n, ok := d.number(schema.Integer); ok {
		v.Set(n.Rat().Num())
	}
}

// Quoted starts on a value that the ",string" option puts inside a string. If
// it reports true, the caller reads the value and then calls [Decoder.Unquote].
func (d *Decoder) Quoted() bool {
	text, ok := d.text()
	if !ok {
		return false
	}
	if !json.Valid(readOnly(text)) {
		d.problem("must be JSON written inside a string, got " + schema.ShowText(text))
		return false
	}
	text = d.keep(text)
	d.quotedFrom, d.source, d.rule = d.source, source{text, jsontext.SkipSpace(text, 0)}, schema.Anything
	return true
}

// Unquote ends what [Decoder.Quoted] started.
func (d *Decoder) Unquote() {
	if !d.halted {
		d.source = d.quotedFrom
	}
	d.quotedFrom = source{}
}
