package jsontext

import (
	"encoding/binary"
	"math/bits"
)

// Literals tells which of a few short texts, such as an object's keys or an enum's values, a window starts with.
// It is a shortcut, and leaves out a text that is long or starts as too many others do. Reading a string
// first and then looking it up costs 40% on objects whose keys are out of order. The zero value is empty.
//
// Its methods are small enough to be inlined:
//
//	l := literals.Candidates(w)
//	for l != nil && !l.Starts(w) {
//		l = l.Next
//	}
type Literals struct {
	all     []Literal
	buckets []*Literal // by the hash of a prefix
	prefix  uint64     // a mask of the bytes after the opening quote, as far as the shortest text goes
}

// A Literal is one text of a [Literals].
type Literal struct {
	words, masks [4]uint64
	Next         *Literal // in its bucket
	Index        int      // among the texts
	length       uint8
}

const (
	maxLiteralBytes = 31
	maxCandidates   = 8
)

// NewLiterals indexes texts, each of which starts with a JSON string. It passes over any that is "".
func NewLiterals(texts []string) Literals {
	x := Literals{buckets: make([]*Literal, 2<<bits.Len(uint(len(texts)))), prefix: ^uint64(0)}
	for _, text := range texts {
		if text != "" && len(text) <= 8 {
			x.prefix &= 1<<(8*(len(text)-1)) - 1
		}
	}
	x.all = make([]Literal, len(texts))
	for index, text := range texts {
		l := &x.all[index]
		if text == "" || len(text) > maxLiteralBytes {
			l.words[0] = 1 // no window starts with this, since the mask is empty
			continue
		}
		l.Index, l.length = index, uint8(len(text))
		for i, c := range []byte(text) {
			l.words[i/8] |= uint64(c) << (i % 8 * 8)
			l.masks[i/8] |= 0xff << (i % 8 * 8)
		}
		var w Window
		copy(w[:], text)
		last, count := &x.buckets[x.bucket(&w)], 0
		for ; *last != nil; count++ {
			last = &(*last).Next
		}
		if count < maxCandidates {
			*last = l
		}
	}
	return x
}

func (x *Literals) bucket(w *Window) uint {
	hash := binary.LittleEndian.Uint64(w[1:]) & x.prefix * 0x9e3779b97f4a7c15
	return uint(hash >> 32 * uint64(len(x.buckets)) >> 32)
}

// At returns the text with the given index, or nil.
func (x *Literals) At(index int) *Literal {
	if uint(index) < uint(len(x.all)) {
		return &x.all[index]
	}
	return nil
}

// Candidates returns the first of the texts that w may start with, or nil.
func (x *Literals) Candidates(w *Window) *Literal {
	if i := x.bucket(w); i < uint(len(x.buckets)) {
		return x.buckets[i]
	}
	return nil
}

// Starts reports whether w starts with l's text.
func (l *Literal) Starts(w *Window) bool {
	return binary.LittleEndian.Uint64(w[:])&l.masks[0] == l.words[0] && binary.LittleEndian.Uint64(w[8:])&l.masks[1] == l.words[1] &&
		binary.LittleEndian.Uint64(w[16:])&l.masks[2] == l.words[2] && binary.LittleEndian.Uint64(w[24:])&l.masks[3] == l.words[3]
}

// Len returns the length of l's text, in a way that shows the compiler that it lies inside a window.
func (l *Literal) Len() int { return int(l.length & maxLiteralBytes) }
