package provider

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/toolgen/toolgen/runtime"
)

// ErrWaiting is the error of a turn in which a call waits for approval. The Turn has no
// Messages, since a service refuses a turn that lacks a result. Keep its [Turn.Waiting].
var ErrWaiting = errors.New("the turn waits for approval of a call; keep Turn.Waiting, and give it to Finish")

// A Waiting is a turn that cannot be sent until its pending calls are answered. It survives JSON
// whole. It holds the model's message and the other calls' results, so keep it as you keep the conversation.
type Waiting struct {
	provider string
	turn     Turn     // with the model's own Messages, and no results
	answered []string // the IDs of the pending calls that have an outcome by now
}

// Pending returns the calls that had no outcome when w was last looked at, in the model's order.
func (w *Waiting) Pending() []runtime.Pending {
	var calls []runtime.Pending
	for _, outcome := range w.turn.Outcomes {
		if p, ok := runtime.PendingOf(outcome.Err); ok {
			calls = append(calls, p)
		}
	}
	return calls
}

// Approve is [runtime.Registry.Approve] for the call with this [runtime.Pending.ID]. It also notes the outcome
// in w, which then has it even if the store does not. It must not run together with another use of w.
func (w *Waiting) Approve(ctx context.Context, reg *runtime.Registry, id string) error {
	return w.answer(id, func(p runtime.Pending) (runtime.Outcome, error) { return reg.Approve(ctx, p) })
}

// Deny is the same for [runtime.Registry.Deny].
func (w *Waiting) Deny(ctx context.Context, reg *runtime.Registry, id, reason string) error {
	return w.answer(id, func(p runtime.Pending) (runtime.Outcome, error) { return reg.Deny(ctx, p, reason) })
}

func (w *Waiting) answer(id string, give func(runtime.Pending) (runtime.Outcome, error)) error {
	if slices.Contains(w.answered, id) {
		return runtime.ErrAnswered
	}
	for i, before := range w.turn.Outcomes {
		p, ok := runtime.PendingOf(before.Err)
		if !ok || p.ID != id {
			continue
		}
		outcome, err := give(p)
		if err == nil {
			w.setOutcome(i, p, outcome)
		}
		return err
	}
	return errors.New("the turn has no pending call with this ID")
}

func (w *Waiting) setOutcome(i int, p runtime.Pending, outcome runtime.Outcome) {
	w.turn.Outcomes[i] = outcome
	w.answered = append(w.answered, p.ID)
}

var errRecordLost = fmt.Errorf("%w: it waited for approval and the record of it is lost, so it may or may not have run; "+
	"check whether it took effect before you repeat it", runtime.ErrNoOutcome)

// Finish returns the Turn that w would have been had its calls not waited. It runs no call: it
// asks reg how each pending one ended, whichever process answered it, so every finisher gets the same.
// While one still waits or runs, the error is [ErrWaiting]. ctx must have the turn's Run, and w is not changed.
func (p *Provider) Finish(ctx context.Context, reg *runtime.Registry, w *Waiting, opts ...Option) (Turn, error) {
	if w == nil || w.provider != p.name {
		return Turn{}, fmt.Errorf("%s: this is not a waiting turn of this provider", p.name)
	}
	next := w.clone()
	for i, before := range w.turn.Outcomes {
		call, ok := runtime.PendingOf(before.Err)
		if !ok {
			continue
		}
		if err := call.Verify(ctx); err != nil {
			return Turn{}, err
		}
		outcome, err := reg.OutcomeOf(ctx, call.ID)
		switch {
		case err == nil:
			next.setOutcome(i, call, outcome)
		case errors.Is(err, runtime.ErrUnknownPending):
			next.setOutcome(i, call, runtime.Outcome{Err: errRecordLost})
		case !errors.Is(err, runtime.ErrPending):
			return Turn{}, err
		}
	}
	turn, err := p.Complete(next.turn, next.turn.Outcomes, opts...)
	if turn.Waiting != nil {
		turn.Waiting.answered = next.answered
	}
	return turn, err
}

func (w *Waiting) clone() *Waiting {
	c := *w
	c.turn.Calls = slices.Clone(c.turn.Calls)
	c.turn.Outcomes = slices.Clone(c.turn.Outcomes)
	c.turn.Messages = slices.Clone(c.turn.Messages)
	c.answered = slices.Clone(c.answered)
	return &c
}

func isPending(outcome runtime.Outcome) bool {
	_, ok := runtime.PendingOf(outcome.Err)
	return ok
}

// withoutFalseFailures turns each [runtime.ErrNoOutcome] into a result that has its text.
// A model that is told that a call failed sends it again, and this one may have run.
func withoutFalseFailures(outcomes []runtime.Outcome) []runtime.Outcome {
	unknown := func(o runtime.Outcome) bool { return runtime.FailureOf(o.Err) == runtime.FailedNoOutcome }
	if !slices.ContainsFunc(outcomes, unknown) {
		return outcomes
	}
	told := slices.Clone(outcomes)
	for i, outcome := range told {
		if unknown(outcome) {
			text, _ := json.Marshal(outcome.Err.Error()) // a string always encodes
			told[i] = runtime.Outcome{Result: runtime.Result{JSON: text}}
		}
	}
	return told
}
