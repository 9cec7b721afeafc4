package engine

import (
	"context"
	"fmt"
	"math/big"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
)

// decoded runs read as generated code would, and words the problems.
func decoded(args string, r *schema.Rule, read func(d *Decoder)) string {
	p := &Plan{DecodeRule: r, DecodeOptions: *lenient, Function: Bind(func(d *Decoder) bool {
		read(d)
		return true
	}, nil)}
	_, problems := p.Decode(context.Background(), []byte(args))
	return Describe(problems, "; ")
}

type (
	price   struct{ big.Rat }
	anyText struct{}
)

func (anyText) UnmarshalText([]byte) error { return nil }
func (anyText) UnmarshalJSON([]byte) error { return nil }

func TestHugeExponentsAreRefused(t *testing.T) {
	for text, refused := range map[string]bool{
		"1.5e300": false, "-1e-4096": false, "0x1e999999": false, "0x1p1000": false,
		"1e4097": true, "1E-999999": true, "1e9_999_99": true, "0x1p-9999999": true, "0b1e99999": true, "1e99999999999999999999": true,
	} {
		for name, read := range map[string]func(d *Decoder){
			"Rat":      func(d *Decoder) { Text(d, new(big.Rat)) },
			"Float":    func(d *Decoder) { Text(d, new(big.Float)) },
			"embedded": func(d *Decoder) { Text(d, new(price)) },
		} {
			if got := decoded(`"`+text+`"`, schema.Anything, read); strings.Contains(got, "out of range") != refused {
				t.Errorf("%s as %s: got %q", text, name, got)
			}
		}
	}
	if got := decoded(`"1e99999"`, schema.Anything, func(d *Decoder) { Text(d, anyText{}) }); got != "" {
		t.Errorf("an identifier that looks like a number: %s", got)
	}
}

func TestExponentsAddUp(t *testing.T) {
	decimal := jsontree.NewObject().Set("pattern", jsontree.NewString(schema.DecimalPattern))
	r := schema.Compile(jsontree.NewObject().Set("items", decimal))
	for item, read := range map[string]func(d *Decoder){
		`1e999`:    func(d *Decoder) { BigInt(d, new(big.Int)) },
		`2e999`:    func(d *Decoder) { JSON(d, anyText{}) },
		`"1e999"`:  func(d *Decoder) { JSON(d, anyText{}) },
		`"1e-999"`: func(d *Decoder) { Text(d, anyText{}) },
	} {
		for n, refused := range map[int]bool{1000: false, 2000: true} {
			got := decoded("["+strings.Repeat(item+",", n)+item+"]", r, func(d *Decoder) {
				for d.Array(); d.Element(); {
					read(d)
				}
			})
			if strings.Contains(got, "stand for more than") != refused {
				t.Errorf("%d times %s: got %q", n, item, got)
			}
		}
	}
}

func TestSlicesKeepLittleSpareRoom(t *testing.T) {
	for _, n := range []int{1, 5, 17, 300} {
		row := "[" + strings.Repeat("1,", n-1) + "1]"
		var v any
		decoded(`{"a":`+row+`,"b":[`+strings.Repeat(row+",", 500)+row+"]}", schema.Anything, func(d *Decoder) { Any(d, &v) })
		object, _ := v.(map[string]any)
		rows, _ := object["b"].([]any)
		used, held := 0, 0
		for _, row := range append(rows, object["a"]) {
			items, _ := row.([]any)
			used, held = used+len(items), held+cap(items)
		}
		if used != 502*n || held > 2*used {
			t.Errorf("rows of %d hold room for %d items, and have %d", n, held, used)
		}
	}
}

func TestRepeatsAreFoundAtAnyDepth(t *testing.T) {
	const text = `{"type":"array","uniqueItems":true,"items":{"type":"object","properties":{"in":{"$ref":"#"},"n":{"type":"integer"}}}}`
	long := `"` + strings.Repeat("x", 200) + `"`
	one := `{"s":` + long + `,"in":[{"n":1},{"s":` + long + `}],"n":2}`
	for other, repeats := range map[string]bool{
		`{"n":"2.0","in":[{"n":"1"},{"s":` + long + `}],"s":` + long + `}`: true,
		`{"n":2,"in":[{"s":` + long + `},{"n":1}],"s":` + long + `}`:       false,
	} {
		got := normal(text, `[{},{"in":[`+one+`,`+other+`]}]`)
		if strings.HasPrefix(got, "/1/in: must have no repeated items, but items 0 and 1") != repeats {
			t.Errorf("got %.200s", got)
		}
	}
}

func TestCaseRepairInALongEnum(t *testing.T) {
	values := []string{"twin", "TWIN", "kelvin", "ÉTÉ"}
	for i := range 100 {
		values = append(values, fmt.Sprint("v", i))
	}
	text := jsontree.NewObject().Set("enum", jsontree.NewStrings(values...)).String()
	for sent, want := range map[string]string{`"V42"`: `"v42"`, `"été"`: `"ÉTÉ"`, `"\u212Aelvin"`: `"kelvin"`, `"Twin"`: "must be", `"v"`: "must be"} {
		if got := normal(text, sent); !strings.HasPrefix(got, want) {
			t.Errorf("%s: got %.60s, want %s", sent, got, want)
		}
	}
}

func TestPathsAreBounded(t *testing.T) {
	level := `{"` + strings.Repeat("k", 300) + `":`
	got := checked(t.Context(), `{"type":"object","additionalProperties":{"$ref":"#"}}`, strings.Repeat(level, 100)+"1"+strings.Repeat("}", 100))
	if !strings.HasSuffix(got, "got 1") || len(got) > 2*maxPathBytes {
		t.Errorf("got %d bytes: %.100s", len(got), got)
	}
}
