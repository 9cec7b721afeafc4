package paging

import (
	"hash/maphash"
	"iter"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/toolgen/toolgen/internal/jsontext"
)

// A document is a result's JSON text, indexed so that a part of it is found
// without reading what comes before. A value is named by the offset of its first
// byte. Parts are copied from the text, so digits, escapes and key order survive.
type document struct {
	text    string         // valid JSON
	files   []int          // the offsets of the strings that hold files' data, in order
	root    int            // the offset of the top value
	indexes map[int]*index // of the values that take at least indexedBytes
	size    int            // the bytes of memory that all this takes
	// lateFields has each listField that took a long search, which every page would otherwise repeat.
	lateFields sync.Map
}

// An index describes one long value. Its elements are items, members or characters.
type index struct {
	end         int
	length      int   // in elements
	checkpoints []int // the offset of every childStride-th child, or charStride-th character
	// positions finds the members of a wide object by the hashes of their keys. It is built on first use.
	positions func() map[uint64]int
}

const (
	indexedBytes  = 1024 // a shorter value is scanned each time it is needed
	childStride   = 16
	charStride    = 1024
	indexBytes    = 200 // what an index and its map entry take, apart from checkpoints and positions
	positionBytes = 40  // the most that an entry of positions takes
)

// A child is an item of an array or a member of an object.
type child struct {
	position   int // among its siblings
	key        int // the offset of a member's key; for an item, the same as start
	start, end int // of its value
}

// maxDepth bounds the recursion of buildIndex. It is encoding/json's limit too.
const maxDepth = 10_000

// isValid reports whether text is JSON that a document can be made of.
func isValid(text string) bool {
	end, depth, expected := jsontext.ValueEnd(text, 0)
	return expected == "" && depth <= maxDepth && jsontext.SkipSpace(text, end) == len(text)
}

func newDocument(text string, files []int) *document {
	d := &document{text: text, files: files, root: jsontext.SkipSpace(text, 0), indexes: map[int]*index{}}
	d.size = len(text) + 8*len(files)
	d.buildIndex(d.root)
	return d
}

func (d *document) isObject(value int) bool    { return d.text[value] == '{' }
func (d *document) isArray(value int) bool     { return d.text[value] == '[' }
func (d *document) isString(value int) bool    { return d.text[value] == '"' }
func (d *document) isContainer(value int) bool { return d.isObject(value) || d.isArray(value) }

func (d *document) isNumber(value int) bool {
	return d.text[value] == '-' || jsontext.IsDigit(d.text[value])
}

// buildIndex indexes the long values in a value, in one pass, and returns its end.
func (d *document) buildIndex(value int) int {
	if !d.isContainer(value) {
		end, _, _ := jsontext.ValueEnd(d.text, value)
		if end-value >= indexedBytes {
			d.indexCharacters(value, end)
		}
		return end
	}
	var checkpoints []int
	length := 0
	at := jsontext.SkipSpace(d.text, value+1)
	for ; !d.closesAt(at); length++ {
		if length > 0 && length%childStride == 0 {
			checkpoints = append(checkpoints, at)
		}
		if d.isObject(value) {
			at = d.skipSeparator(d.buildIndex(at))
		}
		at = d.skipSeparator(d.buildIndex(at))
	}
	end := at + 1
	if end-value >= indexedBytes {
		d.addIndex(value, &index{end: end, length: length, checkpoints: checkpoints})
	}
	return end
}

func (d *document) indexCharacters(value, end int) {
	x := &index{end: end}
	at, last := d.content(value, end)
	for ; at < last; x.length++ {
		if x.length > 0 && x.length%charStride == 0 {
			x.checkpoints = append(x.checkpoints, at)
		}
		at = charEnd(d.text, at)
	}
	d.addIndex(value, x)
}

func (d *document) addIndex(value int, x *index) {
	d.indexes[value] = x
	d.size += indexBytes + 8*cap(x.checkpoints)
	if d.isObject(value) && x.length > childStride {
		x.positions = sync.OnceValue(func() map[uint64]int { return d.hashKeys(value) })
		d.size += positionBytes * x.length
	}
}

func (d *document) closesAt(at int) bool { return d.text[at] == ']' || d.text[at] == '}' }

// skipSeparator passes the comma or colon after a value, if there is one, and the space around it.
func (d *document) skipSeparator(at int) int {
	at = jsontext.SkipSpace(d.text, at)
	if d.closesAt(at) {
		return at
	}
	return jsontext.SkipSpace(d.text, at+1)
}

// end returns the offset just after a value.
func (d *document) end(value int) int {
	if x := d.indexes[value]; x != nil {
		return x.end
	}
	end, _, _ := jsontext.ValueEnd(d.text, value) // the text is valid
	return end
}

// length returns how many items, members or characters a value has.
func (d *document) length(value int) int {
	if x := d.indexes[value]; x != nil {
		return x.length
	}
	n := 0
	if d.isContainer(value) {
		for range d.children(value, 0) {
			n++
		}
		return n
	}
	for at, last := d.content(value, d.end(value)); at < last; at = charEnd(d.text, at) {
		n++
	}
	return n
}

