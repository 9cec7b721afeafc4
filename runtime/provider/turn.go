package provider

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/rawjson"
	"github.com/toolgen/toolgen/runtime"
)

// A Turn is one reply of the model, and what came of its calls.
type Turn struct {
	// Text is what the model said, without its reasoning.
	Text string
	// Done is set if the model waits for nothing.
	Done bool
	// Calls and Outcomes are in the model's order.
	Calls    []runtime.Request
	Outcomes []runtime.Outcome
	// Messages continue the conversation: the model's own, as it came, and then the results.
	Messages []json.RawMessage
}

// Turn makes the calls in a response through [runtime.Registry.CallAll]. response
// is the whole body, or the model's message alone. A call that fails is no error:
// the model is told, so that it can try again.
func (p *Provider) Turn(ctx context.Context, reg *runtime.Registry, response []byte, opts ...Option) (Turn, error) {
	r, err := p.receive(ctx, reg, response, opts)
	if err != nil {
		return Turn{}, err
	}
	outcomes := reg.CallAll(ctx, r.calls)
	return Turn{string(r.text), len(r.calls) == 0 && !r.paused, r.calls, outcomes, append(r.messages, p.Results(r.calls, outcomes)...)}, nil
}

// Calls reads the calls in a response, ready for the registry: nulls that strict
// mode put in place of optionals are dropped, and renamed keys get their names back.
func (p *Provider) Calls(ctx context.Context, reg *runtime.Registry, response []byte, opts ...Option) ([]runtime.Request, error) {
	r, err := p.receive(ctx, reg, response, opts)
	if err != nil {
		return nil, err
	}
	return r.calls, nil
}

func (p *Provider) receive(ctx context.Context, reg *runtime.Registry, response []byte, opts []Option) (*reply, error) {
	in := rawjson.NewReader(response)
	r, err := p.read(in)
	switch fault := in.Close(); {
	case fault != nil:
		return nil, fmt.Errorf("%s: reading the response: %w", p.name, fault)
	case err != nil:
		return nil, fmt.Errorf("%s: %w: %s", p.name, err, jsontext.Shorten(string(response), 300))
	}
	strict := p.options(opts).strict
	for i := range r.calls {
		r.calls[i].Arguments = p.restore(ctx, reg, r.calls[i], strict)
	}
	return r, nil
}

func (p *Provider) restore(ctx context.Context, reg *runtime.Registry, call runtime.Request, strict *strictMode) json.RawMessage {
	if p.plain.keys == nil && strict == nil || len(call.Arguments) > reg.Limits().ArgumentBytes {
		return call.Arguments
	}
	def, err := reg.Definition(ctx, call.Name)
	if err != nil {
		return call.Arguments // the call will fail in the same way
	}
	c, err := p.convert(&def)
	switch {
	case err != nil:
		return call.Arguments // it was in no list
	case strict != nil && c.refusal == "":
		return c.strict.restorer.restore(call.Arguments)
	}
	return c.plain.restorer.restore(call.Arguments)
}
