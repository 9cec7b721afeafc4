package runtime_test

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/pendingtest"
	"github.com/toolgen/toolgen/runtime/paging"
	"github.com/toolgen/toolgen/runtime/toolsearch"
)

var later = runtime.WithApprover(pendingtest.Later)

func confirmed(tool runtime.Tool) runtime.Tool {
	tool.Confirm = true
	return tool
}

func (r rig) waits(name, args string) runtime.Pending {
	r.t.Helper()
	return pendingtest.Stored(r.t, r.fails(name, args, runtime.FailedPending))
}

func (r rig) approves(p runtime.Pending, want runtime.Failure) runtime.Outcome {
	r.t.Helper()
	outcome, err := r.Approve(r.ctx, p)
	must(r.t, err)
	if got := runtime.FailureOf(outcome.Err); got != want {
		r.t.Fatalf("the approved call gave %s, %q (%v); want %q", outcome.JSON, got, outcome.Err, want)
	}
	return outcome
}

func (r rig) outcomeOf(p runtime.Pending) runtime.Outcome {
	r.t.Helper()
	outcome, err := r.OutcomeOf(r.ctx, p.ID)
	must(r.t, err)
	return outcome
}

// replace registers tool in place of the one of its name, as a deployment would.
func (r rig) replace(tool runtime.Tool) {
	r.t.Helper()
	must(r.t, r.Remove(tool.Name))
	r.with(tool)
}

// A watchedStore is the default store, with what was written to it, and a switch that takes it down.
type watchedStore struct {
	runtime.PendingStore
	written strings.Builder
	err     error
}

func (s *watchedStore) SwapPending(ctx context.Context, change runtime.PendingChange) (bool, error) {
	if s.err != nil {
		return false, s.err
	}
	fmt.Fprintf(&s.written, "%v %s\n", change.Key, change.New)
	return s.PendingStore.SwapPending(ctx, change)
}

func TestMemoryPendingStore(t *testing.T) {
	pendingtest.Run(t, func(*testing.T) []runtime.PendingStore { return []runtime.PendingStore{nil} })
}

func TestPendingCallIsRefusedByAnotherProcess(t *testing.T) {
	ctx := pendingtest.As(t, "u1")
	p := pendingtest.NewService(t, runtime.Limits{}, nil).Pay(ctx, `{}`)
	pendingtest.NewService(t, runtime.Limits{}, nil).Refuses(ctx, p, runtime.ErrUnknownPending, 0)
}

func TestApprovalHasTheCallsID(t *testing.T) {
	var seen []string
	approver := runtime.WithApprover(func(_ context.Context, a runtime.Approval) (bool, error) {
		seen = append(seen, a.ID)
		return false, fmt.Errorf("asked by mail: %w", runtime.ErrPending)
	})
	for _, more := range [][]runtime.Option{nil, {runtime.WithMiddleware(func(next runtime.Handler) runtime.Handler { return next })}} {
		seen = nil
		r := newRig(t, append(more, approver)...).with(confirmed(echo("t", `{}`)))
		r.with(doing("outer", func(ctx context.Context) (any, error) { return r.Call(ctx, "t", nil) }))
		_, err := r.Do(r.ctx, runtime.Request{ID: "c1", Name: "t"})
		p := pendingtest.Stored(t, err)
		r.approves(p, "")
		_, _ = r.Do(r.ctx, runtime.Request{ID: "c2", Name: "outer"})
		if p.CallID != "c1" || !slices.Equal(seen, []string{"c1", ""}) {
			t.Errorf("the pending call has the ID %q, and the approver saw %q", p.CallID, seen)
		}
	}
}