// checkpoint returns the position and offset of an element at or shortly before
// position. ok is false if the search must begin at the first element.
func (d *document) checkpoint(value, position, stride int) (found, offset int, ok bool) {
	x := d.indexes[value]
	if x == nil {
		return 0, 0, false
	}
	n := min(position/stride, len(x.checkpoints))
	if n == 0 {
		return 0, 0, false
	}
	return n * stride, x.checkpoints[n-1], true
}

// children yields the items or members of a container, from a position on.
func (d *document) children(container, from int) iter.Seq[child] {
	return func(yield func(child) bool) {
		position, at, ok := d.checkpoint(container, from, childStride)
		if !ok {
			at = jsontext.SkipSpace(d.text, container+1)
		}
		for ; !d.closesAt(at); position++ {
			c := child{position: position, key: at, start: at}
			if d.isObject(container) {
				c.start = d.skipSeparator(d.end(c.key))
			}
			c.end = d.end(c.start)
			if position >= from && !yield(c) {
				return
			}
			at = d.skipSeparator(c.end)
		}
	}
}

func (d *document) childAt(container, position int) (child, bool) {
	for c := range d.children(container, position) {
		return c, true
	}
	return child{}, false
}

// keyOf returns a member's key, with its escapes decoded.
func (d *document) keyOf(member child) string {
	quoted := d.text[member.key:d.end(member.key)]
	if !strings.Contains(quoted, `\`) {
		return quoted[1 : len(quoted)-1]
	}
	key, _, _ := jsontext.Unquote(nil, quoted, 1) // the text is valid
	return string(key)
}

var keySeed = maphash.MakeSeed()

// hashKeys returns the position of the first member with each hash.
func (d *document) hashKeys(object int) map[uint64]int {
	positions := make(map[uint64]int, d.length(object))
	for c := range d.children(object, 0) {
		hash := maphash.String(keySeed, d.keyOf(c))
		if _, seen := positions[hash]; !seen {
			positions[hash] = c.position
		}
	}
	return positions
}

// member returns the first member of an object that has the key.
func (d *document) member(object int, key string) (child, bool) {
	from := 0
	if x := d.indexes[object]; x != nil && x.positions != nil {
		position, ok := x.positions()[maphash.String(keySeed, key)]
		if !ok {
			return child{}, false
		}
		from = position
	}
	for c := range d.children(object, from) {
		if d.keyOf(c) == key {
			return c, true
		}
	}
	return child{}, false
}

// hasKey reports whether an object has key, which must be ASCII. Unlike member it builds no table, so it is for a single look.
func (d *document) hasKey(object int, key string) bool {
	text := d.text[object:d.end(object)]
	if !strings.Contains(text, key) && !strings.Contains(text, `\u00`) {
		return false
	}
	return d.hasKeyBefore(object, key, d.length(object))
}

// hasKeyBefore reports whether a member before the one at position has key.
func (d *document) hasKeyBefore(object int, key string, position int) bool {
	for c := range d.children(object, 0) {
		if c.position == position {
			break
		}
		if d.keyOf(c) == key {
			return true
		}
	}
	return false
}

// repeatsKey reports whether an earlier member of object has the same key as this one.
func (d *document) repeatsKey(object int, member child) bool {
	// A table of a wide object's keys takes longer to build than a first page takes to scan.
	const maxScanned = 4096
	key := d.keyOf(member)
	if member.position <= maxScanned {
		return d.hasKeyBefore(object, key, member.position)
	}
	first, _ := d.member(object, key)
	return first != member
}

// content returns where a scalar's characters lie: for a string, between the quotes.
func (d *document) content(value, end int) (first, last int) {
	if d.isString(value) {
		return value + 1, end - 1
	}
	return value, end
}

// charOffset returns the offset of a scalar's character. position is at most its length.
func (d *document) charOffset(value, position int) int {
	found, at, ok := d.checkpoint(value, position, charStride)
	if !ok {
		at, _ = d.content(value, d.end(value))
	}
	for range position - found {
		at = charEnd(d.text, at)
	}
	return at
}

// charEnd returns the offset just after the character at start, which may be an
// escape, or the two escapes of a surrogate pair.
func charEnd(text string, start int) int {
	const escapeBytes = len(`\u0000`)
	switch {
	case text[start] != '\\':
		_, size := utf8.DecodeRuneInString(text[start:])
		return start + size
	case text[start+1] != 'u':
		return start + 2
	case isHighSurrogate(text[start:]) && strings.HasPrefix(text[start+escapeBytes:], `\u`):
		return start + 2*escapeBytes
	}
	return start + escapeBytes
}

// isHighSurrogate reports whether text starts with an escape from \ud800 to \udbff.
func isHighSurrogate(text string) bool {
	return strings.ContainsRune("dD", rune(text[2])) && strings.ContainsRune("89abAB", rune(text[3]))
}
