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
	// KeepDigits makes Normalize leave a number of type "number" as it is written.
	KeepDigits bool
	KeyOrder   KeyOrder // of what Normalize returns
	// FoldKeys refuses an extra key that is a property's name in another letter
	// case, which encoding/json would take for that property.
	FoldKeys bool
}

// A KeyOrder says which objects have their keys sorted, so that two orders give one text.
type KeyOrder uint8

// The orders.
const (
	Sorted       KeyOrder = iota
	SortedAtRoot          // the objects inside it are as they were sent
	AsSent
)

// A Session holds the buffers of one call.
type Session struct {
	d Decoder
	e Encoder

	// params has the variables that hold decoded parameters until their function runs, each a *P of
	// some [Bind]. They are reused to save an allocation, and there are several so that tools can take turns.
	params      [paramSlots]any
	holdsParams bool // some have been decoded, and their function has not run
}

const paramSlots = 32

var sessions = sync.Pool{New: func() any { return new(Session) }}

// Open returns a session, to be closed after use.
func Open() *Session { return sessions.Get().(*Session) }

// Close ends the session. The text that Normalize returned is no longer valid.
func (s *Session) Close() {
	if s.holdsParams {
		clear(s.params[:])
		s.holdsParams = false
	}
	s.d.release()
	s.e.buf = reusable(s.e.buf)
	sessions.Put(s)
}

// Decode reads args into the parameters of b's function, and returns the problems that it found, if any.
func (s *Session) Decode(ctx context.Context, b *Binding, args []byte, r *schema.Rule, o *Options) []Problem {
	s.d.start(jsontext.View(args), r, o)
	s.d.ctx = ctx
	b.Function.decode(s)
	s.d.end()
	return s.d.found()
}

// Run calls b's function with what Decode read, and encodes its result by r.
// result is the caller's own. err is the function's, or a *ResultError.
func (s *Session) Run(ctx context.Context, b *Binding, r *schema.Rule) (result []byte, err error) {
	s.e.start(r)
	if err := b.Function.run(ctx, s); err != nil {
		return nil, err
	}
	result, err = s.e.finish(r)
	if err != nil {
		return nil, err
	}
	// A huge result is handed over, since a copy would double it and the pool would keep the other.
	if len(result) > 16*maxIdleBytes {
		s.e.buf = nil
		return result, nil
	}
	return s.d.keepResult(result), nil
}

// Encode returns the JSON that write writes, and its marks. The error is a *ResultError.
func Encode(write func(*Encoder)) ([]byte, []Mark, error) {
	var e Encoder
	e.start(schema.Anything)
	write(&e)
	text, err := e.finish(schema.Anything)
	return text, e.marks, err
}

// keyCapacity is the spare capacity that the registry needs to make normalized arguments into a cache key.
const keyCapacity = 256

// Normalize validates JSON and returns it repaired, in one canonical form for all
// texts that mean the same. normal is valid until the session's next use.
func (s *Session) Normalize(ctx context.Context, data []byte, r *schema.Rule, o *Options) (normal []byte, problems []Problem) {
	s.d.clearMemos() // the session may have read before
	s.d.start(jsontext.View(data), r, o)
	s.d.ctx, s.d.forCacheKey = ctx, !o.FoldKeys
	s.d.out = slices.Grow(s.d.normalize(s.d.out[:0]), keyCapacity)
	s.d.forCacheKey = false
	s.d.end()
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
	s.d.end()
	return s.d.found()
}
