package runtime

import (
	"crypto/sha256"
	"encoding/binary"
	"math"
	"reflect"
	"slices"
	"sync"

	"github.com/toolgen/toolgen/internal/jsontext"
)

// A sight is the part of a [Caller] that a result may depend on, besides the
// Run's user and ID.
type sight struct {
	credentials Credentials
	vars        map[string]any
	provided    *provision
	injected    []any
	defaults    string // that hooks gave this caller, where the arguments do not show them
}

func (s *sight) isEmpty() bool {
	return len(s.credentials) == 0 && len(s.vars) == 0 && s.provided == nil && s.injected == nil && s.defaults == ""
}

// A fingerprint spells out values so that only equal ones are spelt alike. Cache
// keys hold its digest, and so keep no value alive, however large.
type fingerprint struct {
	text []byte
	// local is set if it names a pointer, which means nothing to another process.
	local bool
	// incomparable is set if some value cannot be told from others.
	incomparable bool
}

const (
	// A larger or deeper value counts as incomparable, which also ends a cycle.
	maxFingerprintBytes, maxFingerprintDepth = 1 << 20, 32
	// A longer string is spelt as its digest.
	longestSpelt = 256
)

var fingerprints = sync.Pool{New: func() any { return new(fingerprint) }}

func newFingerprint() *fingerprint { return fingerprints.Get().(*fingerprint) }

func (f *fingerprint) release() {
	clear(f.text) // it holds credentials
	*f = fingerprint{text: f.text[:0]}
	fingerprints.Put(f)
}

func (f *fingerprint) number(n uint64) { f.text = binary.AppendUvarint(f.text, n) }

func (f *fingerprint) flag(set bool) bool {
	if set {
		f.number(1)
	} else {
		f.number(0)
	}
	return set
}

func (f *fingerprint) string(s string) {
	f.number(uint64(len(s)))
	if len(s) > longestSpelt {
		sum := sha256.Sum256(jsontext.ReadOnly(s))
		f.text = append(f.text, sum[:]...)
		return
	}
	f.text = append(f.text, s...)
}

func (f *fingerprint) sight(s *sight) {
	var room [8]string
	f.string(s.defaults)
	f.number(uint64(len(s.credentials)))
	for _, name := range sortedKeys(room[:0], s.credentials) {
		f.string(name)
		f.string(s.credentials[name])
	}
	f.number(uint64(len(s.vars)))
	for _, name := range sortedKeys(room[:0], s.vars) {
		f.string(name)
		f.dynamic(reflect.ValueOf(s.vars[name]), walk{readsMaps: true})
	}
	for p := s.provided; f.flag(p != nil); p = p.earlier {
		f.typeName(reflect.TypeOf(p.declared).Elem())
		f.dynamic(reflect.ValueOf(p.value), walk{})
	}
	for _, value := range s.injected {
		f.dynamic(reflect.ValueOf(value), walk{})
	}
}

func sortedKeys[M ~map[string]V, V any](keys []string, m M) []string {
	for key := range m {
		keys = append(keys, key)
	}
	slices.Sort(keys)
	return keys
}

// A walk is how a value was reached.
type walk struct {
	depth int
	// readsMaps holds for a Run's plain data, which does not change while in use.
	// Any other map may be guarded by a lock, and to read it could end the process.
	readsMaps bool
}

func (f *fingerprint) typeName(t reflect.Type) {
	f.string(t.String())
	for t.Name() == "" && (t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice || t.Kind() == reflect.Map) {
		t = t.Elem()
	}
	f.string(t.PkgPath())
}

// dynamic spells the value that an interface holds, or its absence.
func (f *fingerprint) dynamic(v reflect.Value, w walk) {
	if f.flag(v.IsValid()) {
		f.typeName(v.Type())
		f.value(v, w)
	}
}

func (f *fingerprint) value(v reflect.Value, w walk) {
	w.depth++
	if f.incomparable || w.depth > maxFingerprintDepth || len(f.text) > maxFingerprintBytes {
		f.incomparable = true
		return
	}
	switch kind := v.Kind(); {
	case kind == reflect.String:
		f.string(v.String())
	case kind == reflect.Bool:
		f.flag(v.Bool())
	case v.CanInt():
		f.number(uint64(v.Int()))
	case v.CanUint():
		f.number(v.Uint())
	case v.CanFloat():
		f.number(math.Float64bits(v.Float()))
	case v.CanComplex():
		f.number(math.Float64bits(real(v.Complex())))
		f.number(math.Float64bits(imag(v.Complex())))
	case kind == reflect.Interface:
		f.dynamic(v.Elem(), w)
	case kind == reflect.Struct:
		for i := range v.NumField() {
			f.value(v.Field(i), walk{depth: w.depth})
		}
	case kind == reflect.Array:
		f.items(v, w)
	case f.flag(v.IsNil()):
	case kind == reflect.Slice:
		f.items(v, w)
	case kind == reflect.Map && w.readsMaps:
		f.entries(v, w)
	case kind == reflect.Pointer || kind == reflect.Chan:
		f.pointer(v)
	default:
		f.incomparable = true
	}
}

func (f *fingerprint) items(v reflect.Value, w walk) {
	if v.Kind() == reflect.Slice && v.Type().Elem().Kind() == reflect.Uint8 {
		f.string(jsontext.View(v.Bytes()))
		return
	}
	f.number(uint64(v.Len()))
	for i := 0; i < v.Len() && !f.incomparable; i++ {
		f.value(v.Index(i), w)
	}
}

// entries spells a map's entries, and then puts them in order.
func (f *fingerprint) entries(v reflect.Value, w walk) {
	f.number(uint64(v.Len()))
	start := len(f.text)
	var entries []string
	for key, value := range v.Seq2() {
		from := len(f.text)
		f.value(key, w)
		f.value(value, w)
		if f.incomparable {
			return
		}
		entries = append(entries, string(f.text[from:]))
	}
	slices.Sort(entries)
	f.text = f.text[:start]
	for _, entry := range entries {
		f.text = append(f.text, entry...)
	}
}

func (f *fingerprint) pointer(v reflect.Value) {
	if v.Kind() == reflect.Pointer && v.Type().Elem().Size() == 0 {
		return // there is nothing behind it to differ
	}
	serial, ok := serialOf((*byte)(v.UnsafePointer()))
	f.number(serial)
	f.local = true
	f.incomparable = !ok
}
