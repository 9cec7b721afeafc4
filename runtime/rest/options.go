package rest

import (
	"context"
	"errors"
	"net/http"

	"github.com/toolgen/toolgen/runtime"
)

// Options configure a [Handler]. The zero value serves every caller alike.
type Options struct {
	// Authenticate says who sent a request, on every route. Its Run is the only
	// one that hooks, tools and the cache see. A nil Run or an error answers 401,
	// and the error's text goes to the log alone, unless it is a [*StatusError].
	//
	// Without Authenticate a request has the Run of its context, if any.
	Authenticate func(*http.Request) (*runtime.Run, error)

	// Context adds to the context of an authenticated request, which has its Run
	// already. It is the place for [runtime.Provide].
	Context func(ctx context.Context, r *http.Request) context.Context

	// MaxBodyBytes limits a call's body. The default is the registry's
	// [runtime.Limits.ArgumentBytes].
	MaxBodyBytes int64

	// Info heads the OpenAPI document. Without a ServerURL the document names the
	// address that it was fetched from.
	Info Info

	// CrossOrigin decides which web pages may make calls. By default only those
	// of the handler's own origin may.
	CrossOrigin *http.CrossOriginProtection
}

// A StatusError chooses the HTTP status of an error from [Options.Authenticate],
// middleware or a tool. The client is shown its text.
type StatusError struct {
	Status int // from 400 to 599; any other is ignored
	Err    error
}

func (e *StatusError) Error() string {
	if e.Err == nil {
		return http.StatusText(e.Status)
	}
	return e.Err.Error()
}

func (e *StatusError) Unwrap() error { return e.Err }

// chosenStatus returns the StatusError in err's chain, or nil if there is none with an error status.
func chosenStatus(err error) *StatusError {
	if chosen, ok := errors.AsType[*StatusError](err); ok && chosen.Status >= 400 && chosen.Status <= 599 {
		return chosen
	}
	return nil
}
