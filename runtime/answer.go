package runtime

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"
)

// Approve runs a pending call, at most once however many processes approve it. The call takes all
// its steps again but the approver, with ctx, whose Run must have the User and ID that it had. Use
// the registry that was called, with its layers. The application decides who may approve: p proves nothing.
//
// The Outcome says how the call ended. An error means that the answer was refused and ran nothing:
// [ErrPendingAltered], [ErrOtherCaller], [ErrPendingExpired], [ErrAnswered], [ErrUnknownPending],
// [ErrPendingStore], [ErrUnknownTool], [ErrNotProvided] or the context's error.
func (r *Registry) Approve(ctx context.Context, p Pending) (Outcome, error) {
	if err := p.Verify(ctx); err != nil {
		return Outcome{}, err
	}
	// A mistake of the application's must not use up the answer.
	if !r.reaches(p) {
		return Outcome{}, fmt.Errorf("%w: approve the call on the registry that it was made on", unknownTool(p.Tool))
	}
	sent, err := p.submission(ctx)
	if err != nil {
		return Outcome{}, err
	}

	record := r.recordOf(ctx, p.ID)
	waiting, err := record.loadWaiting(ctx, p)
	if err != nil {
		return Outcome{}, err
	}
	running := waiting.answered(stageRunning)
	running.AliveUntil = time.Now().Add(runningLease)
	if err := record.answer(ctx, waiting, running); err != nil {
		return Outcome{}, err
	}

	sent.grant = &grant{tool: p.Tool, effect: waiting.Effect}
	var outcome Outcome
	record.keepAliveDuring(ctx, func() {
		outcome.Result, outcome.Err = r.submit(ctx, sent.request(), &sent)
	})
	ran := sent.grant.used.Load()
	if !ran && FailureOf(outcome.Err) == FailedNotProvided {
		// This mistake shows only now, since middleware may provide values too.
		return Outcome{}, errors.Join(outcome.Err, record.reopen(ctx, waiting))
	}
	if ran && ctx.Err() != nil && errors.Is(outcome.Err, ctx.Err()) {
		outcome.Err = errAbandoned // whoever reads this later did not cancel it, and must not take it for a failure
	}
	record.finish(ctx, outcome)
	return outcome, nil
}

// reopen lets a call wait again. Only the holder of its answer may do that, and only if the function has not run.
func (r pendingRecord) reopen(ctx context.Context, waiting *pendingState) error {
	running, err := r.load(context.WithoutCancel(ctx))
	if err != nil {
		return err
	}
	// The new state has other bytes than the first, so that a store which repeats the old answer changes nothing.
	again := waiting.answered(stageWaiting)
	again.Effect = waiting.Effect
	_, err = r.replace(ctx, running, again, noLimit)
	return err
}

// reaches reports whether r has the tool of p, and the one that passed the call on.
func (r *Registry) reaches(p Pending) bool {
	if p.Via == "" {
		return r.Has(p.Tool)
	}
	for inner := r; inner != nil; inner = inner.inner {
		if inner.Has(p.Tool) {
			return r.Has(p.Via)
		}
	}
	return false
}

// Deny ends a pending call with [ErrDenied], followed by reason unless that is "".
// The caller, and so a model, is shown the reason. The errors are those of [Registry.Approve].
func (r *Registry) Deny(ctx context.Context, p Pending, reason string) (Outcome, error) {
	if err := p.Verify(ctx); err != nil {
		return Outcome{}, err
	}
	record := r.recordOf(ctx, p.ID)
	waiting, err := record.loadWaiting(ctx, p)
	if err != nil {
		return Outcome{}, err
	}
	outcome := Outcome{Err: ErrDenied}
	if reason != "" {
		outcome.Err = fmt.Errorf("%w: %s", ErrDenied, Redact(ctx, reason))
	}
	if err := record.answer(ctx, waiting, waiting.answered(stageEnded).with(inBrief(outcome))); err != nil {
		return Outcome{}, err
	}
	if len(outcome.Err.Error()) > briefErrorBytes {
		record.finish(ctx, outcome)
	}
	return outcome, nil
}

var (
	errNotAnswered = fmt.Errorf("%w: nobody answered in time", ErrDenied)
	errAbandoned   = fmt.Errorf("%w: it was approved, but was canceled while it ran; "+
		"check whether it took effect before you repeat it", ErrNoOutcome)
	errInterrupted = fmt.Errorf("%w: it was approved, but the process that ran it has stopped; "+
		"check whether it took effect before you repeat it", ErrNoOutcome)
)

// OutcomeOf returns how the pending call with this [Pending.ID] ended, whichever process answered it.
// One that expired has been denied. The error is [ErrPending] while the call waits or runs,
// [ErrUnknownPending] if the context's Run has no such call, or [ErrPendingStore].
func (r *Registry) OutcomeOf(ctx context.Context, id string) (Outcome, error) {
	record := r.recordOf(ctx, id)
	state, err := record.load(ctx)
	if err == nil && state.Stage == stageWaiting && hasPassed(state.Expires) {
		// The expiry is an answer like any other, or a replica with a slower clock could still run the call.
		if _, err := record.replace(ctx, state, state.answered(stageExpired), noLimit); err != nil {
			return Outcome{}, err
		}
		state, err = record.load(ctx)
	}
	switch {
	case err != nil:
		return Outcome{}, err
	case state.Stage == stageEnded:
		return *state.Outcome, nil
	case state.Stage == stageExpired:
		return Outcome{Err: errNotAnswered}, nil
	case state.Stage == stageRunning && hasPassed(state.AliveUntil):
		return Outcome{Err: errInterrupted}, nil
	}
	return Outcome{}, ErrPending
}

func hasPassed(t time.Time) bool { return !time.Now().Before(t) }

// answered returns the state that follows a waiting one.
func (s *pendingState) answered(stage pendingStage) *pendingState {
	return &pendingState{Stage: stage, Expires: s.Expires, Answer: rand.Text()}
}
