// Package reload is how `toolgen serve` tells the playground about its builds.
// The command writes a State to a file, and the program that it runs reads it.
package reload

import (
	"context"
	"encoding/json"
	"os"
)

// A Session is one run of the command, which outlives the programs that it builds.
type Session struct {
	// StateFile holds the State, as JSON.
	StateFile string
	// Secret is the same for each program, so that one can read what another has encrypted.
	Secret string
}

// A State says how the build that serves stands to the source.
type State struct {
	// Build is the number of the build that serves.
	Build int `json:"build"`
	// Building is set from a change of the source until its build serves or fails.
	Building bool `json:"building"`
	// Failure is why the latest source does not serve, or "".
	Failure string `json:"failure"`
}

// State returns what the command last wrote.
func (s *Session) State() (*State, error) {
	text, err := os.ReadFile(s.StateFile)
	if err != nil {
		return nil, err
	}
	var state State
	if err := json.Unmarshal(text, &state); err != nil {
		return nil, err
	}
	return &state, nil
}

type sessionKey struct{}

// WithSession returns a context that carries s, which may be nil.
func WithSession(ctx context.Context, s *Session) context.Context {
	return context.WithValue(ctx, sessionKey{}, s)
}

// SessionFrom returns the context's Session, or nil in a program that the command did not start.
func SessionFrom(ctx context.Context) *Session {
	s, _ := ctx.Value(sessionKey{}).(*Session)
	return s
}
