package engine

import (
	"fmt"
	"hash/maphash"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/schema"
)

// A digest stands for a value in comparisons. Equal values have equal digests.
type digest struct {
	print  uint64
	values int // how many it has, itself included
	length int // of its text
}

// checkWhole checks what needs the valid array or object that was just read,
// from start on, as one value. Values are compared after repairs, but as the
// schema sees them: without defaults.
func (d *Decoder) checkWhole(r *schema.Rule, start, count int) {
	text := d.src[start:d.pos]
	unique := r.Unique && text[0] == '[' && count > 1 && !d.distinctIntegers(text, count)
	if !unique && r.ListedSize == 0 {
		d.problem(r.CheckUnlisted(text))
		return
	}
	b := d.aside(mode{equating: true}, d.opts.Repair)
	value := comparedValue{source{d.src, start}, schema.Anything}
	if d.opts.Repair {
		value.rule = r
	}
	base := len(d.items)
	if unique {
		d.items = slices.Grow(d.items, count)
	}
	d.source, d.rule = value.source, value.rule
	key := d.here()
	whole := d.digest(unique)
	d.keepDigest(key, whole)

	var problem string
	if whole.values > r.ListedSize {
		problem = r.CheckUnlisted(text)
	} else {
		problem = r.CheckValue(d.canonical(value))
	}
	if problem == "" && unique {
		problem = d.firstRepeat(value, d.items[base:])
	}
	d.items = d.items[:base]
	d.resume(&b, false)
	d.problem(problem)
}

// A comparedValue is a place in the input, and the rule that says how it is repaired.
type comparedValue struct {
	source source
	rule   *schema.Rule
}

// canonical returns a value in the one spelling that all equal ones share.
func (d *Decoder) canonical(v comparedValue) string {
	if d.halted {
		return ""
	}
	d.source, d.rule = v.source, v.rule
	return jsontext.View(d.normalize(nil))
}

// digest reads a value. With listItems it also appends an array's items to d.items.
func (d *Decoder) digest(listItems bool) digest {
	start := d.pos
	if end := d.canonicalEnd(); end != 0 {
		d.pos = end
		return digest{maphash.String(printSeed, d.src[start:end]), 1, end - start}
	}
	v := digest{values: 1}
	switch kind := d.kind(); kind {
	case 0:
	case schema.Object, schema.Array:
		if known, ok := d.takeDigest(); ok && !listItems {
			d.pos += known.length
			return known
		}
		if kind == schema.Object {
			v = d.digestObject()
		} else {
			v = d.digestArray(listItems)
		}
	default:
		d.compared = d.normalize(d.compared[:0])
		v.print = maphash.Bytes(printSeed, d.compared)
	}
	v.length = d.pos - start
	return v
}

func (d *Decoder) digestObject() digest {
	v := digest{print: '{', values: 1}
	for d.Object(); d.Member(); {
		key := maphash.String(printSeed, d.top.key)
		member := d.digest(false)
		v.print += mix(key, member.print) // a sum, so that order does not count
		v.values += member.values
	}
	return v
}

func (d *Decoder) digestArray(listItems bool) digest {
	v := digest{print: '[', values: 1}
	for d.Array(); d.Element(); {
		item := d.digest(false)
		v.print = mix(v.print, item.print)
		v.values += item.values
		if listItems {
			d.items = append(d.items, item.print)
		}
	}
	return v
}

func mix(a, b uint64) uint64 { return maphash.Comparable(printSeed, [2]uint64{a, b}) }

// keepDigest keeps a value's digest if one around it will need it. Otherwise each level would read all that is below.
func (d *Decoder) keepDigest(key visit, v digest) {
	const worthKeeping = 128
	if v.length < worthKeeping || d.halted {
		return
	}
	for i := range d.frames[:d.depth] {
		if d.frames[i].rule.Whole {
			if d.digests == nil {
				d.digests = map[visit]digest{}
			}
			d.digests[key] = v
			return
		}
	}
}

// takeDigest returns the kept digest of the value at the position. A short value's is not likely to be needed again.
func (d *Decoder) takeDigest() (v digest, ok bool) {
	const long = 4096
	if len(d.digests) == 0 {
		return v, false
	}
	if v, ok = d.digests[d.here()]; ok && v.length < long {
		delete(d.digests, d.here())
	}
	return v, ok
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

// firstRepeat words the first item of an array that came before. prints has each item's.
func (d *Decoder) firstRepeat(array comparedValue, prints []uint64) string {
	// Reading an item can check another array, so that one gets a set of its own.
	seen := d.prints
	d.prints = printSet{}
	defer func() { d.prints = seen }()
	seen.reset(len(prints))
	for i, mark := range prints {
		if seen.add(mark) {
			continue
		}
		for earlier := range i {
			if prints[earlier] != mark {
				continue
			}
			if item := d.canonicalItem(array, i); item == d.canonicalItem(array, earlier) {
				return fmt.Sprintf("must have no repeated items, but items %d and %d are both %s", earlier, i, schema.ShowLiteral(item))
			}
		}
	}
	return ""
}

func (d *Decoder) canonicalItem(array comparedValue, i int) (item string) {
	if d.halted {
		return ""
	}
	d.source, d.rule = array.source, array.rule
	for d.Array(); d.Element(); {
		if d.top.count-1 == i {
			item = jsontext.View(d.normalize(nil))
		} else {
			d.digest(false)
		}
	}
	return item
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
