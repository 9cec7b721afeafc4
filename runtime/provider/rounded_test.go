package provider_test

import (
	"strings"
	"testing"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/provider"
)

func TestRoundedIntegersAreRefused(t *testing.T) {
	reg := runtime.NewRegistry()
	check(t, reg.Register(echo("f", `{"properties":{"id":{"type":"integer"},"mass":{"type":"number"},"any":{},
		"rows":{"type":"array","items":{"$ref":"#/$defs/Row"}}},
		"$defs":{"Row":{"anyOf":[{"type":"null"},{"type":"object","properties":{"id":{"type":["integer","string"]},"mass":{"type":"number"}}}]}}}`)))
	for args, refusedAt := range map[string]string{
		`{"id":9007199254740991}`:       "",
		`{"id":9007199254740993}`:       "", // no float64 is printed so
		`{"id":"1234567890123456800"}`:  "",
		`{"mass":1234567890123456800}`:  "",
		`{"rows":[{"mass":5.97e18}]}`:   "",
		`{"any":5.97e24}`:               "",
		`{"id":9007199254740992}`:       "/id",
		`{"id":-1234567890123456800}`:   "/id",
		`{"id":1234567890123456768}`:    "/id",
		`{"id":1.2345678901234568e+29}`: "/id",
		`{"any":{"a/b":1E18}}`:          "/any/a~1b",
		`{"rows":[null,{"id":1e18}]}`:   "/rows/1/id",
	} {
		for _, p := range provider.All() {
			calls, err := p.Calls(t.Context(), reg, response(p, call{"f", args}))
			check(t, err)
			err = reg.CallAll(t.Context(), calls)[0].Err
			if refusedAt == "" || p != provider.Gemini && p != provider.Ollama {
				check(t, err)
			} else if runtime.FailureOf(err) != runtime.FailedArguments || !strings.Contains(err.Error(), refusedAt+": may have lost digits") {
				t.Errorf("%s with %s: %v", p.Name(), args, err)
			}
		}
	}
}
