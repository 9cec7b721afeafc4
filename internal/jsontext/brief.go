package jsontext

import (
	"encoding/binary"
	"unsafe"
)

// Brief is a text of 4 to 16 bytes, as most keys are, held as its first and last bytes, which may overlap.
// It is compared without a function call.
// Using == for it, and append for [CopyEnds], instead costs 20% on the workload "large result".
type Brief struct{ head, tail uint64 }

// IsBrief reports whether s has the length of a Brief.
func IsBrief(s string) bool { return uint(len(s)-4) <= 12 }

// BriefOf returns s, which must be brief. Two texts of one length are equal if their Briefs are.
func BriefOf(s string) Brief {
	b := ReadOnly(s)
	if len(b) >= 8 {
		return Brief{binary.LittleEndian.Uint64(b), binary.LittleEndian.Uint64(b[len(b)-8:])}
	}
	w := uint64(binary.LittleEndian.Uint32(b)) | uint64(binary.LittleEndian.Uint32(b[len(b)-4:]))<<32
	return Brief{w, w}
}

// IsPlain reports whether the text is ASCII that needs no escapes.
func (t Brief) IsPlain() bool { return (notPlain(t.head)|notPlain(t.tail))&highBits == 0 }

// CopyEnds copies s, which must be one to two times as long as a T, to dst[at:]. It moves the two ends, which may overlap.
func CopyEnds[T [4]byte | [8]byte | [16]byte](dst *Window, at int, s string) {
	from, to := unsafe.Pointer(unsafe.StringData(s)), unsafe.Pointer(&dst[at])
	last := len(s) - int(unsafe.Sizeof(*new(T)))
	*(*T)(to) = *(*T)(from)
	*(*T)(unsafe.Add(to, last)) = *(*T)(unsafe.Add(from, last))
}
