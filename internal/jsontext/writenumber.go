package jsontext

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"
)

// SmallLimit is the least number that [PutSmall] does not take.
const SmallLimit = 1e8

// PutSmall writes n at the start of dst, any of which it may overwrite, and returns its length.
func PutSmall(dst *[8]byte, n uint64) int {
	if n < 10 {
		dst[0] = '0' + byte(n)
		return 1
	}
	digits := splitDigits(n)
	zeroBits := bits.TrailingZeros64(digits) & 56
	binary.LittleEndian.PutUint64(dst[:], (digits|'0'*lowBits)>>zeroBits)
	return 8 - zeroBits>>3
}

// splitDigits puts each of n's eight digits in a byte, first digit lowest. It splits n into fours, those into
// pairs, and those into digits. Each product with its shift divides all the parts at once, by 100 and by 10.
func splitDigits(n uint64) uint64 {
	fours := n/1e4 | n%1e4<<32
	hundreds := fours * 10486 >> 20 & 0x0000007f0000007f
	pairs := hundreds | (fours-hundreds*100)<<16
	tens := pairs * 103 >> 10 & 0x000f000f000f000f
	return tens | (pairs-tens*10)<<8
}

// PutRound is [AppendFloat] for a positive number below SmallLimit with at most four decimals, as most prices and counts are.
// It returns the length, which is 0 for any other number. Without it the workload "large result" takes 45% longer.
func PutRound(w *Window, f float64) int {
	// No two decimals of up to 15 digits are the same float64, so one that converts back to f is the shortest.
	scaled := int64(float64(f*1e4) + 0.5)
	if !(f >= 1e-4 && f < SmallLimit) || float64(scaled)/1e4 != f {
		return 0
	}
	var n int
	var decimals uint32
	if scaled < SmallLimit {
		digits := splitDigits(uint64(scaled))
		zeroBits := bits.TrailingZeros64(digits|1<<24) & 24
		binary.LittleEndian.PutUint64(w[:], (digits|'0'*lowBits)>>zeroBits)
		n, decimals = 4-zeroBits>>3, uint32(digits>>32)
	} else {
		n, decimals = PutSmall((*[8]byte)(w[:]), uint64(scaled)/1e4)&15, uint32(splitDigits(uint64(scaled)%1e4)>>32)
	}
	if decimals == 0 {
		return n
	}
	binary.LittleEndian.PutUint64(w[n:], uint64(decimals|0x30303030)<<8|'.')
	return n + len(".0000") - bits.LeadingZeros32(decimals)>>3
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
