package runtime

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/toolgen/toolgen/internal/jsontext"
)

// An Outcome is how one call ended. It survives JSON with its files, links and blocks, and with the
// text and the [Failure] of its error. The types of a function's own errors do not.
type Outcome struct {
	Result
	Err error
}

type outcomeJSON struct {
	// Result is a string so that no encoder or database rounds a number in it or moves its files.
	Result  string       `json:"result,omitempty"` // see Result.pack
	Cached  bool         `json:"cached,omitempty"`
	Fitted  bool         `json:"fitted,omitempty"`
	Failure *failureJSON `json:"failure,omitempty"`
}

type failureJSON struct {
	Kind     Failure   `json:"kind"`
	Text     string    `json:"text"`
	Tool     string    `json:"tool,omitempty"`
	Problems []Problem `json:"problems,omitempty"`
	Capped   bool      `json:"capped,omitempty"`
	Pending  *Pending  `json:"pending,omitempty"`
}

// MarshalJSON implements json.Marshaler.
func (o Outcome) MarshalJSON() ([]byte, error) {
	stored := outcomeJSON{Cached: o.Cached, Fitted: o.Fitted}
	if o.Err != nil {
		stored.Failure = newFailureJSON(o.Err)
	} else {
		stored.Result = jsontext.View(o.pack())
	}
	return json.Marshal(stored)
}

// UnmarshalJSON implements json.Unmarshaler.
func (o *Outcome) UnmarshalJSON(data []byte) (err error) {
	var stored outcomeJSON
	if err := json.Unmarshal(data, &stored); err != nil {
		return err
	}
	*o = Outcome{}
	if stored.Failure != nil {
		o.Err = stored.Failure.restore()
	} else {
		o.Result, err = unpackResult([]byte(stored.Result))
	}
	o.Cached, o.Fitted = stored.Cached, stored.Fitted
	return err
}

func newFailureJSON(err error) *failureJSON {
	f := &failureJSON{Kind: FailureOf(err), Text: err.Error()}
	if failed, ok := errors.AsType[*ToolError](err); ok {
		f.Tool = failed.Tool
	} else if bad, ok := errors.AsType[*ArgumentError](err); ok {
		f.Tool, f.Problems, f.Capped = bad.Tool, bad.Problems, bad.Capped
	} else if p, ok := PendingOf(err); ok {
		f.Pending = &p
	}
	return f
}

// restore returns an error with f's text, which wraps one of f's kind.
func (f *failureJSON) restore() error {
	var cause error
	switch {
	case f.Kind == FailedTool:
		cause = &ToolError{Tool: f.Tool, Err: errors.New(f.Text)}
	case f.Kind == FailedArguments:
		cause = &ArgumentError{Tool: f.Tool, Problems: f.Problems, Capped: f.Capped}
	case f.Kind == FailedTimeout:
		cause = errors.Join(ErrTimeout, context.DeadlineExceeded)
	case f.Pending != nil:
		cause = &pendingError{*f.Pending}
	default:
		cause = f.Kind.sentinel()
	}
	return &rewordedError{f.Text, cause}
}
