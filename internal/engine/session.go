package engine

import (
	"context"
	"slices"
	"sync"

	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/schema"
)

// Options say how a value is read.
type Options struct {
	MaxDepth    int
	MaxProblems int
	Repair      bool // make the lossless repairs
	Defaults    bool // fill in defaults
	// KeepDigits makes Normalize leave a number of type "number" as it is spelled.
	KeepDigits bool
	KeyOrder   KeyOrder // of what Normalize returns
	// FoldKeys refuses an extra key that is a property's name in another letter
	// case, which encoding/json would take for that property.
	FoldKeys bool
	// DryRun makes Done report false, so that the function does not run.
	DryRun bool
}

// A KeyOrder says which objects have their keys sorted, so that two orders give one text.
type KeyOrder uint8

// The orders.
const (
	Sorted       KeyOrder = iota
	SortedAtRoot          // the objects inside it are as they were sent
	AsSent
)

// A Session holds the buffers of one call. It is for the registry.
type Session struct {
	d Decoder
	e Encoder
}

var sessions = sync.Pool{New: func() any { return new(Session) }}

// Open returns a session, to be closed after use.
func Open() *Session { return sessions.Get().(*Session) }

// Close ends the session. What it returned as valid until then is not any more.
func (s *Session) Close() {
	s.d.release()
	s.e.buf = reusable(s.e.buf)
	sessions.Put(s)
}

// Run calls a binding. result is the caller's own. err is the function's, or a *ResultError.
func (s *Session) Run(ctx context.Context, b *Binding, args []byte, in, out *schema.Rule, o *Options) (result []byte, problems []Problem, err error) {
	s.d.start(jsontext.View(args), in, o)
	s.d.ctx = ctx
	s.e.start(out)
	if err := b.Call(ctx, &s.d, &s.e); err != nil || len(s.d.problems) > 0 || o.DryRun {
		return nil, s.d.found(), err
	}
	if result, err = s.e.finish(out); err != nil {
		return nil, nil, err
	}
	// A huge result is handed over, since a copy would double it and the pool would keep the other.
	if len(result) > 16*maxIdleBytes {
		s.e.buf = nil
		return result, nil, nil
	}
	return s.d.keepResult(result), nil, nil
}

// Normalize validates JSON and returns it repaired, in one spelling for all
// texts that mean the same. normal is valid until the session's next use,
// and has room for the caller to make it a cache key.
func (s *Session) Normalize(ctx context.Context, data []byte, r *schema.Rule, o *Options) (normal []byte, problems []Problem) {
	s.d.forget() // the session may have read before
	s.d.start(jsontext.View(data), r, o)
	s.d.ctx, s.d.keying = ctx, !o.FoldKeys
	s.d.out = slices.Grow(s.d.normalize(s.d.out[:0]), 16)
	s.d.keying = false
	s.d.Done()
	return s.d.out, s.d.found()
}

// Check validates JSON.
func Check(data string, r *schema.Rule, o *Options) []Problem {
	return CheckContext(context.Background(), data, r, o)
}

// CheckContext is [Check] that gives up, with a problem, once ctx has ended.
func CheckContext(ctx context.Context, data string, r *schema.Rule, o *Options) []Problem {
	s := Open()
	defer s.Close()
	s.d.start(data, r, o)
	s.d.ctx = ctx
	s.d.skip()
	s.d.Done()
	return s.d.found()
}
