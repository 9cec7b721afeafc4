package oracle

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/runtime"
)

// A SchemaJudge checks the calls of a hand-built tool, and its results, against the schema library.
type SchemaJudge struct {
	schema         *document
	hasDefaults    bool
	exact, lenient *runtime.Registry
	result         json.RawMessage // what the tool "give" returns
	Outcomes       map[Outcome]int
}

// NewSchemaJudge registers tools with the schema. It panics if they are refused.
func NewSchemaJudge(schema []byte) *SchemaJudge {
	quiet := runtime.WithLogger(slog.New(slog.DiscardHandler))
	j := &SchemaJudge{
		schema: newDocument(schema), hasDefaults: strings.Contains(string(schema), `"default"`),
		exact: runtime.NewRegistry(quiet, runtime.Exact()), lenient: runtime.NewRegistry(quiet), Outcomes: map[Outcome]int{},
	}
	take := runtime.NewTool("take", "Takes.", schema, func(_ context.Context, args json.RawMessage) (any, error) { return args, nil })
	give := runtime.NewTool("give", "Gives.", nil, func(context.Context, json.RawMessage) (any, error) { return j.result, nil })
	give.OutputSchema = schema
	must(errors.Join(j.exact.Register(take), j.lenient.Register(take, give)))
	return j
}

// Check sends any bytes as arguments, with and without repairs, and as a result.
func (j *SchemaJudge) Check(args []byte) error {
	sent, err := jsontree.Parse(string(args))
	valid := err == nil && j.schema.validate("", sent) == nil
	exact, exactErr := j.take(j.exact, args)
	lenient, lenientErr := j.take(j.lenient, args)
	for _, err := range []error{exactErr, lenientErr} {
		if bad, ok := errors.AsType[*runtime.ArgumentError](err); err != nil && (!ok || len(bad.Problems) == 0) {
			return fmt.Errorf("no problem is named: %w", err)
		}
	}
	switch {
	case valid && exactErr != nil && (hasKeyInOtherCase(sent) || onlyStated(exactErr, false)):
		j.Outcomes[Stated]++
		return nil
	case valid != (exactErr == nil):
		return fmt.Errorf("the library finds it valid: %t, and with Exact() the error is: %w", valid, exactErr)
	case valid && (lenientErr != nil || !lenient.Equal(exact)):
		return fmt.Errorf("valid arguments were repaired to %v: %w", lenient, lenientErr)
	case valid && !j.addsOnlyDefaults(sent, exact):
		return fmt.Errorf("the function got %v", exact)
	case valid:
		j.Outcomes[Accepted]++
	case lenientErr != nil:
		j.Outcomes[Refused]++
	case !j.hasDefaults && j.schema.validate("", lenient) != nil:
		return fmt.Errorf("it was repaired to %v, which the library refuses", lenient)
	default:
		j.Outcomes[Repaired]++
	}
	j.result = args
	if _, err := j.lenient.Call(context.Background(), "give", nil); sent != nil && valid != (err == nil) {
		return fmt.Errorf("the library finds it valid: %t, and as a result the error is: %w", valid, err)
	}
	return nil
}

func (j *SchemaJudge) take(reg *runtime.Registry, args []byte) (*jsontree.Value, error) {
	res, err := reg.Call(context.Background(), "take", args)
	if err != nil {
		return nil, err
	}
	return jsontree.Parse(string(res.JSON))
}

// addsOnlyDefaults reports whether got is sent, with its keys in that order, and with defaults after them.
func (j *SchemaJudge) addsOnlyDefaults(sent, got *jsontree.Value) bool {
	if sent.Kind != jsontree.Object && sent.Kind != jsontree.Array {
		return sent.Equal(got)
	}
	if got.Kind != sent.Kind || len(got.Members) < len(sent.Members) || !j.hasDefaults && len(got.Members) > len(sent.Members) {
		return false
	}
	for i, m := range sent.Members {
		if got.Members[i].Key != m.Key || !j.addsOnlyDefaults(m.Value, got.Members[i].Value) {
			return false
		}
	}
	return slices.EqualFunc(sent.Items, got.Items, j.addsOnlyDefaults)
}

// hasKeyInOtherCase reports whether v has a key that a hand-built tool may refuse, as a property's name in another case.
func hasKeyInOtherCase(v *jsontree.Value) bool {
	return slices.ContainsFunc(v.Items, hasKeyInOtherCase) || slices.ContainsFunc(v.Members, func(m jsontree.Member) bool {
		return m.Key != strings.ToLower(m.Key) || hasKeyInOtherCase(m.Value)
	})
}
