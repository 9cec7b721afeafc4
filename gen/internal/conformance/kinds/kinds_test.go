package kinds

import (
	"errors"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/gen/internal/conformance/oracle"
	"github.com/toolgen/toolgen/runtime"
)

// twin is All for encoding/json.
type twin struct {
	Plain
	Wait   oracle.Duration `json:"wait,omitempty"`
	Shapes []*twinShape    `json:"shapes,omitempty"`
}

type twinShape struct{ oracle.Union }

func (s *twinShape) UnmarshalJSON(data []byte) error { return s.Choose(data, new(Circle), new(*Label)) }

type sample struct{ name, args string }

var accepted = []sample{
	{"integers", `{"int":-9223372036854775808,"uint":65535,"quoted":"-12"}`},
	{"floats", `{"float":0.1,"pair":[1.5,-2e-7]}`},
	{"big numbers", `{"number":0.10000000000000000001,"big":123456789012345678901234567890}`},
	{"text", `{"text":"h\u00e9llo \ud83d\ude00","color":"green","bool":true}`},
	{"time", `{"time":"2026-03-01T08:00:00.5+02:00"}`},
	{"duration", `{"wait":"1h30m"}`},
	{"text methods", `{"host":"2001:db8::1"}`},
	{"JSON methods", `{"own":{"a":[1,2]}}`},
	{"bytes", `{"bytes":"aGVsbG8sIHdvcmxk"}`},
	{"map", `{"by_id":{"1":"a","-2":"b","30":"c"}}`},
	{"set", `{"set":[0.25,1,2.5,3]}`},
	{"recursion", `{"tree":{"n":2,"kids":[{"kids":[{}]},{"n":-1}]}}`},
	{"any", `{"any":{"a":[1.50,"b",null,true]}}`},
	{"raw", `{"raw":{"a": [1.50, "b"]}}`},
	{"union", `{"shapes":[{"kind":"circle","r":2},{"a":1,"kind":"label"}]}`},
	{"repairs", `{"int":"5","bool":"true","color":"RED","set":"[1, \"2\"]","tree":"{\"n\":null}","uint":null}`},
}

var refused = []sample{
	{"wrong type", `{"int":{"a":1}}`},
	{"unknown key", `{"colour":"red"}`},
	{"several problems", `{"uint":-1,"text":"!","set":[1,1.0],"shapes":[{"kind":"square"}],"bool":1,"bool":true}`},
	{"cut off", `{"tree":{"kids":[{"n":1`},
}

// The library and encoding/json take seconds over the largest exponents that they allow.
var hugeExponent = regexp.MustCompile(`[eE][-+]?0*[1-9][0-9]{3}`)

func FuzzArguments(f *testing.F) {
	for _, s := range append(accepted, refused...) {
		f.Add([]byte(s.args))
	}
	observe = oracle.Receive
	f.Cleanup(func() { observe = func(any) {} })
	judge := oracle.NewJudge(oracle.Subject{Tool: Tools()[0], Twin: reflect.TypeFor[twin]()})
	f.Fuzz(func(t *testing.T, args []byte) {
		if hugeExponent.Match(args) {
			t.Skip()
		}
		if err := judge.Check(args); err != nil {
			t.Fatalf("%q\n%v", args, err)
		}
	})
}

func registry(tb testing.TB, options ...runtime.Option) *runtime.Registry {
	tb.Helper()
	reg := runtime.NewRegistry(options...)
	if err := reg.Register(Tools()...); err != nil {
		tb.Fatal(err)
	}
	return reg
}

func TestDefaultLimits(t *testing.T) {
	nested := func(depth int) string {
		return `{"any":` + strings.Repeat("[", depth-1) + strings.Repeat("]", depth-1) + "}"
	}
	padded := func(size int) string { return "{" + strings.Repeat(" ", size-2) + "}" }
	reg := registry(t)
	for name, c := range map[string]struct{ args, refusal string }{
		"at the depth":      {nested(128), ""},
		"past the depth":    {nested(129), "nested deeper than 128 levels"},
		"far past it":       {nested(1 << 20), "nested deeper than 128 levels"},
		"past it in a tree": {`{"tree":` + strings.Repeat(`{"kids":[`, 1000), "nested deeper than 128 levels"},
		"at the size":       {padded(32 << 20), ""},
		"past the size":     {padded(32<<20 + 1), "the limit is 33554432"},
		"at the digits":     {`{"big":` + strings.Repeat("7", 4096) + "}", ""},
		"past the digits":   {`{"big":` + strings.Repeat("7", 4097) + "}", "must fit in 4096 digits"},
		"a huge exponent":   {`{"set":[1e999999999999]}`, "must fit in 4096 digits"},
	} {
		_, err := reg.Call(t.Context(), "echo", []byte(c.args))
		if (err == nil) != (c.refusal == "") || err != nil && !strings.Contains(err.Error(), c.refusal) {
			t.Errorf("%s: got %.200v, want %q", name, err, c.refusal)
		}
	}
}

func TestNoValueKeepsTheBuffer(t *testing.T) {
	var got any
	observe = func(v any) { got = v }
	defer func() { observe = func(any) {} }()
	reg := registry(t)
	call := func(args []byte) any {
		if _, err := reg.Call(t.Context(), "echo", args); err != nil {
			t.Fatal(err)
		}
		return got
	}
	for _, s := range accepted {
		buffer := []byte(s.args)
		first := call(buffer)
		clear(buffer)
		call([]byte(`{"text":"\u0078xxxxxxxxxxxxxxxxxxxxxxxxxxxxxx","raw":[0,0,0,0,0,0,0,0,0,0]}`)) // reuses the pooled buffers
		if again := call([]byte(s.args)); !reflect.DeepEqual(first, again) {
			t.Errorf("%s: became %+v, want %+v", s.name, first, again)
		}
	}
}

func BenchmarkAccepted(b *testing.B) { measure(b, accepted, false) }
func BenchmarkRefused(b *testing.B)  { measure(b, refused, true) }

func measure(b *testing.B, samples []sample, wantRefusal bool) {
	reg := registry(b)
	for _, s := range samples {
		b.Run(s.name, func(b *testing.B) {
			b.ReportAllocs()
			ctx, args := b.Context(), []byte(s.args)
			for b.Loop() {
				_, err := reg.Call(ctx, "echo", args)
				if _, isRefusal := errors.AsType[*runtime.ArgumentError](err); isRefusal != wantRefusal || !isRefusal && err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
