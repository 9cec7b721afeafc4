package suite

import (
	"context"
	"errors"
	"strings"
	"testing"
)

func TestSidesAgree(t *testing.T) {
	for _, w := range workloads() {
		t.Run(w.name, func(t *testing.T) {
			if err := w.agree(t.Context()); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestEverySideGivesTheFunctionsResult(t *testing.T) {
	const want = `{"path":"a.go","bytes":3}`
	for _, s := range sides(newTool("write_file", WriteFile)) {
		got, err := s.bind([]byte(`{"content":"\n\t\"","path":"a.go"}`))(t.Context())
		// Sides that pass the result through a map sort its keys.
		if err != nil || (string(got) != want && string(got) != `{"bytes":3,"path":"a.go"}`) {
			t.Errorf("%s gave %s, %v; want %s", s.name, got, err, want)
		}
	}
}

// fake is a side that gives one result, but refuses arguments that hold the word "bad".
func fake(name string, k kind, result string) side {
	return side{name, k, func(args []byte) call {
		return func(context.Context) ([]byte, error) {
			if strings.Contains(string(args), "bad") {
				return nil, errors.New("refused")
			}
			return []byte(result), nil
		}
	}}
}

func TestDisagreementIsFound(t *testing.T) {
	a := fake("a", schemaValidator, `1`)
	for want, w := range map[string]workload{
		"a (-) and b (+) disagree":         {sides: []side{a, fake("b", bareDecoder, `2`)}},
		"result of b is not JSON":          {sides: []side{a, fake("b", bareDecoder, `{`)}},
		"a failed: refused":                {sides: []side{a}, args: "bad"},
		"a accepted the arguments":         {sides: []side{a}, args: "good", refused: true},
		"a accepted `ok` in place of `go`": {sides: []side{a}, args: "good", breaks: []edit{{"go", "bad"}, {"go", "ok"}}},
		"no `absent` to replace":           {sides: []side{a}, args: "good", breaks: []edit{{"absent", "bad"}}},
	} {
		if err := w.agree(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
