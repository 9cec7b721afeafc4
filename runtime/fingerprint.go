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

// A fingerprint serializes values so that only equal ones give the same bytes.
// Cache keys hold its digest, and so keep no value alive, however large.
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
	// A longer string is written as its digest.
	maxInlineString = 256
)

var fingerprints = sync.Pool{New: func() any { return new(fingerprint) }}

// fingerprintOf returns a digest of a call's normalized arguments and its caller's inputs.
// local is set if it means nothing to another process. There is none if some input cannot be compared.
func fingerprintOf(args []byte, in *callerInputs) (sum [sha256.Size]byte, local, ok bool) {
	f := fingerprints.Get().(*fingerprint)
	f.string(jsontext.View(args))
	f.inputs(in)
	sum, local, ok = sha256.Sum256(f.text), f.local, !f.incomparable

	clear(f.text) // it holds credentials
	*f = fingerprint{text: f.text[:0]}
	fingerprints.Put(f)
	return sum, local, ok
}

func (f *fingerprint) number(n uint64) { f.text = binary.AppendUvarint(f.text, n) }

// flag writes set, and returns it.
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
	if len(s) > maxInlineString {
		sum := sha256.Sum256(jsontext.ReadOnly(s))
		f.text = append(f.text, sum[:]...)
		return
	}
	f.text = append(f.text, s...)
}

func (f *fingerprint) inputs(in *callerInputs) {
	var buffer [8]string
	f.string(in.defaultsHash)
	f.number(uint64(len(in.credentials)))
	for _, name := range sortedKeys(buffer[:0], in.credentials) {
		f.string(name)
		f.string(in.credentials[name])
	}
	f.number(uint64(len(in.vars)))
	for _, name := range sortedKeys(buffer[:0], in.vars) {
		f.string(name)
		f.typedValue(reflect.ValueOf(in.vars[name]), position{readsMaps: true})
	}
	for p := in.provided; f.flag(p != nil); p = p.earlier {
		f.typeName(reflect.TypeOf(p.declared).Elem())
		f.typedValue(reflect.ValueOf(p.value), position{})
	}
	for _, value := range in.injected {
		f.typedValue(reflect.ValueOf(value), position{})
	}
}

func sortedKeys[M ~map[string]V, V any](keys []string, m M) []string {
	for key := range m {
		keys = append(keys, key)
	}
	slices.Sort(keys)
	return keys
}

// A position says where in an input a value lies.
type position struct {
	depth int
	// readsMaps is set within a Run's Vars, which do not change while in use. Any other
	// map may be guarded by a lock, and to read it during a write would crash the process.
	readsMaps bool
}

func (f *fingerprint) typeName(t reflect.Type) {
	f.string(t.String())
	for t.Name() == "" && (t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice || t.Kind() == reflect.Map) {
		t = t.Elem()
	}
	f.string(t.PkgPath())
}

// typedValue writes the value that an interface holds with its type, or its absence.
func (f *fingerprint) typedValue(v reflect.Value, at position) {
	if f.flag(v.IsValid()) {
		f.typeName(v.Type())
		f.value(v, at)
	}
}

func (f *fingerprint) value(v reflect.Value, at position) {
	at.depth++
	if f.incomparable || at.depth > maxFingerprintDepth || len(f.text) > maxFingerprintBytes {
		f.incomparable = true
		return
	}
	kind := v.Kind()
	switch {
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
		f.typedValue(v.Elem(), at)
	case kind == reflect.Struct:
		for i := range v.NumField() {
			f.value(v.Field(i), position{depth: at.depth})
		}
	case kind == reflect.Array:
		f.items(v, at)
	case f.flag(v.IsNil()): // the remaining kinds can be nil, and then the flag is all
	case kind == reflect.Slice:
		f.items(v, at)
	case kind == reflect.Map && at.readsMaps:
		f.entries(v, at)
	case kind == reflect.Pointer || kind == reflect.Chan:
		f.pointer(v)
	default:
		f.incomparable = true
	}
}

func (f *fingerprint) items(v reflect.Value, at position) {
	if v.Kind() == reflect.Slice && v.Type().Elem().Kind() == reflect.Uint8 {
		f.string(jsontext.View(v.Bytes()))
		return
	}
	f.number(uint64(v.Len()))
	for i := 0; i < v.Len() && !f.incomparable; i++ {
		f.value(v.Index(i), at)
	}
}

// entries writes a map's entries, and then puts them in order.
func (f *fingerprint) entries(v reflect.Value, at position) {
	f.number(uint64(v.Len()))
	start := len(f.text)
	var entries []string
	for key, value := range v.Seq2() {
		from := len(f.text)
		f.value(key, at)
		f.value(value, at)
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
	id, ok := pointerID((*byte)(v.UnsafePointer()))
	f.number(id)
	f.local = true
	f.incomparable = !ok
}
