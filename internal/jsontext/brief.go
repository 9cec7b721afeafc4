package jsontext

import "encoding/binary"

// Brief is a text of 4 to 16 bytes, as most keys are, held as its first and last bytes, which may overlap.
// It is compared and copied without a function call. Using == and append instead costs 20% on the workload "large result".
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

// Put writes the text, which has n bytes, at the start of dst.
func (t Brief) Put(dst *[32]byte, n int) {
	// The masks change no value. They let the compiler drop its bounds checks.
	if n >= 8 {
		binary.LittleEndian.PutUint64(dst[:], t.head)
		binary.LittleEndian.PutUint64(dst[(n-8)&15:], t.tail)
		return
	}
	binary.LittleEndian.PutUint32(dst[:], uint32(t.head))
	binary.LittleEndian.PutUint32(dst[(n-4)&15:], uint32(t.head>>32))
}

// isPlain reports whether the text is ASCII that needs no escapes.
func (t Brief) isPlain() bool { return (notPlain(t.head)|notPlain(t.tail))&highBits == 0 }
