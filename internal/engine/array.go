package engine

import (
	"fmt"
	"unsafe"

	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/schema"
)

// Array starts an array. The caller loops on [Decoder.Element].
func (d *Decoder) Array() { d.open(schema.Array, '[') }

// Element moves to the next element, and reports false once the array is over.
func (d *Decoder) Element() bool {
	f := d.top
	src, i := d.src, d.pos
	if f.state != reading || f.leftUnread(i) || i < 0 || i >= len(src)-2 {
		return d.elementGeneral()
	}
	if src[i] == ']' && f.isSureToPass(f.rule.ItemCount) {
		d.pos++
		d.pop()
		return false
	}
	if src[i] != f.lead || f.count >= f.rule.ItemCount.Max {
		return d.elementGeneral()
	}
	first := src[i+1]
	if first == ' ' {
		first = src[i+2]
		i++
	}
	i++
	if first <= ' ' {
		i = jsontext.SkipIndent(src, i)
		first = jsontext.ByteAt(src, i)
	}
	if first == ']' || first == 0 {
		return d.elementGeneral()
	}
	f.lead, f.inValue = ',', true
	d.pos = i
	d.startEntry(f, f.rule.Items)
	return true
}

// elementGeneral is Element for every case, the end of the array among them.
func (d *Decoder) elementGeneral() bool {
	for d.top.state == reading && !d.halted && d.separator(d.top) {
		f := d.top
		f.inValue = true
		d.startEntry(f, f.rule.Items)
		// Elements past maxItems are counted and checked, but not stored.
		if f.count <= f.rule.ItemCount.Max {
			return true
		}
	}
	d.close()
	return false
}

// Slice starts an array that is read into v with [Append].
func Slice[S ~[]E, E any](d *Decoder, v *S) {
	d.Array()
	if d.top.state == reading {
		*v = S{}
	}
}

// Append returns the place in v for the current element.
func Append[S ~[]E, E any](d *Decoder, v *S) *E {
	s := *v
	switch {
	case len(s) < cap(s):
		s = s[:len(s)+1]
	case len(d.problems) > 0 && len(s) > 0:
		// The call is refused, so one place serves for all that follow.
	default:
		s = append(make(S, 0, d.capacity(len(s))), s...)[:len(s)+1]
	}
	*v = s
	return &s[len(s)-1]
}

// capacity guesses how many elements the top array has, from the bytes that the first n took and
// those that are left. Inside another array or a map, most of what is left is not its own, so it only doubles.
func (d *Decoder) capacity(n int) int {
	if n == 0 {
		if d.unusedBytes > manyUnusedBytes {
			return 1 // this call is made of arrays with one item, each of which would leave garbage
		}
		return 4
	}
	for i := range d.frames[:d.depth-1] {
		if f := &d.frames[i]; f.closer == ']' || f.slot < 0 {
			return 2 * n
		}
	}
	left := int(float64(len(d.src)-d.pos) * float64(n) / float64(d.pos-d.top.start+1))
	return min(max(n+2+left+left/16, n+n/2), 16*n)
}

// EndSlice ends an array that [Slice] started, and frees the capacity that a wrong guess left in v.
func EndSlice[S ~[]E, E any](d *Decoder, v *S) {
	if cap(*v) > 2*len(*v) {
		shrink(d, v)
	}
}

// maxUnusedBytes is how much unused capacity a call's slices may keep, so that small calls copy nothing.
const maxUnusedBytes = 2048

// manyUnusedBytes is how much capacity a call may waste before its guesses turn cautious.
const manyUnusedBytes = 1 << 20

func shrink[S ~[]E, E any](d *Decoder, v *S) {
	s := *v
	d.unusedBytes += (cap(s) - len(s)) * int(unsafe.Sizeof(s[0]))
	if d.unusedBytes > maxUnusedBytes {
		*v = append(make(S, 0, len(s)), s...)
	}
}

// Index returns the place in a fixed array for the current element.
func Index[E any](d *Decoder, array []E) *E {
	if i := d.top.count - 1; i < len(array) {
		return &array[i]
	}
	d.problem(fmt.Sprintf("is one item too many; the array holds %d", len(array)))
	return new(E)
}

// Pointer points v at a new value, unless the value is a null that is allowed.
func Pointer[P ~*T, T any](d *Decoder, v *P) bool {
	if d.Null() {
		return false
	}
	*v = new(T)
	return true
}
