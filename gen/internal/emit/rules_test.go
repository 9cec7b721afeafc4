package emit

import (
	"testing"

	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
)

func TestOnlyRulesThatCannotFailAreLeftOut(t *testing.T) {
	signed, moment := &model.Type{Kind: model.Int, Bits: 8}, &model.Type{Kind: model.Time}
	unsigned := &model.Type{Kind: model.Int, Bits: 8, Unsigned: true}
	huge := &model.Type{Kind: model.Int, Bits: 64, Unsigned: true}
	for _, c := range []struct {
		t      *model.Type
		schema string
		want   bool
	}{
		{signed, `{"type":"integer","minimum":-128,"maximum":127}`, true},
		{signed, `{"type":"integer","minimum":-127,"maximum":127}`, false},
		{signed, `{"type":"integer","minimum":-128,"exclusiveMaximum":127}`, false},
		{signed, `{"type":"integer","enum":[-128,127]}`, false},
		{unsigned, `{"type":"integer","minimum":0,"maximum":255}`, true},
		{unsigned, `{"type":"integer","minimum":1,"maximum":255}`, false},
		{unsigned, `{"type":"integer","minimum":0,"maximum":254}`, false},
		{unsigned, `{"type":"integer","minimum":0,"maximum":255,"multipleOf":5}`, false},
		{huge, `{"type":"integer","minimum":0,"maximum":10000000000000000000}`, false},
		{moment, `{"type":"string","format":"date-time"}`, true},
		{moment, `{"type":"string","format":"date-time","pattern":"Z$"}`, false},
	} {
		spec, _, _ := schema.CompileStatic(jsontree.MustParse(c.schema))
		if got := alwaysPasses(c.t, spec); got != c.want {
			t.Errorf("%s: got %t", c.schema, got)
		}
	}
}
