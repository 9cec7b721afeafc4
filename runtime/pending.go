package runtime

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/toolgen/toolgen/internal/jsontext"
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

var errHoldsCredential = fmt.Errorf("%w: it cannot wait for approval, because it holds a credential in an encoded form", ErrDenied)

// suspend records the call as pending, and returns the error that it ends with.
func (c *call) suspend(ctx context.Context, sent submission, via string) error {
	s := c.entry.registry
	p := Pending{CallID: sent.id, Tool: c.entry.Name, Via: via, Nonce: rand.Text()}
	p.User, p.RunID = ownerOf(c.caller.run)
	p.Expires = time.Now().Add(s.limits.PendingTime).UTC().Truncate(time.Millisecond)
	if sent.name != p.Tool {
		p.SentName = sent.name
	}

	var clean bool
	p.Arguments, clean = p.hideCredentials(ctx, string(c.normalized))
	if clean && string(sent.arguments) != string(c.normalized) {
		p.SentArguments, clean = p.hideCredentials(ctx, cmp.Or(string(sent.arguments), "{}"))
	}
	if !clean {
		return errHoldsCredential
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

// placeholder stands for the credential called name. The nonce is made after the arguments
// were sent, so a model cannot write a placeholder and have a credential put in its place.
func (p Pending) placeholder(name string) string {
	return "[credential " + inJSONString(name) + " " + p.Nonce + "]"
}

func inJSONString(text string) string {
	quoted := jsontext.Quote(text)
	return quoted[1 : len(quoted)-1]
}

// hideCredentials replaces the caller's credentials in JSON by placeholders. It is not
// clean if one remains in a form that could not be put back, such as base64.
func (p Pending) hideCredentials(ctx context.Context, text string) (hidden string, clean bool) {
	caller := callerOf(ctx)
	if !caller.hasCredentials() {
		return text, true
	}
	secrets := caller.run.Credentials
	longestFirst := func(a, b string) int { return cmp.Or(len(secrets[b])-len(secrets[a]), strings.Compare(a, b)) }
	var toPlaceholder, toMark []string
	for _, name := range slices.SortedFunc(maps.Keys(secrets), longestFirst) {
		if len(secrets[name]) >= minWordSecretBytes {
			secret := inJSONString(secrets[name])
			toPlaceholder = append(toPlaceholder, secret, p.placeholder(name))
			toMark = append(toMark, secret, "*")
		}
	}
	rest := strings.NewReplacer(toMark...).Replace(text)
	return strings.NewReplacer(toPlaceholder...).Replace(text), redactValues(ctx, rest) == rest
}

// submission returns the call as it was sent, with the present Run's credentials in place of the placeholders.
func (p Pending) submission(ctx context.Context) (submission, error) {
	arguments := cmp.Or(p.SentArguments, p.Arguments)
	if caller := callerOf(ctx); caller.hasCredentials() {
		var toSecret []string
		for name, secret := range caller.run.Credentials {
			toSecret = append(toSecret, p.placeholder(name), inJSONString(secret))
		}
		arguments = strings.NewReplacer(toSecret...).Replace(arguments)
	}
	if strings.Contains(arguments, p.Nonce) {
		return submission{}, errors.New("the pending call's arguments hold a credential that this Run lacks")
	}
	return submission{id: p.CallID, name: cmp.Or(p.SentName, p.Tool), arguments: []byte(arguments)}, nil
}
