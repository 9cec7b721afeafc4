package codec

import (
	"fmt"
	"hash/maphash"
	"math/bits"
	"math/rand/v2"

	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/schema"
)

// checkWhole checks what needs a valid array or object as one value. Values are
// compared after repairs, but as the schema sees them: without defaults.
func (d *Decoder) checkWhole(r *schema.Rule, text string, count int) {
	if !r.Listed() && (text[0] != '[' || count < 2 || d.distinctIntegers(text, count)) {
		return
	}
	s := Open()
	defer s.Close()
	o, again := d.opts, &s.d
	o.Defaults = false
	again.start(text, r, &o)
	again.equating = true
	if text[0] == '{' {
		again.out = again.normalize(again.out[:0])
		d.problem(r.CheckValue(jsontext.View(again.out)))
		return
	}
	out := again.out[:0]
	out = append(out, '[')
	for again.Array(); again.Element(); {
		start := len(out)
		out = append(again.normalize(out), ',')
		again.spans = append(again.spans, span{start: start, end: len(out) - 1})
	}
	again.out = closeWith(out, ']')
	if !d.problem(r.CheckValue(jsontext.View(again.out))) && r.Unique {
		d.problem(d.firstRepeat(jsontext.View(again.out), again.spans))
	}
	again.spans = again.spans[:0]
}

// distinctIntegers reports whether an array is sure to hold plain integers, each once.
func (d *Decoder) distinctIntegers(array string, count int) bool {
	d.prints.reset(count)
	for i := 1; i < len(array); i++ {
		short, end := jsontext.ScanShort(array, jsontext.SkipSpace(array, i))
		if n, ok := short.Int(); end == 0 || !ok || !d.prints.add(uint64(n)) {
			return false
		}
		i = jsontext.SkipSpace(array, end)
	}
	return true
}

// firstRepeat words the first item that came before.
func (d *Decoder) firstRepeat(array string, items []span) string {
	d.prints.reset(len(items))
	for i, at := range items {
		item := array[at.start:at.end]
		if d.prints.add(maphash.String(printSeed, item)) {
			continue
		}
		for earlier, at := range items[:i] {
			if array[at.start:at.end] == item {
				return fmt.Sprintf("must have no repeated items, but items %d and %d are both %s", earlier, i, schema.ShowLiteral(item))
			}
		}
	}
	return ""
}

// The seeds keep a caller from choosing values that collide.
var printSeed, slotSeed = maphash.MakeSeed(), rand.Uint64()

// A printSet holds the fingerprints of one array's items. A Go map would take
// longer to fill than the array takes to read.
type printSet struct{ slots []uint64 }

func (s *printSet) reset(count int) {
	s.slots = append(s.slots[:0], make([]uint64, 2<<bits.Len(uint(count)))...)
}

// add reports whether a fingerprint is sure to be new.
func (s *printSet) add(mark uint64) bool {
	mark ^= slotSeed // so that 0, which marks a free slot, is no likely value
	high, low := bits.Mul64(mark, 0x9e3779b97f4a7c15)
	for i, mask := high^low, uint64(len(s.slots)-1); ; i++ {
		switch s.slots[i&mask] {
		case mark:
			return false
		case 0:
			s.slots[i&mask] = mark
			return true
		}
	}
}
