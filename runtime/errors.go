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

func unknownTool(name string) error {
	return fmt.Errorf("%w %s", ErrUnknownTool, schema.ShowText(name))
}
