package runtime

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"
	"sync"
	"time"

	"github.com/toolgen/toolgen/internal/jsontext"
)

const (
	// outcomeRetention is how long a record outlasts its call's expiry.
	outcomeRetention = 24 * time.Hour
	// runningLease is how long after its last sign of life an approved call counts as interrupted.
	runningLease = time.Minute
	// briefErrorBytes is how much of an error is kept where there is no space for outcomes.
	briefErrorBytes = 200
	// noLimit is for a change that adds little to a record, and that a full store must take too.
	noLimit = math.MaxInt
)

// A pendingStage is how far a pending call has come. None whose function has run goes back to waiting.
type pendingStage string

const (
	stageWaiting pendingStage = "waiting"
	stageRunning pendingStage = "running"
	stageEnded   pendingStage = "ended"
	stageExpired pendingStage = "expired"
)

// A pendingState is what a [PendingStore] holds of a call.
type pendingState struct {
	Stage   pendingStage `json:"stage"`
	Expires time.Time    `json:"expires"`
	Effect  string       `json:"effect,omitempty"` // see call.effectDigest
	// Answer is random, so that no two answers write the same bytes. A store can then tell a repeated write from a rival's.
	Answer     string    `json:"answer,omitempty"`
	AliveUntil time.Time `json:"alive_until,omitzero"`
	Outcome    *Outcome  `json:"-"`

	stored []byte // as it was loaded
}

// encode returns a line of JSON, and then the outcome if there is one. As a
// member, the outcome would be scanned once more by encoding/json in each direction.
func (s *pendingState) encode() ([]byte, error) {
	head, err := json.Marshal(s)
	if err != nil || s.Outcome == nil {
		return head, err
	}
	outcome, err := s.Outcome.MarshalJSON()
	return bytes.Join([][]byte{head, outcome}, []byte("\n")), err
}

func decodePendingState(data []byte) (*pendingState, error) {
	head, outcome, _ := bytes.Cut(data, []byte("\n"))
	state := &pendingState{stored: data}
	if err := json.Unmarshal(head, state); err != nil || state.Stage != stageEnded {
		return state, err
	}
	state.Outcome = new(Outcome)
	return state, state.Outcome.UnmarshalJSON(outcome)
}

// with returns the state of the call once it has ended.
func (s *pendingState) with(outcome Outcome) *pendingState {
	return &pendingState{Stage: stageEnded, Expires: s.Expires, Answer: s.Answer, Outcome: &outcome}
}

// A pendingRecord is one call's place in the store.
type pendingRecord struct {
	registry *registryState
	key      PendingKey
}

// recordOf returns the record of one of the caller's own calls.
func (s *registryState) recordOf(ctx context.Context, id string) pendingRecord {
	return pendingRecord{s, PendingKey{Run: pendingOwner(RunFrom(ctx)), ID: id}}
}

// pendingOwner is [Run.Digest], with no Run counted as an empty one.
func pendingOwner(run *Run) string { return digest(ownerOf(run)) }

func (r pendingRecord) load(ctx context.Context) (*pendingState, error) {
	// The ID may come from a client, and a store may make a file's name of it.
	if len(r.key.ID) != pendingIDLength || strings.Trim(r.key.ID, "0123456789abcdef") != "" {
		return nil, ErrUnknownPending
	}
	data, err := r.registry.pending.LoadPending(ctx, r.key)
	if err != nil {
		return nil, r.storeFailed(ctx, err)
	}
	if data == nil {
		return nil, ErrUnknownPending
	}
	state, err := decodePendingState(data)
	if err != nil {
		return nil, r.storeFailed(ctx, fmt.Errorf("a record is damaged: %w", err))
	}
	return state, nil
}

// loadWaiting returns the state of p if it can be answered, or else why it cannot.
func (r pendingRecord) loadWaiting(ctx context.Context, p Pending) (*pendingState, error) {
	state, err := r.load(ctx)
	switch {
	case errors.Is(err, ErrUnknownPending) && hasPassed(p.Expires):
		return nil, ErrPendingExpired
	case err != nil:
		return nil, err
	case state.Stage != stageWaiting && state.Stage != stageExpired:
		return nil, ErrAnswered
	case state.Stage == stageExpired || hasPassed(p.Expires):
		return nil, ErrPendingExpired
	}
	return state, ctx.Err()
}

