package runtime_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/toolgen/toolgen/runtime"
)

const centsSchema = `{"type":"object","properties":{"cents":{"type":"integer","default":1}}}`

func checkedBy(check func(context.Context, json.RawMessage) error) runtime.Tool {
	tool := echo("pay", centsSchema)
	tool.Check = check
	return tool
}

func TestCheckErrorsBecomeProblems(t *testing.T) {
	a, b := runtime.Invalid("/a", "is odd"), runtime.Invalid("b", "is even")
	cases := []struct {
		err  error
		want []string
	}{
		{errors.New("no"), []string{" no"}},
		{errors.Join(a, errors.Join(b, errors.New("no"))), []string{"/a is odd", "/b is even", " no"}},
		{fmt.Errorf("today: %w", errors.Join(a, b)), []string{"/a today: is odd", "/b today: is even"}},
		{fmt.Errorf("%w, sadly", a), []string{"/a is odd, sadly"}},
		{fmt.Errorf("%w or %w", errors.New("x"), errors.New("y")), []string{" x or y"}},
		{errors.Join(a, a, a, b), []string{"/a is odd", "/a is odd", "/a is odd"}},
		{runtime.ErrDenied, []string{" " + runtime.ErrDenied.Error()}},
	}
	for _, c := range cases {
		r := newRig(t, runtime.WithLimits(runtime.Limits{Problems: 3}))
		r.with(checkedBy(func(context.Context, json.RawMessage) error { return c.err }))
		refusal, ok := errors.AsType[*runtime.ArgumentError](r.fails("pay", `{}`, runtime.FailedArguments))
		if !ok {
			continue
		}
		var got []string
		for _, p := range refusal.Problems {
			got = append(got, p.Path+" "+p.Message)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%q gave %q, want %q", c.err, got, c.want)
		}
	}
}

func TestCheckErrorIsRedacted(t *testing.T) {
	const secret = "sk-live-0123456789abcdef"
	r := newRig(t).as(&runtime.Run{Credentials: runtime.Credentials{"key": secret}})
	r.with(checkedBy(func(context.Context, json.RawMessage) error {
		return errors.Join(errors.New("GET /?key="+secret), runtime.Invalid("/"+secret, "no"))
	}))
	if err := r.fails("pay", `{}`, runtime.FailedArguments); strings.Contains(err.Error(), secret) {
		t.Errorf("the refusal has the credential: %v", err)
	}
}

func TestStepsOfACheckedCall(t *testing.T) {
	var steps []string
	note := func(step string, args []byte) {
		steps = append(steps, step+" "+string(args))
		clear(args)
	}
	tool := checkedBy(func(_ context.Context, args json.RawMessage) error {
		note("check", args)
		return nil
	})
	tool.Idempotent = runtime.IdempotentShared
	tool.ConfirmIf = func(_ context.Context, args json.RawMessage) bool {
		defer note("confirm", args)
		return string(args) != `{"cents":1}`
	}
	r := newRig(t, runtime.WithApprover(func(_ context.Context, a runtime.Approval) (bool, error) {
		note("approve", a.Arguments)
		return true, nil
	})).with(tool)

	says(t, r.refuses("pay", `{"cents":"x"}`, "/cents"), "integer")
	r.gives("pay", `{}`, `{"cents":1}`)
	r.gives("pay", `{"cents":"9"}`, `{"cents":9}`)
	if !r.gives("pay", `{"cents":9}`, `{"cents":9}`).Cached {
		t.Error("the repeated call was not cached")
	}
	large := []string{`check {"cents":9}`, `confirm {"cents":9}`, `approve {"cents":9}`}
	if want := slices.Concat([]string{`check {"cents":1}`, `confirm {"cents":1}`}, large, large); !slices.Equal(steps, want) {
		t.Errorf("the steps were %q, want %q", steps, want)
	}
	if def, _ := r.Declared("pay"); !def.Confirm {
		t.Error("the definition does not say that a call may need approval")
	}
}

func TestCheckRefusesACallWhoseResultIsCached(t *testing.T) {
	var closed error
	inBothCaches(t, checkedBy(func(context.Context, json.RawMessage) error { return closed }), func(t *testing.T, r rig) {
		r = r.as(&runtime.Run{User: "ann", ID: "r"})
		r.gives("pay", `{}`, `{"cents":1}`)
		closed = errors.New("the account is closed")
		says(t, r.refuses("pay", `{}`, ""), "the account is closed")
		closed = nil
		if !r.gives("pay", `{}`, `{"cents":1}`).Cached {
			t.Error("the refusal dropped the result")
		}
	})
}

func TestConfirmOutranksItsFunction(t *testing.T) {
	tool := echo("pay", centsSchema)
	tool.Confirm, tool.ConfirmIf = true, func(context.Context, json.RawMessage) bool { return false }
	says(t, newRig(t).with(tool).fails("pay", `{}`, runtime.FailedDenied), "needs approval")
}

func TestInterruptedConfirmRunsNothing(t *testing.T) {
	tool := echo("pay", centsSchema)
	tool.Timeout = time.Millisecond
	tool.ConfirmIf = func(ctx context.Context, _ json.RawMessage) bool {
		<-ctx.Done()
		return false
	}
	says(t, newRig(t).with(tool).fails("pay", `{}`, runtime.FailedTimeout), "did not run")
}

func TestHintsAreOnlyShown(t *testing.T) {
	tool := echo("look", centsSchema).WithPrepare(func(_ context.Context, s *runtime.Spec) error {
		if s.ReadOnly() {
			t.Error("the hook sees the tool as read-only")
		}
		return nil
	})
	tool.Hints = runtime.Annotations{ReadOnly: true, Idempotent: true, OpenWorld: new(false)}
	r := newRig(t).with(tool)
	*tool.Hints.OpenWorld = true
	r.shows("look", "/annotations", `{"readOnlyHint":true,"idempotentHint":true,"openWorldHint":false}`)
	if def, _ := r.Declared("look"); def.ReadOnly {
		t.Error("the definition takes the hint for the application's word")
	}
	r.gives("look", `{}`, `{"cents":1}`)
	if r.gives("look", `{}`, `{"cents":1}`).Cached {
		t.Error("the result was cached")
	}
}