func TestRefusedAnswersLeaveTheCall(t *testing.T) {
	s := pendingtest.NewService(t, runtime.Limits{}, nil)
	ctx := pendingtest.As(t, "u1")
	p := s.Pay(ctx, `{"to": "<a&b>", "amount": 9007199254740993}`)

	for field := range reflect.TypeFor[runtime.Pending]().Fields() {
		altered := p
		if value := reflect.ValueOf(&altered).Elem().FieldByIndex(field.Index); value.Kind() == reflect.String {
			value.SetString(value.String() + "0")
		} else {
			altered.Expires = p.Expires.Add(time.Hour)
		}
		s.Refuses(ctx, altered, runtime.ErrPendingAltered, 0)
	}
	for _, run := range []*runtime.Run{nil, {User: "u2", ID: "r1"}, {User: "u1", ID: "r2"}} {
		other := runtime.WithRun(ctx, run)
		s.Refuses(other, p, runtime.ErrOtherCaller, 0)
		_, err := s.Replicas[0].OutcomeOf(other, p.ID)
		pendingtest.Want(t, err, runtime.ErrUnknownPending)
	}
	canceled, cancel := context.WithCancel(ctx)
	cancel()
	s.Refuses(canceled, p, context.Canceled, 0)
	_, err := s.Replicas[0].Subset().Approve(ctx, p)
	pendingtest.Want(t, err, runtime.ErrUnknownTool)

	s.Approves(ctx, p)
	s.Refuses(ctx, p, runtime.ErrAnswered, 1)
}

func TestPendingCallExpires(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := pendingtest.NewService(t, runtime.Limits{PendingTime: time.Hour, PendingBytes: 2500}, nil)
		ctx, reg := pendingtest.As(t, "u1"), s.Replicas[0]
		early, late := s.Pay(ctx, `{"n":1}`), s.Pay(ctx, `{"n":2}`)
		time.Sleep(59 * time.Minute)
		s.Approves(ctx, early)
		time.Sleep(time.Minute)
		s.Refuses(ctx, early, runtime.ErrAnswered, 1)
		s.Refuses(ctx, late, runtime.ErrPendingExpired, 0)
		outcome, err := reg.OutcomeOf(ctx, late.ID)
		must(t, err)
		says(t, outcome.Err, "not approved: nobody answered in time")

		_, err = reg.Call(ctx, "pay", nil)
		pendingtest.Want(t, err, runtime.ErrPendingFull)
		time.Sleep(25 * time.Hour)
		s.Refuses(ctx, late, runtime.ErrPendingExpired, 0)
		s.Pay(ctx, `{}`) // the records have gone
	})
}

func TestLongCallIsToldFromALostOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := &watchedStore{PendingStore: runtime.NewMemoryPendingStore()}
		var p runtime.Pending
		r := newRig(t, later, runtime.WithPendingStore(store))
		r.with(confirmed(doing("t", func(ctx context.Context) (any, error) {
			time.Sleep(10*time.Minute + time.Second)
			_, err := r.OutcomeOf(ctx, p.ID)
			pendingtest.Want(t, err, runtime.ErrPending)
			store.err = errors.New("down") // to others, this is as if the process had died
			return 1, nil
		})))
		p = r.waits("t", `{}`)
		r.approves(p, "")
		time.Sleep(time.Minute)
		says(t, r.outcomeOf(p).Err, "check whether it took effect")
	})
}

func TestCanceledCallIsNoFailure(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	r := newRig(t, later).with(confirmed(doing("t", func(ctx context.Context) (any, error) {
		cancel()
		return nil, ctx.Err()
	})))
	p := r.waits("t", `{}`)
	r.in(ctx).approves(p, runtime.FailedNoOutcome)
	says(t, r.outcomeOf(p).Err, "canceled while it ran")
}

func TestNothingRunsWithTheStoreDown(t *testing.T) {
	store := &watchedStore{PendingStore: runtime.NewMemoryPendingStore()}
	s := pendingtest.NewService(t, runtime.Limits{}, store)
	p := s.Pay(t.Context(), `{}`)
	store.err = errors.New("dial db.internal")
	s.Refuses(t.Context(), p, runtime.ErrPendingStore, 0)
	_, err := s.Replicas[0].Call(t.Context(), "pay", nil)
	if runtime.FailureOf(err) != runtime.FailedCannotWait || strings.Contains(err.Error(), "db.internal") {
		t.Errorf("a new call gives %v", err)
	}
	store.err = nil
	s.Approves(t.Context(), p)
}

