// Package pendingtest holds the tests that every store of pending calls must pass.
package pendingtest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"

	"github.com/toolgen/toolgen/runtime"
)

// Later is an approver that never answers at once.
func Later(context.Context, runtime.Approval) (bool, error) { return false, runtime.ErrPending }

// A Service is replicas of one application. Its tool, pay, needs approval and returns its arguments.
type Service struct {
	Replicas []*runtime.Registry

	t    testing.TB
	mu   sync.Mutex
	runs map[string]int // by arguments
}

// NewService returns a service with a replica for each store. A nil store stands for the default one.
func NewService(t testing.TB, limits runtime.Limits, stores ...runtime.PendingStore) *Service {
	s := &Service{t: t, runs: map[string]int{}}
	pay := runtime.NewTool("pay", "Pays.", json.RawMessage(`{"type":"object"}`), func(_ context.Context, args json.RawMessage) (any, error) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.runs[string(args)]++
		return args, nil
	})
	pay.Confirm = true
	for _, store := range stores {
		reg := runtime.NewRegistry(runtime.WithApprover(Later), runtime.WithPendingStore(store),
			runtime.WithLimits(limits), runtime.WithLogger(slog.New(slog.DiscardHandler)))
		Want(t, reg.Register(pay), nil)
		s.Replicas = append(s.Replicas, reg)
	}
	return s
}

// Pay makes a call on the first replica, and returns it as it is after a trip through JSON.
func (s *Service) Pay(ctx context.Context, args string) runtime.Pending {
	s.t.Helper()
	_, err := s.Replicas[0].Call(ctx, "pay", []byte(args))
	return Stored(s.t, err)
}

// Runs returns how often the function has run for p, on all replicas.
func (s *Service) Runs(p runtime.Pending) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.runs[p.Arguments]
}

// Refuses checks that no replica takes an answer to p, and that the function has run so many times.
func (s *Service) Refuses(ctx context.Context, p runtime.Pending, want error, runs int) {
	s.t.Helper()
	for _, reg := range s.Replicas {
		_, err := reg.Approve(ctx, p)
		Want(s.t, err, want)
		_, err = reg.Deny(ctx, p, "")
		Want(s.t, err, want)
	}
	if got := s.Runs(p); got != runs {
		s.t.Fatalf("the function ran %d times, want %d", got, runs)
	}
}

// Approves checks that the last replica takes the approval of p, and runs it.
func (s *Service) Approves(ctx context.Context, p runtime.Pending) {
	s.t.Helper()
	outcome, err := s.Replicas[len(s.Replicas)-1].Approve(ctx, p)
	Want(s.t, err, nil)
	if string(outcome.JSON) != p.Arguments || s.Runs(p) != 1 {
		s.t.Fatalf("got %.100s, %v after %d runs", outcome.JSON, outcome.Err, s.Runs(p))
	}
}

// Stored returns the pending call that err stands for, as it is after a trip through JSON.
func Stored(t testing.TB, err error) (stored runtime.Pending) {
	t.Helper()
	p, ok := runtime.PendingOf(err)
	if !ok {
		t.Fatalf("the call does not wait: %v", err)
	}
	data, err := json.Marshal(p)
	Want(t, err, nil)
	Want(t, json.Unmarshal(data, &stored), nil)
	return stored
}

// Want ends the test unless err is want, which may be nil.
func Want(t testing.TB, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Fatalf("got the error %v, want %v", err, want)
	}
}

// As returns a context with a Run of this user.
func As(t testing.TB, user string) context.Context {
	return runtime.WithRun(t.Context(), &runtime.Run{User: user, ID: "r1"})
}

// Run tests a kind of store. open returns an empty one, as each replica has it.
func Run(t *testing.T, open func(*testing.T) []runtime.PendingStore) {
	t.Run("at most once", func(t *testing.T) { atMostOnce(t, NewService(t, runtime.Limits{}, open(t)...)) })
	t.Run("ForgetRun", func(t *testing.T) { forgetRun(t, NewService(t, runtime.Limits{}, open(t)...)) })
	t.Run("content", func(t *testing.T) { keepsContent(t, NewService(t, runtime.Limits{}, open(t)...)) })
	t.Run("full", func(t *testing.T) { full(t, NewService(t, runtime.Limits{PendingBytes: smallLimit}, open(t)...)) })
}

