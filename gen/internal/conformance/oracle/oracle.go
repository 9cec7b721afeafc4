// Package oracle judges generated code by other people's: a JSON Schema library
// says which arguments are valid, and encoding/json what they mean and how a
// result is written. Only tests use it.
package oracle

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"reflect"
	"regexp"
	"slices"
	"time"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/runtime"
)

// A Subject is a tool that passes its arguments to [Receive] and returns them,
// or the V of a [Pair].
type Subject struct {
	Tool runtime.Tool
	// Twin is a type that encoding/json can decode the same arguments into.
	Twin reflect.Type
}

// Subjects gives each tool its twin.
func Subjects(tools []runtime.Tool, twins ...reflect.Type) []Subject {
	subjects := make([]Subject, len(tools))
	for i := range tools {
		subjects[i] = Subject{tools[i], twins[i]}
	}
	return subjects
}

// A Pair is the arguments of func(v T, rest ...int).
type Pair[T any] struct {
	V    T
	Rest []int
}

func (p *Pair[T]) result() any { return &p.V }

var received string

// Receive notes what a subject's function was given.
func Receive(args any) { received = dump(reflect.ValueOf(args)) }

// An Outcome is what became of one instance. It may have several.
type Outcome string

// The outcomes.
const (
	Accepted   Outcome = "accepted"
	Repaired   Outcome = "repaired"
	Refused    Outcome = "refused"
	Stated     Outcome = "refused for a stated difference"
	Cached     Outcome = "answered from the cache"
	BadResults Outcome = "accepted, with a result that its schema refuses"
)

// statedDifferences matches the refusals of valid arguments that docs/arguments.md
// lists under "Where the schema is not the whole story".
var statedDifferences = regexp.MustCompile(`must be (an integer|a number) from |so close that it rounds|must fit in \d+ digits|is not accepted: |at most 290 years|must be a valid URL|the key is repeated|nested deeper|not valid Unicode`)

// A Judge checks calls of one subject.
type Judge struct {
	Subject
	in, out *document
	// Each has the tool as it is, and marked idempotent.
	exact, lenient *runtime.Registry
	Outcomes       map[Outcome]int
}