func TestResumedCallTakesEveryStepAgain(t *testing.T) {
	seen := 0
	count := runtime.WithMiddleware(func(next runtime.Handler) runtime.Handler {
		return func(ctx context.Context, req runtime.Request) (runtime.Result, error) {
			seen++
			return next(ctx, req)
		}
	})
	limited := confirmed(echo("t", `{"properties":{"n":{"type":"integer"}}}`)).WithPrepare(func(ctx context.Context, s *runtime.Spec) error {
		limit, ok := runtime.RunFrom(ctx).Var("limit").(float64)
		if !ok {
			return runtime.ErrHidden
		}
		s.Param("n").Maximum(limit)
		return nil
	})
	r := newRig(t, later, count).with(limited, confirmed(generated(t, "whose")))
	upTo := func(limit any) rig { return r.as(&runtime.Run{User: "u1", Vars: map[string]any{"limit": limit}}) }

	upTo(9.0).approves(upTo(5.0).waits("t", `{"n":"5"}`), "")
	upTo(4.0).approves(upTo(5.0).waits("t", `{"n":5}`), runtime.FailedArguments)
	upTo(nil).approves(upTo(5.0).waits("t", `{"n":5}`), runtime.FailedUnknownTool)
	if seen != 6 {
		t.Errorf("middleware saw %d calls, want 6", seen)
	}
	p := r.in(runtime.Provide[fmt.Stringer](r.ctx, time.Second)).waits("whose", `{}`)
	if got := r.in(runtime.Provide[fmt.Stringer](r.ctx, time.Minute)).approves(p, "").JSON; string(got) != `"1m0s 1"` {
		t.Errorf("the function got %s", got)
	}
}

func TestResumedCallIsCheckedAgain(t *testing.T) {
	var closed error
	asks := true
	tool := counting("t", runtime.NotIdempotent)
	tool.Check = func(context.Context, json.RawMessage) error { return closed }
	tool.ConfirmIf = func(context.Context, json.RawMessage) bool { return asks }
	r := newRig(t, later).with(tool)
	first, second := r.waits("t", `{}`), r.waits("t", `{}`)

	asks = false
	r.approves(first, "")
	_, err := r.Approve(r.ctx, first)
	pendingtest.Want(t, err, runtime.ErrAnswered)
	closed = errors.New("the account is closed")
	says(t, r.approves(second, runtime.FailedArguments).Err, "the account is closed")
}

func TestOnlyTheApprovedArgumentsRun(t *testing.T) {
	withDefault := func(n int) runtime.Tool {
		return echo("t", fmt.Sprintf(`{"properties":{"n":{"type":"integer","default":%d}}}`, n))
	}
	for name, c := range map[string]struct {
		now  runtime.Tool
		want runtime.Failure
	}{
		"another description":       {confirmed(withDefault(1)).WithDescription("New."), ""},
		"no longer confirm":         {withDefault(1), ""},
		"another default":           {confirmed(withDefault(2)), runtime.FailedDenied},
		"and no longer confirm":     {withDefault(2), runtime.FailedDenied},
		"a default from a hook":     {confirmed(withDefault(1)).WithOverride(edit(func(s *runtime.Spec) { s.Param("n").Default(3) })), runtime.FailedDenied},
		"an instance of other data": {runtime.Instance("other", confirmed(withDefault(1)))[0], runtime.FailedDenied},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, later).with(confirmed(withDefault(1)))
			p := r.waits("t", ``)
			r.replace(c.now)
			if outcome := r.approves(p, c.want); c.want == "" && string(outcome.JSON) != `{"n":1}` {
				t.Errorf("the function got %s", outcome.JSON)
			}
			_, err := r.Approve(r.ctx, p)
			pendingtest.Want(t, err, runtime.ErrAnswered)
		})
	}
}

func TestApprovalCoversOneCall(t *testing.T) {
	twice := runtime.WithMiddleware(func(next runtime.Handler) runtime.Handler {
		return func(ctx context.Context, req runtime.Request) (runtime.Result, error) {
			if res, err := next(ctx, req); runtime.FailureOf(err) != runtime.FailedTool {
				return res, err
			}
			return next(ctx, req)
		}
	})
	for want, options := range map[runtime.Failure][]runtime.Option{runtime.FailedTool: {later}, runtime.FailedDenied: {later, twice}} {
		runs := 0
		r := newRig(t, options...)
		r.with(confirmed(doing("t", func(ctx context.Context) (any, error) {
			runs++
			_, err := r.Call(ctx, "t", []byte(`{}`)) // the very call that was approved
			pendingtest.Stored(t, err)
			return nil, err
		})))
		outcome := r.approves(r.waits("t", `{}`), want)
		if _, waits := runtime.PendingOf(outcome.Err); waits || runs != 1 {
			t.Errorf("the function ran %d times, and gave %v", runs, outcome.Err)
		}
	}
}

