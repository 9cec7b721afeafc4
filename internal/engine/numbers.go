package engine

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

// Int reads an integer of any size.
func Int[T Integer](d *Decoder, v *T) {
	// A fast path: the rule's Ints are those that are sure to pass.
	n, end := jsontext.ScanInt(d.src, d.pos)
	if end != 0 && holds[T](n) && d.rule.Ints.Has(n) {
		*v, d.pos = T(n), end
		return
	}
	// The check itself, of the bounds and all other keywords.
	if literal, _, ok := d.number(schema.Integer); ok {
		*v, _ = toInteger[T](d, literal)
	}
}

// holds reports whether a T can hold n.
func holds[T Integer](n int64) bool { return int64(T(n)) == n && (T(n) < 0) == (n < 0) }

// Ints reads an array of integers.
func Ints[S ~[]E, E Integer](d *Decoder, v *S) {
	for Slice(d, v); d.Element(); {
		Int(d, Append(d, v))
		*v = (*v)[:len(*v)+moreInts(d, (*v)[len(*v):cap(*v)])]
	}
	EndSlice(d, v)
}

// moreInts reads the array's next elements into room for as long as they are sure to pass, and returns
// their count. Leaving each to [Decoder.Element] and [Int] costs 25% on the workload "unique".
func moreInts[E Integer](d *Decoder, room []E) (count int) {
	f, src, pos := d.top, d.src, d.pos
	room = room[:min(len(room), f.rule.ItemCount.Max-f.count)]
	valid := f.rule.Items.Ints
	for ; count < len(room) && jsontext.ByteAt(src, pos) == ','; count++ {
		start := pos + 1
		switch jsontext.ByteAt(src, start) {
		case ' ':
			start++
		case '\n':
			start = jsontext.SkipIndent(src, start)
		}
		n, end := jsontext.ScanInt(src, start)
		if end == 0 || !holds[E](n) || !valid.Has(n) {
			break
		}
		room[count], pos = E(n), end
	}
	f.count += count
	d.pos = pos
	return count
}

// toInteger converts a JSON number, or reports that T cannot hold it.
func toInteger[T Integer](d *Decoder, literal string) (T, bool) {
	var least T
	greatest := ^least
	if greatest < 0 { // T is signed
		least = greatest << (8*unsafe.Sizeof(least) - 1)
		greatest = ^least
	}
	n := jsontext.ParseDecimal(literal)
	size, fits := n.Magnitude()
	switch {
	case !fits || !n.IsInteger():
	case n.Sign() >= 0 && size <= uint64(greatest):
		return T(size), true
	case n.Sign() < 0 && least < 0 && size <= uint64(greatest)+1:
		return T(-size), true
	}
	d.problem(fmt.Sprintf("must be an integer from %d to %d, got %s", int64(least), uint64(greatest), schema.ShowLiteral(literal)))
	return 0, false
}

// Float reads a floating-point number.
func Float[T Floating](d *Decoder, v *T) {
	bitSize := int(8 * unsafe.Sizeof(*v))
	if bitSize == 64 {
		if f, end := d.validFloat(); end != 0 {
			*v, d.pos = T(f), end
			return
		}
	}
	*v = T(d.float(bitSize))
}

// validFloat returns the number at the position if it is sure to pass the rule, and leaves it unread. Otherwise end is 0.
func (d *Decoder) validFloat() (f float64, end int) {
	if short, end := jsontext.ScanShort(d.src, d.pos); end != 0 {
		f = short.Float()
		if d.rule.Floats.Has(f) {
			return f, end
		}
		if n, ok := short.Int(); ok && n < 1<<53 && n > -1<<53 && d.rule.Ints.Has(n) {
			return f, end
		}
		return 0, 0
	}
	if end, ok := jsontext.NumberEnd(d.src, d.pos); ok && end-d.pos < 64 {
		f, err := strconv.ParseFloat(d.src[d.pos:end], 64)
		if err == nil && f != 0 && d.rule.Floats.Has(f) {
			return f, end
		}
	}
	return 0, 0
}

// float reads a number and makes every check.
func (d *Decoder) float(bitSize int) float64 {
	if !d.choose() {
		return 0
	}
	r, start, quoted := d.rule, d.pos, d.quoted()
	literal, _, ok := d.number(schema.Number)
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
	case quoted && losesDigits(literal, bitSize):
		d.wrongType(r, r.Types, d.src[start:d.pos]) // the repair would lose digits
	default:
		d.problem(r.CheckRounded(f, bitSize))
	}
	return f
}

// losesDigits reports whether a float of the given size would read back as another number.
func losesDigits(literal string, bitSize int) bool {
	f, err := strconv.ParseFloat(literal, bitSize)
	return err != nil || jsontext.ParseDecimal(strconv.FormatFloat(f, 'e', -1, bitSize)).Cmp(jsontext.ParseDecimal(literal)) != 0
}

// Number reads a number with all its digits.
func Number(d *Decoder, v *json.Number) {
	if literal, _, ok := d.number(schema.Number); ok {
		*v = json.Number(d.copyString(literal))
	}
}

// BigInt reads an integer with all its digits.
func BigInt(d *Decoder, v *big.Int) {
	literal, n, ok := d.number(schema.Integer)
	if ok && d.countDigits(exponentDigits(literal), len(literal)) {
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
	if !json.Valid(jsontext.ReadOnly(text)) {
		d.problem("must be JSON written inside a string, got " + schema.ShowText(text))
		return false
	}
	text = d.copyString(text)
	d.quotedFrom = d.source
	d.source, d.rule = source{text, jsontext.SkipSpace(text, 0)}, schema.Anything
	return true
}

// Unquote ends what [Decoder.Quoted] started.
func (d *Decoder) Unquote() {
	d.moveTo(d.quotedFrom)
	d.quotedFrom = source{}
}