// atMostOnce answers each call from many goroutines at once, rightly and wrongly, in a mix that the seed decides.
func atMostOnce(t *testing.T, s *Service) {
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 1))
		owner, stranger := As(t, "owner"), As(t, "stranger")
		p := s.Pay(owner, fmt.Sprintf(`{"seed":%d}`, seed))
		altered := p
		altered.Arguments = `{"seed":-1}`

		taken := make(chan runtime.Outcome, 16) // of the answers that were not refused
		rightful := 0
		var answering sync.WaitGroup
		for range 2 + random.IntN(8) {
			reg := s.Replicas[random.IntN(len(s.Replicas))]
			ctx, call, refusal, denies := owner, p, runtime.ErrAnswered, random.IntN(4) == 0
			switch random.IntN(5) {
			case 0:
				ctx, refusal = stranger, runtime.ErrOtherCaller
			case 1:
				call, refusal = altered, runtime.ErrPendingAltered
			default:
				rightful++
			}
			answering.Go(func() {
				outcome, err := answer(ctx, reg, call, denies)
				if err == nil {
					taken <- outcome
				} else if !errors.Is(err, refusal) {
					t.Errorf("seed %d: refused with %v, want %v", seed, err, refusal)
				}
			})
		}
		answering.Wait()

		if len(taken) != min(rightful, 1) || s.Runs(altered) != 0 {
			t.Fatalf("seed %d: %d of %d rightful answers were taken", seed, len(taken), rightful)
		}
		if rightful == 0 {
			s.Approves(owner, p)
			continue
		}
		agree(owner, s, p, <-taken)
	}
}

func answer(ctx context.Context, reg *runtime.Registry, p runtime.Pending, denies bool) (runtime.Outcome, error) {
	if denies {
		return reg.Deny(ctx, p, "not today")
	}
	return reg.Approve(ctx, p)
}

// agree checks that the function ran as the winning answer says, and that every replica tells the same.
func agree(ctx context.Context, s *Service, p runtime.Pending, won runtime.Outcome) {
	runs := 1
	if won.Err != nil {
		runs = 0
	}
	s.Refuses(ctx, p, runtime.ErrAnswered, runs)
	for _, reg := range s.Replicas {
		got, err := reg.OutcomeOf(ctx, p.ID)
		if err != nil || string(got.JSON) != string(won.JSON) || fmt.Sprint(got.Err) != fmt.Sprint(won.Err) {
			s.t.Fatalf("%s: a replica tells %s, %v, %v; want %s, %v", p.Arguments, got.JSON, got.Err, err, won.JSON, won.Err)
		}
	}
}

func forgetRun(t *testing.T, s *Service) {
	leaves, stays := As(t, "leaves"), As(t, "stays")
	dropped, kept := s.Pay(leaves, `{"n":1}`), s.Pay(stays, `{"n":2}`)
	Want(t, s.Replicas[len(s.Replicas)-1].ForgetRun(leaves, runtime.RunFrom(leaves)), nil)
	s.Refuses(leaves, dropped, runtime.ErrUnknownPending, 0)
	s.Approves(stays, kept)
}

const smallLimit = 40_000

func full(t *testing.T, s *Service) {
	ctx, reg := As(t, "owner"), s.Replicas[0]
	fill := func() (calls []runtime.Pending) {
		for n := range smallLimit {
			_, err := reg.Call(ctx, "pay", fmt.Appendf(nil, `{"n":%d,"text":"%s"}`, n, strings.Repeat("x", smallLimit)))
			if errors.Is(err, runtime.ErrPendingFull) {
				break
			}
			calls = append(calls, Stored(t, err))
		}
		return calls
	}
	calls := fill()
	if len(calls) < 2 || len(calls) > 100 {
		t.Fatalf("%d calls fit", len(calls))
	}
	// None was evicted, and each can be answered although its result cannot be kept.
	for _, p := range calls {
		s.Approves(ctx, p)
		outcome, err := reg.OutcomeOf(ctx, p.ID)
		Want(t, err, nil)
		Want(t, outcome.Err, runtime.ErrNoOutcome)
	}
	Want(t, reg.ForgetRun(ctx, runtime.RunFrom(ctx)), nil)
	if again := fill(); len(again) != len(calls) {
		t.Fatalf("%d calls fit after ForgetRun, and %d before", len(again), len(calls))
	}
}
