package runtime_test

import (
	"testing"

	"github.com/toolgen/toolgen/internal/schema"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/codec"
	"github.com/toolgen/toolgen/runtime/codec/rule"
)

// withRules returns a tool as generated from the schema text, whose rules let n be at most 5. built counts their uses.
func withRules(text string, built *int) runtime.Tool {
	input := func() rule.Rule {
		*built++
		return rule.Object(rule.Optional("n", rule.Integer().With("maximum", 5)).Default(1))
	}
	return bound(text, codec.Binding{Input: input, SchemaSum: schema.Checksum(text, "")})
}

func TestGeneratedRulesAreBuiltOnceAndNeedNoSchemaText(t *testing.T) {
	var built int
	r := newRig(t).with(withRules("not JSON", &built))
	if built != 0 {
		t.Error("the rules were built before a call")
	}
	r.gives("t", `{}`, `{"n":1}`)
	_ = r.refuses("t", `{"n":6}`, "/n")
	if built != 1 {
		t.Errorf("the rules were built %d times", built)
	}
}

func TestAReplacedSchemaOverrulesGeneratedRules(t *testing.T) {
	tool := withRules(`{"type":"object","properties":{"n":{"type":"integer","default":1,"maximum":5}}}`, new(int))
	tool.InputSchema = []byte(`{"type":"object","properties":{"n":{"type":"integer","minimum":6}}}`)
	r := newRig(t).with(tool)
	r.gives("t", `{"n":6}`, `{"n":6}`)
	_ = r.refuses("t", `{"n":5}`, "/n")
}