func TestPendingCallHoldsNoCredential(t *testing.T) {
	const secret = `s3cr3t"token`
	store := &watchedStore{PendingStore: runtime.NewMemoryPendingStore()}
	reveal := confirmed(echo("reveal", `{}`))
	reveal.RevealsCredentials = true
	guest := newRig(t, later, runtime.WithPendingStore(store)).with(reveal, confirmed(echo("t", `{}`)))
	holding := func(token string) rig {
		return guest.as(&runtime.Run{User: "u1", Credentials: runtime.Credentials{"token": token, "pin": "w7q4"}})
	}
	r := holding(secret)

	p := r.waits("reveal", `{"a": "Bearer s3cr3t\"token", "b": "w7q4"}`)
	_, err := r.Approve(guest.as(&runtime.Run{User: "u1"}).ctx, p)
	says(t, err, "a credential that this Run lacks")
	if got := r.approves(p, "").JSON; string(got) != `{"a":"Bearer s3cr3t\"token","b":"w7q4"}` {
		t.Errorf("the function got %s", got)
	}
	says(t, r.outcomeOf(p).Err, "ran and succeeded")

	_, err = r.Deny(r.ctx, r.waits("t", `{}`), "not with "+secret)
	must(t, err)
	if kept := fmt.Sprint(p) + store.written.String(); strings.Contains(kept, "s3cr3t") || strings.Contains(kept, "w7q4") {
		t.Errorf("a credential is in %s", kept)
	}

	holding("another token").approves(r.waits("t", `{"a":"s3cr3t\"token"}`), runtime.FailedDenied)
	encoded := base64.StdEncoding.EncodeToString([]byte(secret))
	says(t, r.fails("t", `{"a":"`+encoded+`"}`, runtime.FailedDenied), "encoded form")
}

func TestPendingArgumentsStayJSONAroundACredential(t *testing.T) {
	run := &runtime.Run{Credentials: runtime.Credentials{`the "pin"`: "4711", "tab": "table", "flag": "true"}}
	r := newRig(t, later).with(confirmed(echo("t", `{}`))).as(run)
	for _, args := range []string{`{"n":4711}`, `{"n":147110}`, `{"a":"\table"}`, `{"a":true}`, `{"4711":"pin 4711"}`} {
		p := r.waits("t", args)
		if !json.Valid([]byte(p.Arguments)) || strings.Contains(strings.ReplaceAll(p.Arguments+p.SentArguments, p.Nonce, ""), "4711") {
			t.Errorf("%s is shown as %s, and kept as %s", args, p.Arguments, p.SentArguments)
		}
		if got := r.approves(p, "").JSON; string(got) != args {
			t.Errorf("%s reached the function as %s", args, got)
		}
	}
}

func TestPendingCallThroughLayers(t *testing.T) {
	search := func(reg *runtime.Registry) (*runtime.Registry, error) { return toolsearch.Registry(reg, nil) }
	page := func(reg *runtime.Registry) (*runtime.Registry, error) {
		return paging.Registry(reg, &paging.Options{Budget: 300})
	}
	for _, layers := range [][]func(*runtime.Registry) (*runtime.Registry, error){{search, page}, {page, search}} {
		long := doing("t", func(context.Context) (any, error) { return strings.Repeat("word ", 5000), nil })
		inner := newRig(t, later).with(confirmed(long), echo("other", `{}`))
		r := inner
		for _, wrap := range layers {
			var err error
			r.Registry, err = wrap(r.Registry)
			must(t, err)
		}
		whole := r.Registry
		r.Registry = whole.Subset("t")
		p := r.waits("call_tool", `{"name":"t","arguments":{"n":1}}`)
		if p.Tool != "t" || p.Via != "call_tool" || p.Arguments != `{"n":1}` {
			t.Errorf("the pending call is %+v", p)
		}
		for _, wrong := range []*runtime.Registry{inner.Registry, whole.Subset("other")} {
			_, err := wrong.Approve(r.ctx, p)
			pendingtest.Want(t, err, runtime.ErrUnknownTool)
		}
		got := r.approves(p, "")
		if kept := r.outcomeOf(p); !strings.Contains(string(got.JSON), "read_result") || !kept.Fitted || string(kept.JSON) != string(got.JSON) {
			t.Errorf("got %s, and %s is kept", got.JSON, kept.JSON)
		}
	}
}

