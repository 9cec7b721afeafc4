package main

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/provider"
)

const maxTurns = 10

var (
	errChatWaits    = errors.New("the chat waits for a manager's answer")
	errNothingWaits = errors.New("no call of this chat waits for an answer")
)

type service struct {
	reg    *runtime.Registry
	chats  chatStore
	client openai.Client
	model  string
}

// An event is one line of a response.
type event struct {
	Text    string            `json:"text,omitempty"`    // the model's next words
	Waiting []runtime.Pending `json:"waiting,omitempty"` // the calls that a manager must answer
	Error   string            `json:"error,omitempty"`
}

// A decision is a manager's answer to a waiting call.
type decision struct {
	Approve bool   `json:"approve"`
	Reason  string `json:"reason"`
}

// say adds a user's message to the chat, and lets the model reply.
func (s *service) say(ctx context.Context, text string, emit func(event)) error {
	message, err := json.Marshal(openai.UserMessage(text))
	if err != nil {
		return err
	}
	return s.chats.withLock(ctx, func(c *chat) error {
		if c.Waiting != nil {
			return errChatWaits
		}
		c.Messages = append(c.Messages, message)
		return s.converse(ctx, c, emit)
	})
}

// decide answers a waiting call, and lets the model go on if that was the last one.
func (s *service) decide(ctx context.Context, id string, d decision, emit func(event)) error {
	c, err := s.chats.load(ctx)
	if err != nil {
		return err
	}
	if c.Waiting == nil {
		return errNothingWaits
	}

	// This needs no lock: of all the replicas that get an answer, toolgen lets one run the call.
	if d.Approve {
		err = c.Waiting.Approve(ctx, s.reg, id)
	} else {
		err = c.Waiting.Deny(ctx, s.reg, id, d.Reason)
	}
	switch {
	case errors.Is(err, runtime.ErrAnswered), errors.Is(err, runtime.ErrPendingExpired), errors.Is(err, runtime.ErrUnknownPending):
		emit(event{Error: err.Error()}) // the answer did not count, but the chat must not stay stuck
	case err != nil:
		return err
	}

	return s.chats.withLock(ctx, func(c *chat) error {
		if c.Waiting == nil {
			return nil // another replica has gone on with the chat
		}
		turn, err := provider.OpenAI.Finish(ctx, s.reg, c.Waiting)
		if err := s.keep(ctx, c, turn, err, emit); err != nil || c.Waiting != nil {
			return err
		}
		return s.converse(ctx, c, emit)
	})
}

// converse takes turns until the model has answered or a call waits.
func (s *service) converse(ctx context.Context, c *chat, emit func(event)) error {
	for range maxTurns {
		response, err := s.stream(ctx, c.Messages, emit)
		if err != nil {
			return err
		}
		turn, err := provider.OpenAI.Turn(ctx, s.reg, response)
		if err := s.keep(ctx, c, turn, err, emit); err != nil || c.Waiting != nil || turn.Done {
			return err
		}
	}
	return errors.New("the model did not finish")
}

// keep saves a turn that is whole or that waits. Of any other it returns turnErr.
func (s *service) keep(ctx context.Context, c *chat, turn provider.Turn, turnErr error, emit func(event)) error {
	if turnErr != nil && !errors.Is(turnErr, provider.ErrWaiting) {
		return turnErr
	}
	c.Messages = append(c.Messages, turn.Messages...)
	c.Waiting = turn.Waiting
	if err := s.chats.save(ctx, c); err != nil {
		return err
	}
	if c.Waiting != nil {
		emit(event{Waiting: c.Waiting.Pending()})
	}
	return nil
}

// stream asks the model, emits its words as they come, and returns its whole response.
func (s *service) stream(ctx context.Context, messages []json.RawMessage, emit func(event)) ([]byte, error) {
	tools, err := provider.OpenAI.Tools(ctx, s.reg)
	if err != nil {
		return nil, err
	}
	chunks := s.client.Chat.Completions.NewStreaming(ctx, openai.ChatCompletionNewParams{Model: s.model},
		option.WithJSONSet("messages", messages), option.WithJSONSet("tools", tools.JSON))
	defer chunks.Close()

	stream := provider.OpenAI.NewStream()
	for chunks.Next() {
		text, err := stream.Add([]byte(chunks.Current().RawJSON()))
		if err != nil {
			return nil, err
		}
		if text != "" {
			emit(event{Text: text})
		}
	}
	return stream.Response(), chunks.Err()
}
