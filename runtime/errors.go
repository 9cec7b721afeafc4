package runtime

import (
	"context"
	"errors"
	"fmt"

	"github.com/toolgen/toolgen/internal/engine"
	"github.com/toolgen/toolgen/internal/schema"
)

// What a call can fail with, besides an [*ArgumentError], a [*ToolError] and its
// context's error. The text of each is fit for a model to read.
var (
	// ErrUnknownTool means that there is no such tool, or that it is hidden from this caller.
	ErrUnknownTool = errors.New("unknown tool")
	// ErrPanic means that the tool panicked. The value and the stack go to the log only.
	ErrPanic = errors.New("the tool failed unexpectedly")
	// ErrInvalidResult means that the result has no JSON form or does not fit the output schema.
	// The text says that the function ran, since a model would otherwise call it again.
	ErrInvalidResult = errors.New("the function ran and must not be repeated, but it returned an invalid result")
	// ErrTimeout means that the tool ran past its timeout. Such an error is also context.DeadlineExceeded.
	ErrTimeout = errors.New("the tool timed out")
	// ErrDenied means that a confirm tool was not approved.
	ErrDenied = errors.New("the call was not approved")
	// ErrNotProvided means that a value marked inject was not given to [Provide].
	ErrNotProvided = errors.New("the application did not provide a value that the tool needs")
	// ErrPending is what an [Approver] returns to decide later. The call then ends with it, and [PendingOf] gives the call.
	ErrPending = errors.New("the call waits for approval, and has not run yet; do not send it again")
	// ErrPendingFull means that a call could not wait, because [Limits.PendingBytes] is reached.
	ErrPendingFull = errors.New("the call did not run: it needs approval, and too many calls wait for one already")
	// ErrPendingStore means that a call could not wait or be answered, because the [PendingStore] failed. The cause goes to the log.
	ErrPendingStore = errors.New("the store of pending calls failed")
	// ErrNoOutcome means that a pending call may have run, and that its result is lost. The text says what is known.
	ErrNoOutcome = errors.New("the call's result is not available")
)

// Why an answer to a pending call is refused. Such an answer runs nothing, and leaves the call as it was.
var (
	// ErrPendingAltered means that a field of the [Pending] is not as it was made.
	ErrPendingAltered = errors.New("the pending call was altered")
	// ErrOtherCaller means that the context's Run has another User or ID than the one that made the call.
	ErrOtherCaller = errors.New("the pending call belongs to another user or Run")
	// ErrPendingExpired means that [Limits.PendingTime] has passed.
	ErrPendingExpired = errors.New("the pending call has expired")
	// ErrAnswered means that the call has been approved or denied. [Registry.OutcomeOf] tells how it ended.
	ErrAnswered = errors.New("the pending call was already answered")
	// ErrUnknownPending means that the store has no record of the call, which may or may not have run.
	ErrUnknownPending = errors.New("the pending call is not on record: " +
		"its Run was forgotten, its store was emptied, or it was kept in another process's memory")
)

// ErrHidden is what a hook returns to hide its tool from this caller.
var ErrHidden = errors.New("tool is hidden")

// A Problem is one thing wrong with a call's arguments. Path is a JSON pointer:
// of the missing key where one is missing, and "" for the whole.
type Problem = schema.Problem

// An ArgumentError lists what is wrong with a call's arguments, worded so that
// a model can mend the call. The function has not run.
type ArgumentError struct {
	Tool     string
	Problems []Problem
	// Capped is set if checking stopped at the limit on problems.
	Capped bool
}

func (e *ArgumentError) Error() string {
	text := "invalid arguments for " + e.Tool + ":\n- " + engine.Describe(e.Problems, "\n- ")
	if e.Capped {
		text += "\nChecking stopped here; there may be more."
	}
	return text
}

// A ToolError wraps the error that a tool's function returned, with the same
// text less any credential. Test for it first: a function that calls other
// tools may return their errors, which say nothing about this call's arguments.
type ToolError struct {
	Tool string
	Err  error
	text string // Err's, redacted
}

func (e *ToolError) Error() string {
	if e.text == "" {
		return e.Err.Error()
	}
	return e.text
}

func (e *ToolError) Unwrap() error { return e.Err }

// A rewordedError is err with another text, such as one without a credential.
type rewordedError struct {
	text string
	err  error
}

func (e *rewordedError) Error() string { return e.text }
func (e *rewordedError) Unwrap() error { return e.err }

// A Failure is a kind of failed call, for those who map or count errors.
type Failure string

// The kinds of failure.
const (
	FailedArguments     Failure = "invalid_arguments"
	FailedUnknownTool   Failure = "unknown_tool"
	FailedTool          Failure = "tool_error"
	FailedPanic         Failure = "panic"
	FailedInvalidResult Failure = "invalid_result"
	FailedTimeout       Failure = "timeout"
	FailedDenied        Failure = "denied"
	FailedPending       Failure = "pending"
	FailedCannotWait    Failure = "cannot_wait"
	FailedNoOutcome     Failure = "no_outcome"
	FailedNotProvided   Failure = "not_provided"
	FailedCanceled      Failure = "canceled"
	FailedOther         Failure = "error" // as from middleware
)

var failures = []struct {
	err  error
	kind Failure
}{
	{ErrUnknownTool, FailedUnknownTool}, {ErrPanic, FailedPanic}, {ErrInvalidResult, FailedInvalidResult},
	{ErrTimeout, FailedTimeout}, {ErrDenied, FailedDenied}, {ErrNotProvided, FailedNotProvided},
	{ErrPending, FailedPending}, {ErrPendingStore, FailedCannotWait}, {ErrPendingFull, FailedCannotWait}, {ErrNoOutcome, FailedNoOutcome},
	{context.Canceled, FailedCanceled}, {context.DeadlineExceeded, FailedCanceled},
}

// FailureOf returns the kind of a call's error, and "" for nil.
func FailureOf(err error) Failure {
	if err == nil {
		return ""
	}
	if _, ok := errors.AsType[*ToolError](err); ok {
		return FailedTool
	}
	if _, ok := errors.AsType[*ArgumentError](err); ok {
		return FailedArguments
	}
	for _, f := range failures {
		if errors.Is(err, f.err) {
			return f.kind
		}
	}
	return FailedOther
}

// sentinel returns an error of this kind, or nil if the kind has none.
func (kind Failure) sentinel() error {
	for _, f := range failures {
		if f.kind == kind {
			return f.err
		}
	}
	return nil
}

func unknownTool(name string) error {
	return fmt.Errorf("%w %s", ErrUnknownTool, schema.ShowText(name))
}