func TestOutcomeSurvivesJSON(t *testing.T) {
	r := newRig(t).with(generated(t, "publish"), generated(t, "empty"), confirmed(echo("denied", `{}`)),
		doing("link", func(context.Context) (any, error) { return runtime.Link{URI: "file:///a", Name: "a"}, nil }),
		doing("blocks", func(context.Context) (any, error) {
			return runtime.Blocks(`{"content":[{"type":"image","mimeType":"image/png","data":"YQ=="}],"structuredContent":{"n":1}}`), nil
		}),
		doing("fails", func(context.Context) (any, error) { return nil, errors.New("no disk") }))
	for _, name := range []string{"publish", "link", "blocks", "empty", "denied", "fails", "absent"} {
		var before, after runtime.Outcome
		before.Result, before.Err = r.call(name, `{"note":"<a>"}`)
		data, err := json.Marshal(before)
		must(t, err)
		must(t, json.Unmarshal(data, &after))
		describe := func(o runtime.Outcome) string {
			bad, _ := errors.AsType[*runtime.ArgumentError](o.Err)
			_, files := o.SplitFiles(func(runtime.File) bool { return true })
			return fmt.Sprint(string(o.JSON), files, o.Links(), string(o.Blocks()), o.Err, runtime.FailureOf(o.Err), bad)
		}
		if describe(after) != describe(before) {
			t.Errorf("%s became %s", describe(before), describe(after))
		}
	}
}

// editing returns middleware that edits the JSON of each result.
func editing(edit func(string) string) runtime.Option {
	return runtime.WithMiddleware(func(next runtime.Handler) runtime.Handler {
		return func(ctx context.Context, req runtime.Request) (runtime.Result, error) {
			res, err := next(ctx, req)
			res.JSON = []byte(edit(string(res.JSON)))
			return res, err
		}
	})
}

func TestOutcomeKeepsNoLinkThatAnEditTookOut(t *testing.T) {
	store := &watchedStore{PendingStore: runtime.NewMemoryPendingStore()}
	withheld := editing(strings.NewReplacer(`{"uri":"a:signed","name":"private"},`, "\n").Replace)
	links := []runtime.Link{{URI: "a:signed", Name: "private"}, {URI: "a:open", Name: "public"}}
	r := newRig(t, later, withheld, runtime.WithPendingStore(store)).with(confirmed(returning("t", links)))
	p := r.waits("t", `{}`)
	r.approves(p, "")
	if got := r.outcomeOf(p).Links(); !slices.Equal(got, links[1:]) {
		t.Errorf("the outcome has the links %v", got)
	}
	if strings.Contains(store.written.String(), "signed") {
		t.Errorf("the store was given %s", store.written.String())
	}
}

func TestOutcomeKeepsNoCredentialThatMiddlewareAdded(t *testing.T) {
	for _, added := range []string{`"key-of-ann"`, `"key-of-\u0061nn"`} {
		r := newRig(t, later, editing(func(string) string { return added })).as(withKey("key-of-ann"))
		p := r.with(confirmed(echo("t", `{}`))).waits("t", `{}`)
		r.approves(p, "")
		says(t, r.outcomeOf(p).Err, "its result was not kept")
	}
}

func BenchmarkPendingAndResume(b *testing.B) {
	for name, size := range map[string]int{"small": 20, "100kB": 100_000, "1MB": 1_000_000} {
		b.Run(name, func(b *testing.B) {
			run := &runtime.Run{User: "u1", ID: "r1"}
			r := newRig(b, later).with(confirmed(generated(b, "repeat"))).as(run)
			args := []byte(`{"text": "` + strings.Repeat("x", size) + `"}`)
			b.SetBytes(int64(len(args)))
			b.ReportAllocs()
			for b.Loop() {
				_, err := r.Call(r.ctx, "repeat", args)
				p, _ := runtime.PendingOf(err)
				outcome, err := r.Approve(r.ctx, p)
				if err = errors.Join(err, outcome.Err, r.ForgetRun(r.ctx, run)); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
