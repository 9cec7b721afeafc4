package provider

import (
	"context"
	"math"
	"slices"
	"strconv"

	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/translate"
)

// RefuseRounded is [runtime.Middleware] for calls that a framework has read through
// float64. It refuses an integer that may have lost digits there, and asks for it as
// a string, which the registry's repairs read exactly. [Gemini] and [Ollama] do so themselves.
func RefuseRounded(next runtime.Handler) runtime.Handler {
	return func(ctx context.Context, req runtime.Request) (runtime.Result, error) {
		if err := checkRounded(ctx, runtime.RegistryFrom(ctx), &req); err != nil {
			return runtime.Result{}, err
		}
		return next(ctx, req)
	}
}

// maxRounded is how many rounded numbers one error lists.
const maxRounded = 20

// checkRounded returns an *ArgumentError if the call has numbers that may have lost digits.
// With no registry or no such tool, no parameter is known to take an approximate number.
func checkRounded(ctx context.Context, reg *runtime.Registry, call *runtime.Request) error {
	if !hasLongNumber(call.Arguments) && !hasExponent(call.Arguments) {
		return nil
	}
	args, err := jsontree.Parse(string(call.Arguments))
	if err != nil || !translate.Contains(args, mayBeRounded) {
		return nil // the registry reports invalid JSON
	}
	var search roundedSearch
	if reg != nil {
		def, _ := reg.Definition(ctx, call.Name)
		search.root, _ = jsontree.Parse(string(def.InputSchema))
	}
	search.visit(args, search.root)
	if search.problems == nil {
		return nil
	}
	return &runtime.ArgumentError{Tool: call.Name, Problems: search.problems, Capped: len(search.problems) == maxRounded}
}

// A roundedSearch walks arguments beside their schema, and collects the numbers that may have lost digits.
type roundedSearch struct {
	root     *jsontree.Value
	path     []byte // the JSON pointer of the value that is being entered
	problems []runtime.Problem
}

// visit searches v, which nodes describe.
func (s *roundedSearch) visit(v *jsontree.Value, nodes ...*jsontree.Value) {
	if len(s.problems) == maxRounded || isScalar(v) && !mayBeRounded(v) {
		return
	}
	schemas := schemasOf(s.root, v, nodes)
	if isScalar(v) && needsEveryDigit(v, schemas) {
		// It does not repeat the number, or the model would send those digits back.
		const message = "may have lost digits on its way here: copy it from its source again, and send it as a string"
		s.problems = append(s.problems, runtime.Problem{Path: string(s.path), Message: message})
	}
	end := len(s.path)
	for i, item := range v.Items {
		s.path = append(s.path[:end], "/"+strconv.Itoa(i)...)
		s.visit(item, itemSchemas(schemas, i)...)
	}
	for _, m := range v.Members {
		s.path = append(s.path[:end], jsontree.Step(m.Key)...)
		s.visit(m.Value, memberSchemas(schemas, m.Key)...)
	}
}

// needsEveryDigit is false where the schema asks for a number that may have a fraction.
// Where it does not say, only a number that fits 64 bits is taken for an integer.
func needsEveryDigit(number *jsontree.Value, schemas []*jsontree.Value) bool {
	types := schema.Any
	for _, node := range schemas {
		types &= schema.TypesOf(node)
	}
	if !types.Untyped() {
		return types&schema.Fraction == 0
	}
	f, _ := strconv.ParseFloat(number.Text, 64) // mayBeRounded has parsed it
	return math.Abs(f) <= 1<<64
}

// mayBeRounded reports whether v is a large number that some float64 prints as. Several integers round to that float64.
func mayBeRounded(v *jsontree.Value) bool {
	if !translate.IsLarge(v) {
		return false
	}
	f, err := strconv.ParseFloat(v.Text, 64)
	if err != nil {
		return false
	}
	shortest := strconv.FormatFloat(f, 'e', -1, 64)
	seventeenDigits := strconv.FormatFloat(f, 'e', 16, 64)
	exact := strconv.FormatFloat(f, 'f', 0, 64)
	return slices.ContainsFunc([]string{shortest, seventeenDigits, exact}, func(text string) bool {
		return jsontext.ParseDecimal(text).Cmp(v.Decimal()) == 0
	})
}

// hasLongNumber reports whether text has more digits in a row than a float64 is sure to keep.
func hasLongNumber(text []byte) bool {
	const exactDigits = 15
	digits := 0
	for _, c := range text {
		if !jsontext.IsDigit(c) {
			digits = 0
			continue
		}
		digits++
		if digits > exactDigits {
			return true
		}
	}
	return false
}

func hasExponent(text []byte) bool {
	for i := 1; i < len(text); i++ {
		if (text[i] == 'e' || text[i] == 'E') && jsontext.IsDigit(text[i-1]) {
			return true
		}
	}
	return false
}
