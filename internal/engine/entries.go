package engine

import (
	"encoding"
	"encoding/binary"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/segmentio/asm/qsort"

	"github.com/toolgen/toolgen/internal/schema"
)

// Entries starts a member for each key of m, in order, and yields its value to
// be written. taken are the object's other keys, which m may not repeat.
func Entries[M ~map[K]V, K ~string, V any](e *Encoder, m M, taken ...string) iter.Seq[V] {
	return entries(e, m, taken, func(key K) string { return string(key) })
}

// IntEntries is Entries for integer keys.
func IntEntries[M ~map[K]V, K Integer, V any](e *Encoder, m M) iter.Seq[V] {
	return entries(e, m, nil, func(key K) string { return string(appendInt(nil, key)) })
}

// TextEntries is Entries for keys with a MarshalText method.
func TextEntries[M ~map[K]V, V any, K interface {
	comparable
	encoding.TextMarshaler
}](e *Encoder, m M) iter.Seq[V] {
	return entries(e, m, nil, func(key K) string { return e.textKey(key) })
}

func entries[M ~map[K]V, K comparable, V any](e *Encoder, m M, taken []string, keyText func(K) string) iter.Seq[V] {
	return func(yield func(V) bool) {
		const few = 8 // these need no allocation
		members := slices.Grow(make([]mapMember[V], 0, few), len(m))
		for key, value := range m {
			members = append(members, mapMember[V]{keyText(key), value})
		}
		writeSorted(e, members, taken, yield)
	}
}

type mapMember[V any] struct {
	key   string
	value V
}

// writeSorted starts each member in the order of the keys, and yields its value.
func writeSorted[V any](e *Encoder, members []mapMember[V], taken []string, yield func(V) bool) {
	if len(members) >= manyKeys {
		members = sortedByPrefix(members)
	}
	slices.SortFunc(members, func(a, b mapMember[V]) int { return strings.Compare(a.key, b.key) })
	for i, next := range members {
		e.extraKey(next.key)
		if i > 0 && next.key == members[i-1].key || slices.Contains(taken, next.key) {
			e.Fail("the key is repeated")
		}
		if e.err != nil || !yield(next.value) {
			return
		}
	}
}

// manyKeys is the size from which sortedByPrefix saves time.
const manyKeys = 32

// sortedByPrefix sorts members by the start of their keys, with vector instructions. That nearly always
// leaves a full sort nothing to do. The full sort alone costs 100% on a result that is a large map.
func sortedByPrefix[V any](members []mapMember[V]) []mapMember[V] {
	const prefixBytes, recordBytes = 28, 32 // the member's index follows the prefix
	records := make([]byte, recordBytes*len(members))
	for i := range members {
		record := records[recordBytes*i:]
		copy(record[:prefixBytes], members[i].key)
		binary.BigEndian.PutUint32(record[prefixBytes:], uint32(i))
	}
	// A quicksort is safe here, since a map yields its keys in an order that no input controls.
	qsort.Sort(records, recordBytes, nil)
	sorted := make([]mapMember[V], len(members))
	for i := range sorted {
		sorted[i] = members[binary.BigEndian.Uint32(records[recordBytes*i+prefixBytes:])]
	}
	return sorted
}

func (e *Encoder) textKey(key encoding.TextMarshaler) string {
	text, err := key.MarshalText()
	if err != nil {
		e.Fail("has a key that cannot be written: " + err.Error())
	}
	return string(text)
}

func (e *Encoder) extraKey(key string) {
	r := e.entry().rule
	e.rule = schema.Anything
	e.string(key)
	e.buf = append(e.buf, ':')
	// Two keys with invalid UTF-8 can become equal when it is replaced.
	if r.Extra == nil || r.Names != nil && r.Names.CheckText(key) != "" || e.hasUnicode && !utf8.ValidString(key) {
		e.needsRecheck = true
		return
	}
	e.rule = r.Extra
}
