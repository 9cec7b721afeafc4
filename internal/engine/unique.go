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
	hash   uint64
	values int // how many it has, itself included
	length int // of its text
}

// checkWhole checks uniqueItems, enum, const and not on the otherwise valid array or
// object that was just read, from start on. Values are compared after repairs, but as the
// schema sees them: without defaults.
func (d *Decoder) checkWhole(r *schema.Rule, start, count int) {
	text := d.src[start:d.pos]
	unique := r.Unique && text[0] == '[' && count > 1 && !d.distinctIntegers(text, count)
	if !unique && r.MaxEnumSize == 0 {
		d.problem(r.CheckLargeValue(text))
		return
	}
	b := d.beginPass(mode{comparing: true}, d.opts.Repair)
	value := comparedValue{source{d.src, start}, schema.Anything}
	if d.opts.Repair {
		value.rule = r
	}
	base := len(d.itemHashes)
	if unique {
		d.itemHashes = slices.Grow(d.itemHashes, count)
	}
	d.source, d.rule = value.source, value.rule
	key := d.currentVisit()
	whole := d.digest(unique)
	d.keepDigest(key, whole)

	var problem string
	if whole.values > r.MaxEnumSize {
		problem = r.CheckLargeValue(text)
	} else {
		problem = r.CheckValue(d.canonical(value))
	}
	if problem == "" && unique {
		problem = d.firstRepeat(value, d.itemHashes[base:])
	}
	d.itemHashes = d.itemHashes[:base]
	d.endPass(&b, false)
	d.problem(problem)
}

// A comparedValue is a place in the input, and the rule that says how it is repaired.
type comparedValue struct {
	source source
	rule   *schema.Rule
}

// canonical returns a value in the canonical form that all equal ones share.
func (d *Decoder) canonical(v comparedValue) string {
	if d.halted {
		return ""
	}
	d.source, d.rule = v.source, v.rule
	return jsontext.View(d.normalize(nil))
}

// digest reads a value. With listItems it also appends an array's items to d.itemHashes.
func (d *Decoder) digest(listItems bool) digest {
	start := d.pos
	if end := d.canonicalEnd(); end != 0 {
		d.pos = end
		return digest{maphash.String(hashSeed, d.src[start:end]), 1, end - start}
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
		v.hash = maphash.Bytes(hashSeed, d.compared)
	}
	v.length = d.pos - start
	return v
}

func (d *Decoder) digestObject() digest {
	v := digest{hash: '{', values: 1}
	for d.Object(); d.Member(); {
		key := maphash.String(hashSeed, d.top.key)
		member := d.digest(false)
		v.hash += mix(key, member.hash) // a sum, so that order does not count
		v.values += member.values
	}
	return v
}

func (d *Decoder) digestArray(listItems bool) digest {
	v := digest{hash: '[', values: 1}
	for d.Array(); d.Element(); {
		item := d.digest(false)
		v.hash = mix(v.hash, item.hash)
		v.values += item.values
		if listItems {
			d.itemHashes = append(d.itemHashes, item.hash)
		}
	}
	return v
}

func mix(a, b uint64) uint64 { return maphash.Comparable(hashSeed, [2]uint64{a, b}) }

// keepDigest keeps a value's digest if one around it will need it. Otherwise each level would read all that is below.
func (d *Decoder) keepDigest(key visit, v digest) {
	const minBytes = 128
	if v.length < minBytes || d.halted {
		return
	}
	for i := range d.frames[:d.depth] {
		if d.frames[i].rule.NeedsWholeValue {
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
	v, ok = d.digests[d.currentVisit()]
	if ok && v.length < long {
		delete(d.digests, d.currentVisit())
	}
	return v, ok
}

// distinctIntegers reports whether an array is sure to hold plain integers, each once.
// Hashing them as other items are costs 55% on the workload "unique".
func (d *Decoder) distinctIntegers(array string, count int) bool {
	d.hashSet.reset(count)
	for i := 1; i < len(array); i++ {
		n, end := jsontext.ScanInt(array, jsontext.SkipSpace(array, i))
		if end == 0 || !d.hashSet.add(uint64(n)) {
			return false
		}
		i = jsontext.SkipSpace(array, end)
	}
	return true
}

// firstRepeat returns the problem with the first item of an array that came before. hashes has each item's.
func (d *Decoder) firstRepeat(array comparedValue, hashes []uint64) string {
	// Reading an item can check another array, so that one gets a set of its own.
	seen := d.hashSet
	d.hashSet = hashSet{}
	defer func() { d.hashSet = seen }()
	seen.reset(len(hashes))
	for i, hash := range hashes {
		if seen.add(hash) {
			continue
		}
		for earlier := range i {
			if hashes[earlier] != hash {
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
var hashSeed, slotSeed = maphash.MakeSeed(), rand.Uint64()

// A hashSet holds the hashes of one array's items, with linear probing.
// A Go map instead costs 30% on the workload "unique".
type hashSet struct{ slots []uint64 }

func (s *hashSet) reset(count int) {
	s.slots = append(s.slots[:0], make([]uint64, 2<<bits.Len(uint(count)))...)
}

// add reports whether a hash is sure to be new.
func (s *hashSet) add(hash uint64) bool {
	hash ^= slotSeed // so that 0, which marks a free slot, is no likely value
	high, low := bits.Mul64(hash, 0x9e3779b97f4a7c15)
	mask := uint64(len(s.slots) - 1)
	for i := high ^ low; ; i++ {
		switch s.slots[i&mask] {
		case hash:
			return false
		case 0:
			s.slots[i&mask] = hash
			return true
		}
	}
}