// replace writes next if the store still holds old. It goes on after ctx has ended, since
// a write that is given up halfway leaves it unknown whether a call has been answered.
func (r pendingRecord) replace(ctx context.Context, old, next *pendingState, limit int) (swapped bool, err error) {
	data, err := next.encode()
	if err != nil {
		return false, err
	}
	change := PendingChange{Key: r.key, Old: old.stored, New: data, Until: next.Expires.Add(outcomeRetention), Limit: limit}
	swapped, err = r.registry.pending.SwapPending(context.WithoutCancel(ctx), change)
	if err != nil && !errors.Is(err, ErrPendingFull) {
		return false, r.storeFailed(ctx, err)
	}
	return swapped, err
}

// storeFailed logs the store's error, whose text is not for a model.
func (r pendingRecord) storeFailed(ctx context.Context, err error) error {
	if ctx.Err() != nil && errors.Is(err, ctx.Err()) {
		return ctx.Err()
	}
	r.registry.Logger().ErrorContext(ctx, "the store of pending calls failed", "error", Redact(ctx, err.Error()))
	return &rewordedError{ErrPendingStore.Error(), errors.Join(ErrPendingStore, err)}
}

func (r pendingRecord) add(ctx context.Context, waiting *pendingState) error {
	added, err := r.replace(ctx, &pendingState{}, waiting, r.registry.limits.PendingBytes)
	if err == nil && !added {
		err = r.storeFailed(ctx, errors.New("it did not add a new record"))
	}
	if errors.Is(err, ErrPendingStore) {
		return fmt.Errorf("the call did not run: it needs approval, and %w", err)
	}
	return err
}

// answer takes the call out of waiting. Of all who try, it succeeds for one at most.
func (r pendingRecord) answer(ctx context.Context, waiting, next *pendingState) error {
	swapped, err := r.replace(ctx, waiting, next, noLimit)
	if err != nil || swapped {
		return err
	}
	now, err := r.load(ctx)
	switch {
	case err != nil:
		return err
	case now.Stage == stageExpired:
		return ErrPendingExpired
	}
	return ErrAnswered
}

// keepAliveDuring renews the record's lease while run runs, so that others can tell a long call from a lost one.
func (r pendingRecord) keepAliveDuring(ctx context.Context, run func()) {
	ctx, stop := context.WithCancel(context.WithoutCancel(ctx))
	var renewing sync.WaitGroup
	defer renewing.Wait()
	defer stop()
	renewing.Go(func() {
		tick := time.Tick(runningLease / 4)
		for {
			select {
			case <-ctx.Done():
				return
			case <-tick:
				r.renew(ctx)
			}
		}
	})
	run()
}

// renew leaves a failure, which has been logged, to the next renewal.
func (r pendingRecord) renew(ctx context.Context) {
	state, err := r.load(ctx)
	if err != nil || state.Stage != stageRunning {
		return
	}
	renewed := *state
	renewed.AliveUntil = time.Now().Add(runningLease)
	_, _ = r.replace(ctx, state, &renewed, noLimit)
}

// finish keeps the outcome for [Registry.OutcomeOf]. If the store fails, which
// is logged, the lease runs out and others are told that the outcome is not known.
func (r pendingRecord) finish(ctx context.Context, outcome Outcome) {
	ctx = context.WithoutCancel(ctx)
	state, err := r.load(ctx)
	if err != nil || state.Stage == stageWaiting {
		return
	}
	if holdsCredentials(ctx, outcome.Result) {
		outcome = inBrief(outcome)
	}
	// Outcomes leave a quarter of the space, so that they never keep new calls from waiting.
	_, err = r.replace(ctx, state, state.with(outcome), r.registry.limits.PendingBytes/4*3)
	if err != nil {
		_, _ = r.replace(ctx, state, state.with(inBrief(outcome)), noLimit)
	}
}

var errResultNotKept = fmt.Errorf("%w: it ran and succeeded, but its result was not kept; do not repeat it", ErrNoOutcome)

// inBrief returns what stands for an outcome that cannot be kept whole.
func inBrief(outcome Outcome) Outcome {
	if outcome.Err == nil {
		return Outcome{Err: errResultNotKept}
	}
	brief := failureJSON{Kind: FailureOf(outcome.Err), Text: jsontext.Shorten(outcome.Err.Error(), briefErrorBytes)}
	return Outcome{Err: brief.restore()}
}
