package provider_test

import (
	"testing"

	"github.com/toolgen/toolgen/runtime/provider"
)

var benchInput = object(5, `{"type":"string","description":"What to look for.","minLength":1}`, false)

func BenchmarkList1000(b *testing.B) {
	reg := exact(b, many(1000, benchInput)...)
	for _, p := range provider.All() {
		b.Run(p.Name(), func(b *testing.B) {
			list(b, p, reg, provider.MaxTools(0))
			b.ReportAllocs()
			for b.Loop() {
				list(b, p, reg, provider.MaxTools(0))
			}
		})
	}
}

func BenchmarkTurn(b *testing.B) {
	reg := exact(b, echo("f", benchInput))
	for _, p := range provider.All() {
		b.Run(p.Name(), func(b *testing.B) {
			c := call{"f", `{"p0":"go","p1":"tools"}`}
			if p == provider.OpenAI || p == provider.OpenAIResponses {
				c.args = `{"p0":"go","p1":"tools","p2":null,"p3":null,"p4":null}`
			}
			body := response(p, c, c, c)
			b.ReportAllocs()
			for b.Loop() {
				if turn, err := p.Turn(b.Context(), reg, body); err != nil || turn.Outcomes[2].Err != nil {
					b.Fatal(turn, err)
				}
			}
		})
	}
}
