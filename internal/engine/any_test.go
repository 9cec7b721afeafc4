package engine_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"math/big"
	"net/http"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/toolgen/toolgen/runtime"
)

type (
	inner struct {
		A, B   int
		Tagged int `json:"C"`
	}
	Rival struct{ B, C, D int }
	Left  struct{ Rival }
	Right struct{ *Rival }
	Count int
	// Loud marshals itself only where it has an address.
	Loud  string
	Level uint8
	Odd   int
	Chain struct {
		*Chain
		Next *Chain `json:"next,omitempty"`
	}
)

func (l *Loud) MarshalJSON() ([]byte, error) { return json.Marshal(strings.ToUpper(string(*l))) }
func (l Level) MarshalText() ([]byte, error) { return fmt.Appendf(nil, "level %d", uint8(l)), nil }
func (o *Odd) IsZero() bool                  { return *o%2 == 0 }

func TestAnyIsWrittenAsEncodingJSONWould(t *testing.T) {
	type embeds struct {
		inner
		*Rival
		Count
		A string
	}
	type options struct {
		Skipped int             `json:"-"`
		Spaced  int             `json:"a b"`
		Empty   []int           `json:",omitempty"`
		Float   float64         `json:",omitempty"`
		Struct  struct{}        `json:",omitempty"`
		Time    time.Time       `json:",omitzero"`
		Later   *time.Time      `json:",omitzero"`
		Odd     Odd             `json:",omitzero"`
		Zero    [2]int          `json:",omitzero"`
		Text    string          `json:",string"`
		Number  *float32        `json:",string"`
		Digits  json.Number     `json:",string"`
		Level   Level           `json:",string"`
		Raw     json.RawMessage `json:"raw"`
		Loud    Loud
		Any     any
		private int
	}
	full := options{
		Empty: []int{1}, Float: 1e21, Time: time.Unix(1e9, 5).UTC(), Later: new(time.Time), Odd: 3, Zero: [2]int{0, 1},
		Text: `a"b`, Number: new(float32(0.1)), Digits: "1.50", Level: 2, Raw: []byte(`{ "b":1, "a":[ ] }`), Loud: "hey",
		Any: []any{time.Second, []any(nil), map[string]any(nil)}, private: 1,
	}
	type diamond struct {
		Left
		Right
	}
	for _, value := range []any{
		options{}, options{Odd: 2}, full, &full, []options{full}, map[string]options{"k": full},
		embeds{}, embeds{inner{1, 2, 3}, &Rival{4, 5, 6}, 7, "a"}, diamond{}, Chain{Next: &Chain{}},
		[]byte("abc"), []byte(nil), [2]byte{1, 2}, []Level{1}, []string(nil), []string{"<\xff>\n"}, (*int)(nil), new(new(1)),
		map[int]bool{10: true, 9: false}, map[uint8]int{1: 1}, map[Level]int{1: 1}, map[Loud]Loud{"a": "b"}, map[string]int(nil),
		map[netip.Addr]int{netip.IPv6Loopback(): 1}, big.NewInt(5), uint64(math.MaxUint64), int8(-3), float32(1e-7),
	} {
		var want bytes.Buffer
		encoder := json.NewEncoder(&want)
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(value); err != nil {
			t.Fatal(err)
		}
		writes(t, value, strings.NewReplacer("\n", "", `\ufffd`, "\ufffd").Replace(want.String()))
	}
}

func writes(t *testing.T, value any, want string) {
	t.Helper()
	if res, err := runtime.NewResult(value); err != nil || string(res.JSON) != want {
		t.Errorf("%T gave %s, %v\nwant %s", value, res.JSON, err, want)
	}
}

func TestValuesWithNoJSONForm(t *testing.T) {
	var loop any
	loop = &loop
	chain := &Chain{}
	chain.Next = chain
	for want, value := range map[string]any{
		"is cyclic":                    loop,
		"or nested deeper":             chain,
		"/F: has the type func()":      struct{ F func() }{},
		"/1: is NaN":                   []float64{1, math.NaN()},
		"has keys of the type float64": map[float64]int{1: 1},
	} {
		if res, err := runtime.NewResult(value); !errors.Is(err, runtime.ErrInvalidResult) || !strings.Contains(err.Error(), want) {
			t.Errorf("%T gave %.40s, %.200v; want %q", value, res.JSON, err, want)
		}
	}
}

type (
	apiError struct {
		Code int `json:"code"`
	}
	opaqueError struct{ text string }
	jsonError   struct{}
)

func (*apiError) Error() string                { return "over quota" }
func (e *opaqueError) Error() string           { return e.text }
func (jsonError) Error() string                { return "unused" }
func (jsonError) MarshalJSON() ([]byte, error) { return []byte(`{"own":true}`), nil }

func TestAnErrorIsItsText(t *testing.T) {
	type report struct {
		Err, None error
		Any       any
		Typed     *apiError
		Opaque    *opaqueError
	}
	missing := &fs.PathError{Op: "open", Path: "a", Err: fs.ErrNotExist}
	writes(t, missing, `"open a: file does not exist"`)
	writes(t, map[string]any{"e": []any{context.DeadlineExceeded}}, `{"e":["context deadline exceeded"]}`)
	writes(t, map[int][]error{1: {nil, (*apiError)(nil), &apiError{}, jsonError{}}}, `{"1":[null,null,"over quota",{"own":true}]}`)
	writes(t, []report{{Err: errors.New("a"), Any: errors.New("b"), Typed: &apiError{429}, Opaque: &opaqueError{"c"}}},
		`[{"Err":"a","None":null,"Any":"b","Typed":{"code":429},"Opaque":"c"}]`)
}

type (
	dump      struct{ Responses []*http.Response }
	dumpError struct{ dump }
)

func (d dump) MarshalJSON() ([]byte, error) { return json.Marshal(d.Responses[0].Header) }
func (dumpError) Error() string             { return "refused" }

func TestHTTPMessagesAreNeverWritten(t *testing.T) {
	type renamed http.Response
	type page struct {
		*http.Response
		NextPage int
	}
	type holder struct {
		Request http.Request
		Any     any
		Page    page
	}
	header := http.Header{"Authorization": {"token"}}
	request, response := &http.Request{Header: header}, &http.Response{Header: header}
	own := dump{[]*http.Response{response}}
	writes(t, request, `null`)
	writes(t, []any{*response, &response, (*renamed)(response), own, &own, dumpError{own}}, `[null,null,null,null,null,"refused"]`)
	writes(t, map[string][]*http.Request{"sent": {request}}, `{"sent":[null]}`)
	writes(t, &holder{*request, response, page{response, 2}}, `{"Any":null,"Page":{"NextPage":2}}`)
}
