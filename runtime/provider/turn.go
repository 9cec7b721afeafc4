package provider

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/rawjson"
	"github.com/toolgen/toolgen/runtime"
)

// A Turn is one reply of the model, and what came of its calls. It shares no memory with the response.
type Turn struct {
	// Text is what the model said, without its reasoning.
	Text string
	// Done is set if Text is the model's whole answer, which is when Stop is [Answered].
	Done bool
	// Stop says why the turn ended, and Reason is the service's own name for that, if it gave one.
	Stop   Stop
	Reason string
	// Calls and Outcomes are in the model's order.
	Calls    []runtime.Request
	Outcomes []runtime.Outcome
	// Messages continue the conversation: the model's own, and then the results.
	Messages []json.RawMessage
	// Waiting is set, in place of Messages, while a call waits for approval. The error is then [ErrWaiting].
	Waiting *Waiting
}

// Turn makes the calls in a response through [runtime.Registry.CallAll]. response
// is the whole body, or the model's message alone. A call that fails is no error:
// the model is told, so that it can try again.
//
// No call runs unless the turn's Stop is [Called]. The model is told to repeat the calls
// of a turn that was paused, cut off or malformed. Where the conversation cannot go
// on like that, the error is a [*StopError], and the Turn is filled in all the same.
// If a call waits for approval, the others run, and the error is [ErrWaiting].
func (p *Provider) Turn(ctx context.Context, reg *runtime.Registry, response []byte, opts ...Option) (Turn, error) {
	turn, err := p.Read(ctx, reg, response, opts...)
	if len(turn.Calls) == 0 {
		return turn, err
	}
	turn, waits := p.Complete(turn, reg.CallAll(ctx, turn.Calls), opts...)
	if turn.Stop == Failed || turn.Stop == Refused {
		return turn, err
	}
	return turn, waits
}

// Complete is the second half of [Provider.Turn]: it adds the outcomes of its calls, and the messages
// that tell them, to a Turn from [Provider.Read]. The only error is [ErrWaiting].
func (p *Provider) Complete(turn Turn, outcomes []runtime.Outcome, opts ...Option) (Turn, error) {
	if len(outcomes) != len(turn.Calls) {
		panic("provider: Complete needs one outcome for each call")
	}
	turn.Outcomes = outcomes
	if slices.ContainsFunc(outcomes, isPending) {
		waiting := Waiting{provider: p.name, turn: turn}
		turn.Waiting, turn.Messages = waiting.clone(), nil
		return turn, ErrWaiting
	}
	results := p.Results(turn.Calls, withoutFalseFailures(outcomes), opts...)
	turn.Messages = append(turn.Messages, results...)
	return turn, nil
}

// Read is the first half of [Provider.Turn]: it makes no call, so the Turn has no Outcomes
// and no results. The error is a [*StopError] for any turn whose calls may not run.
func (p *Provider) Read(ctx context.Context, reg *runtime.Registry, response []byte, opts ...Option) (Turn, error) {
	r, err := p.parse(response)
	if err != nil {
		return Turn{}, err
	}
	messages := p.history(reg, r) // before the requests are made, since it may replace a call's ID
	return Turn{
		Text: string(r.text), Done: r.stop == Answered, Stop: r.stop, Reason: r.reason,
		Calls: p.requests(ctx, reg, r, opts), Messages: messages,
	}, p.stopError(r)
}

// Calls is [Provider.Read] for a program that keeps the model's message itself, so the
// calls keep the IDs that they have there. A turn whose calls may not run gives none.
func (p *Provider) Calls(ctx context.Context, reg *runtime.Registry, response []byte, opts ...Option) ([]runtime.Request, error) {
	r, err := p.parse(response)
	if err != nil {
		return nil, err
	}
	if err := p.stopError(r); err != nil {
		return nil, err
	}
	return p.requests(ctx, reg, r, opts), nil
}

func (p *Provider) parse(response []byte) (*reply, error) {
	in := rawjson.NewReader(response)
	r, err := p.read(in)
	if syntaxErr := in.Close(); syntaxErr != nil {
		return nil, fmt.Errorf("%s: reading the response: %w", p.name, syntaxErr)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w: %s", p.name, err, jsontext.Shorten(string(response), 300))
	}
	r.reconcileStop()
	return r, nil
}

func (p *Provider) stopError(r *reply) error {
	if r.stop == Answered || r.stop == Called || r.stop == Paused && len(r.calls) == 0 {
		return nil
	}
	return &StopError{Provider: p.name, Stop: r.stop, Reason: r.reason, Detail: r.detail}
}

// requests prepares the calls for the registry. One that may not run gets an Err.
func (p *Provider) requests(ctx context.Context, reg *runtime.Registry, r *reply, opts []Option) []runtime.Request {
	if len(r.calls) == 0 {
		return nil
	}
	strict := p.options(opts).strict
	var lastTool string
	var restorer *restorer // of lastTool
	requests := make([]runtime.Request, len(r.calls))
	for i := range r.calls {
		c := &r.calls[i]
		if c.native && reg.Has(c.Name) {
			c.Name = "native." + c.Name // for a program that dispatches by name alone
		}
		switch {
		case r.stop != Called:
			c.Err = r.stop.notRun()
		case c.native:
			c.Err = fmt.Errorf("%w %q: the application does not run it", runtime.ErrUnknownTool, jsontext.Shorten(c.Name, 200))
		case len(c.Arguments) > reg.Limits().ArgumentBytes: // the registry refuses them unread
		default:
			if c.Name != lastTool { // parallel calls are mostly of one tool
				lastTool = c.Name
				restorer = p.restorerOf(ctx, reg, c.Name, strict)
			}
			c.Arguments = restorer.restore(c.Arguments)
			if p.roundsNumbers {
				c.Err = checkRounded(ctx, reg, &c.Request)
			}
		}
		requests[i] = c.Request
	}
	return requests
}

// restorerOf returns what undoes the form in which a tool was listed, or nil if nothing needs to.
func (p *Provider) restorerOf(ctx context.Context, reg *runtime.Registry, tool string, strict *strictMode) *restorer {
	if p.plain.PropertyNames == nil && strict == nil {
		return nil
	}
	def, err := reg.Definition(ctx, tool)
	if err != nil {
		return nil // the call will fail in the same way
	}
	c, err := p.convert(&def)
	switch {
	case err != nil:
		return nil // it was in no list
	case strict != nil && c.refusal == "":
		return c.strict.restorer
	}
	return c.plain.restorer
}