// NewJudge registers the subject. It panics if the library refuses its schemas.
func NewJudge(s Subject) *Judge {
	quiet := runtime.WithLogger(slog.New(slog.DiscardHandler))
	j := &Judge{
		Subject: s, in: newDocument(s.Tool.InputSchema), out: newDocument(s.Tool.OutputSchema),
		exact: runtime.NewRegistry(quiet, runtime.Exact()), lenient: runtime.NewRegistry(quiet), Outcomes: map[Outcome]int{},
	}
	cached := s.Tool.WithName("cached")
	cached.Idempotent = runtime.Idempotent
	must(errors.Join(j.exact.Register(s.Tool, cached), j.lenient.Register(s.Tool, cached)))
	return j
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

// An answer is what a call gave, or should give.
type answer struct {
	refusal error  // of the arguments
	value   string // what the function received
	result  string // with sorted keys; "" where it is refused
}

func (a answer) String() string {
	if a.refusal != nil {
		return "refused: " + a.refusal.Error()
	}
	return a.value + " => " + a.result
}

// Check calls the subject with any bytes, with and without repairs, and says
// where it disagrees with the oracles.
func (j *Judge) Check(args []byte) error {
	tree, err := jsontree.Parse(string(args))
	want := answer{refusal: err}
	if err == nil {
		want = j.expect(tree)
	}
	exact, err := j.compare(j.exact, args, want, false)
	if err != nil {
		return fmt.Errorf("with Exact(): %w", err)
	}
	mender := mender{document: j.in}
	if mended := mender.arguments(args, tree); mended != nil && mender.changed {
		want = j.expect(mended)
	}
	lenient, err := j.compare(j.lenient, args, want, mender.mayDecline)
	switch {
	case err != nil:
		return fmt.Errorf("with repairs: %w", err)
	case exact.refusal == nil && lenient.String() != exact.String():
		return fmt.Errorf("valid arguments were repaired\n  got %v\n want %v", lenient, exact)
	case exact.refusal == nil && exact.result == "":
		j.Outcomes[BadResults]++
	case exact.refusal == nil:
		j.Outcomes[Accepted]++
	case lenient.refusal == nil:
		j.Outcomes[Repaired]++
	case want.refusal == nil || errors.Is(want.refusal, errUndecodable):
		j.Outcomes[Stated]++
	default:
		j.Outcomes[Refused]++
	}
	return nil
}

var errUndecodable = errors.New("valid, but encoding/json cannot decode it")

// expect returns what the oracles make of arguments that need no repair.
func (j *Judge) expect(args *jsontree.Value) answer {
	if err := j.in.validate("", args); err != nil {
		return answer{refusal: err}
	}
	twin := reflect.New(j.Twin)
	complete := j.in.forDecoding(j.in.root, args.Clone())
	j.in.addStructs(j.in.root, complete, j.Twin)
	if err := decode(complete.Append(nil), twin.Interface(), true); err != nil {
		return answer{refusal: errors.Join(errUndecodable, err)}
	}
	want, returned := answer{value: dump(twin.Elem())}, twin.Interface()
	if pair, ok := returned.(interface{ result() any }); ok {
		returned = pair.result()
	}
	if result, err := encode(returned); err == nil {
		if result = j.out.asWritten(j.out.root, result); j.out.validate("", result) == nil {
			want.result = sorted(result).String()
		}
	}
	return want
}

func (j *Judge) compare(reg *runtime.Registry, args []byte, want answer, mayDecline bool) (answer, error) {
	got, _, err := call(reg, j.Tool.Name, args)
	if err != nil {
		return got, err
	}
	_, oddTime := errors.AsType[*time.ParseError](want.refusal)
	switch {
	case got.refusal == nil && oddTime: // RFC 3339 has leap seconds and lower case, which encoding/json lacks
	case got.refusal != nil && want.refusal != nil && !errors.Is(want.refusal, errUndecodable):
	case got.refusal != nil && (mayDecline || onlyStated(got.refusal, want.refusal != nil)):
	case got.String() != want.String():
		return got, fmt.Errorf("the oracles disagree\n  got %v\n want %v", got, want)
	}
	again, hit, err := call(reg, "cached", args)
	if hit {
		j.Outcomes[Cached]++
		again.value = got.value
	}
	if err == nil && (again.refusal == nil || got.refusal == nil) && again.String() != got.String() {
		err = fmt.Errorf("marked idempotent, it differs\n  got %v\n want %v", again, got)
	}
	return got, err
}

var goRange = regexp.MustCompile(`must be (an integer|a number) from |is not accepted: `)

// onlyStated reports whether a refusal of valid arguments is for stated
// differences alone. A Go type's range must be confirmed by encoding/json.
func onlyStated(refusal error, undecodable bool) bool {
	bad, _ := errors.AsType[*runtime.ArgumentError](refusal)
	return !slices.ContainsFunc(bad.Problems, func(p runtime.Problem) bool {
		return !statedDifferences.MatchString(p.Message) || goRange.MatchString(p.Message) && !undecodable
	})
}

func call(reg *runtime.Registry, name string, args []byte) (got answer, cached bool, err error) {
	received, args = "", bytes.Clone(args)
	res, err := reg.Call(context.Background(), name, args)
	if bad, ok := errors.AsType[*runtime.ArgumentError](err); ok {
		if received != "" || len(bad.Problems) == 0 {
			return got, false, fmt.Errorf("refused, yet the function ran or no problem is named: %w", err)
		}
		return answer{refusal: err}, false, nil
	}
	if got.value = received; runtime.FailureOf(err) == runtime.FailedInvalidResult {
		return got, false, nil
	} else if err != nil {
		return got, false, err
	}
	result, err := jsontree.Parse(string(res.JSON))
	if err != nil {
		return got, false, fmt.Errorf("the result %s: %w", res.JSON, err)
	}
	got.result = sorted(result).String()
	return got, res.Cached, nil
}
