package jsontext

import (
	"math"
	"strconv"
	"strings"
	"unsafe"
)

// A group is a number below 1000 as text. Numbers are written a group at a time.
type group struct {
	digits [3]byte
	length uint8 // of the digits that count
}

// firstGroups have no leading zeros. laterGroups have three digits, and a length that leaves out trailing zeros.
var firstGroups, laterGroups = func() (first, later [1000]group) {
	for n := range 1000 {
		first[n].length = uint8(copy(first[n].digits[:], strconv.Itoa(n)))
		padded := strconv.Itoa(1000 + n)[1:]
		copy(later[n].digits[:], padded)
		later[n].length = uint8(len(strings.TrimRight(padded, "0")))
	}
	return first, later
}()

// put writes g at w[at:], and spoils the byte after its three digits.
func (g *group) put(w *Window, at int) {
	// It is one move. The mask changes no value, and lets the compiler drop its bounds check.
	*(*[4]byte)(unsafe.Pointer(&w[at&31])) = *(*[4]byte)(unsafe.Pointer(g))
}

// SmallLimit is the least number that [PutSmall] does not take.
const SmallLimit = 1000

// PutSmall writes n at w[at:], and returns where it ends. Unlike [PutInt], it needs no call.
func PutSmall(w *Window, at int, n uint64) int {
	g := &firstGroups[n]
	g.put(w, at)
	return at + int(g.length)
}

// PutInt writes n at the start of w, any of which it may overwrite, and returns its length.
// Leaving long numbers to strconv costs 50% on a result that is a list of them.
func PutInt(w *Window, n int64) int {
	w[0] = '-' // the digits overwrite it unless n is negative
	return putDigits(w, int(uint64(n)>>63), uint64(max(n, -n)))
}

// putDigits writes n at w[at:], and returns where it ends.
func putDigits(w *Window, at int, n uint64) int {
	later := func(n uint64) {
		laterGroups[n%1000].put(w, at)
		at += 3
	}
	switch {
	case n < 1e3:
		at = PutSmall(w, at, n)
	case n < 1e6:
		at = PutSmall(w, at, n/1e3)
		later(n)
	case n < 1e9:
		at = PutSmall(w, at, n/1e6)
		later(n / 1e3)
		later(n)
	default:
		at = putDigits(w, at, n/1e9)
		later(n / 1e6)
		later(n / 1e3)
		later(n)
	}
	return at
}

// PutRound is [AppendFloat] for a number with up to nine digits before the point and six after it, as most prices and
// coordinates are. It returns the length, which is 0 for any other number. Without it the workload "large result" takes 45% longer.
func PutRound(w *Window, f float64) int {
	// No two decimals of up to 15 digits are the same float64, so one that converts back to f is the shortest.
	size := math.Abs(f)
	scaled := int64(float64(size*1e6) + 0.5)
	if size >= 1e9 || float64(scaled)/1e6 != size {
		return 0
	}
	w[0] = '-' // the digits overwrite it unless f is negative
	start := int(math.Float64bits(f) >> 63)
	whole, decimals := uint64(scaled)/1e6, uint32(uint64(scaled)%1e6)
	var point int
	if whole < SmallLimit {
		point = PutSmall(w, start, whole)
	} else {
		point = putDigits(w, start, whole)
	}
	if decimals == 0 {
		return point
	}
	w[point] = '.'
	upper, lower := &laterGroups[decimals/1e3], &laterGroups[decimals%1e3]
	upper.put(w, point+len("."))
	if lower.length == 0 {
		return point + len(".") + int(upper.length)
	}
	lower.put(w, point+len(".000"))
	return point + len(".000") + int(lower.length)
}

// AppendFloat appends the shortest text that reads back as f, which must be
// finite, in the notation that encoding/json chooses.
func AppendFloat(dst []byte, f float64, bitSize int) []byte {
	abs := math.Abs(f)
	if abs == 0 || bitSize == 64 && abs >= 1e-6 && abs < 1e21 || bitSize == 32 && float32(abs) >= 1e-6 && float32(abs) < 1e21 {
		return strconv.AppendFloat(dst, f, 'f', -1, bitSize)
	}
	dst = strconv.AppendFloat(dst, f, 'e', -1, bitSize)
	if n := len(dst); string(dst[n-4:n-1]) == "e-0" { // e-07 becomes e-7
		dst = append(dst[:n-2], dst[n-1])
	}
	return dst
}
