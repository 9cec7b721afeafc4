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
	Defaults    bool // fill in defaults
	// Repair accepts what a model plainly meant: a number or boolean in quotes, an array or object inside a
	// string, null for an optional key, an enum value in another letter case, and blank arguments for {}.
	Repair bool
	// KeepDigits makes Normalize leave a number of type "number" as it is written.
	KeepDigits bool
	KeyOrder   KeyOrder // of what Normalize returns
	// FoldKeys refuses an extra key that is a property's name in another letter
	// case, which encoding/json would take for that property.
	FoldKeys bool
	// ForCacheKey makes Normalize keep apart two spellings of a value if a generated decoder takes only one.
	ForCacheKey bool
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
}

var sessions = sync.Pool{New: func() any { return new(Session) }}

// Open returns a session, to be closed after use.
func Open() *Session { return sessions.Get().(*Session) }

// Close ends the session. The text that Normalize returned is no longer valid.
func (s *Session) Close() {
	s.d.release()
	s.e.buf = reusable(s.e.buf)
	sessions.Put(s)
}

// A Plan is a tool's function, with the rules and options by which it is called.
type Plan struct {
	Function               Function
	DecodeRule, EncodeRule *schema.Rule
	DecodeOptions          Options
}

// Decode decodes args ahead of [Session.Run], for a call that must be known to be valid some
// time before it runs. That costs an allocation. What it returns does not refer to args.
func (p *Plan) Decode(ctx context.Context, args []byte) (Decoded, []Problem) {
	keep := func(_ context.Context, decoded Decoded) Decoded { return decoded }
	return inspect(ctx, p, newInspector(p.Function.decode, keep), args)
}

// Run decodes args, unless it is given them decoded, calls p's function, and encodes its result.
// result is the caller's own. err is an *InputError, the function's error, or a *ResultError.
func (s *Session) Run(ctx context.Context, p *Plan, args []byte, decoded Decoded) (result []byte, err error) {
	s.e.start(p.EncodeRule)
	if decoded == nil {
		s.d.start(ctx, jsontext.View(args), p.DecodeRule, &p.DecodeOptions)
		err = p.Function.decodeAndRun(ctx, s)
	} else {
		err = decoded(ctx, &s.e)
	}
	if err != nil {
		return nil, err
	}
	result, err = s.e.finish(p.EncodeRule)
	if err != nil {
		return nil, err
	}
	// A huge result is handed over, since a copy would double it and the pool would keep the other.
	if len(result) > 16*maxIdleBytes {
		s.e.buf = nil
		return result, nil
	}
	return s.d.copyResult(result), nil
}

// Encode returns the JSON that write writes, and its marks. The error is a *ResultError.
func Encode(write func(*Encoder)) (text []byte, marks []Mark, err error) {
	var e Encoder
	e.start(schema.Anything)
	write(&e)
	text, err = e.finish(schema.Anything)
	return text, e.marks, err
}

// keyCapacity is the spare capacity that the registry needs to make normalized arguments into a cache key.
const keyCapacity = 256

// Normalize validates JSON and returns it repaired, in one canonical form for all
// texts that mean the same. normal is valid until the session's next use.
func (s *Session) Normalize(ctx context.Context, data []byte, r *schema.Rule, o *Options) (normal []byte, problems []Problem) {
	s.d.clearMemos() // the session may have read before
	s.d.start(ctx, jsontext.View(data), r, o)
	s.d.out = slices.Grow(s.d.normalize(s.d.out[:0]), keyCapacity)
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
	s.d.start(ctx, data, r, o)
	s.d.skip()
	s.d.end()
	return s.d.found()
}
