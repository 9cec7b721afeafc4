package runtime

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"strconv"
	"time"
)

// A Pending is a call that waits for [Registry.Approve] or [Registry.Deny]. Keep it
// as JSON, wherever you like. It holds no credential, and one that was changed is refused.
type Pending struct {
	// ID names the call for [Registry.OutcomeOf]. It is a digest of the other fields.
	ID string `json:"id"`
	// CallID is [Approval.ID].
	CallID string `json:"call_id,omitempty"`
	Tool   string `json:"tool"`
	// Arguments are the JSON that the function will get, with a placeholder for each credential.
	// They are a string so that no encoder or database rounds a number in them or sorts their keys.
	Arguments string `json:"arguments"`
	// Via is [Approval.Via].
	Via string `json:"via,omitempty"`
	// User and RunID are those of the caller's [Run]. The answer must be given with the same.
	User    string    `json:"user,omitempty"`
	RunID   string    `json:"run_id,omitempty"`
	Expires time.Time `json:"expires"`

	// SentName and SentArguments are the call as the caller wrote it, where that differs from Tool and
	// Arguments. It is made again in this form, so that middleware and layers get what they got before.
	SentName      string `json:"sent_name,omitempty"`
	SentArguments string `json:"sent_arguments,omitempty"`
	// Nonce tells apart calls that are otherwise the same.
	Nonce string `json:"nonce"`
}

// A pendingError ends a call that waits.
type pendingError struct{ call Pending }

func (e *pendingError) Error() string { return ErrPending.Error() }
func (e *pendingError) Unwrap() error { return ErrPending }

// PendingOf returns the waiting call that err stands for. It is false for a [*ToolError],
// whatever that wraps, since the function of such a call has run.
func PendingOf(err error) (Pending, bool) {
	waiting, ok := errors.AsType[*pendingError](err)
	if !ok || FailureOf(err) != FailedPending {
		return Pending{}, false
	}
	return waiting.call, true
}

// Verify returns [ErrPendingAltered] if p is not as it was made, and [ErrOtherCaller] if
// it is not of the context's Run. It does not tell whether p can still be answered.
func (p Pending) Verify(ctx context.Context) error {
	if p.ID != p.contentID() {
		return ErrPendingAltered
	}
	user, runID := ownerOf(RunFrom(ctx))
	if p.User != user || p.RunID != runID {
		return ErrOtherCaller
	}
	return nil
}

// contentID returns the ID that p must have. A changed call with an ID to match is in no store.
func (p Pending) contentID() string {
	expires := strconv.FormatInt(p.Expires.UnixMilli(), 10)
	sum := digest(p.Nonce, p.CallID, p.Tool, p.Arguments, p.Via, p.User, p.RunID, expires, p.SentName, p.SentArguments)
	return sum[:pendingIDLength]
}

const pendingIDLength = 40 // hexadecimal digits

func ownerOf(run *Run) (user, runID string) {
	if run == nil {
		return "", ""
	}
	return run.User, run.ID
}

// suspend records the call as pending, and returns the error that it ends with.
func (c *call) suspend(ctx context.Context, sent submission, via string) error {
	s := c.entry.registry
	p := Pending{CallID: sent.id, Tool: c.entry.Name, Via: via, Nonce: rand.Text()}
	p.User, p.RunID = ownerOf(c.caller.run)
	p.Expires = time.Now().Add(s.limits.PendingTime).UTC().Truncate(time.Millisecond)
	if sent.name != p.Tool {
		p.SentName = sent.name
	}

	if err := p.setArguments(ctx, string(c.normalized), cmp.Or(string(sent.arguments), "{}")); err != nil {
		return err
	}
	p.ID = p.contentID()

	if err := ctx.Err(); err != nil {
		return err
	}
	waiting := &pendingState{Stage: stageWaiting, Expires: p.Expires, Effect: c.effectDigest()}
	if err := s.recordOf(ctx, p.ID).add(ctx, waiting); err != nil {
		return err
	}
	return &pendingError{p}
}
