package web

import (
	"errors"
	"net/http"

	"github.com/toolgen/toolgen/runtime"
)

// NoRun is how this module's own handlers let a request in with no Run.
var NoRun = new(runtime.Run)

// Caller authenticates a request. A nil Run is a refusal, or else a look-up such
// as runs[token] would let every stranger in.
func Caller(authenticate func(*http.Request) (*runtime.Run, error), r *http.Request) (*runtime.Run, error) {
	switch run, err := authenticate(r); {
	case err != nil:
		return nil, err
	case run == nil:
		return nil, errors.New("the Authenticate function returned no Run")
	case run == NoRun:
		return nil, nil
	default:
		return run, nil
	}
}
