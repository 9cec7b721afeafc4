package jsontext

import (
	"encoding/binary"
	"unsafe"
)

// A Window is the next few bytes of a text or a buffer. Since its size is fixed, they are reached with no bounds check.
type Window [40]byte

// WindowAt returns the window at i, which must not be written to, or nil if s has too few bytes left.
func WindowAt(s string, i int) *Window {
	if i < 0 || i > len(s)-len(Window{}) {
		return nil
	}
	return (*Window)(unsafe.Add(unsafe.Pointer(unsafe.StringData(s)), i))
}

// Spare returns the window after the end of b, or nil if b lacks the capacity. Writing
// short values there, and not with append, saves about 15% on the workload "large result".
func Spare(b []byte) *Window {
	if cap(b)-len(b) < len(Window{}) {
		return nil
	}
	return (*Window)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(b)), len(b)))
}

// loadWord and storeWord have no bounds checks. They are for loops that have made one check ahead.
func loadWord(p unsafe.Pointer, i int) uint64 {
	return binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(p, i))[:])
}

func storeWord(p unsafe.Pointer, i int, w uint64) {
	binary.LittleEndian.PutUint64((*[8]byte)(unsafe.Add(p, i))[:], w)
}
