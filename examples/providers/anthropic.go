package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"
	"github.com/anthropics/anthropic-sdk-go/v2/packages/param"

	"github.com/toolgen/toolgen/runtime/provider"
)

func (a agent) askAnthropic(ctx context.Context, client anthropic.Client, question string) (string, error) {
	request := anthropic.MessageNewParams{
		Model: a.model, MaxTokens: 4096,
		Messages: []anthropic.MessageParam{anthropic.NewUserMessage(anthropic.NewTextBlock(question))},
	}
	send := sendAnthropic
	if a.live != nil {
		send = a.streamAnthropic
	}
	for range maxTurns {
		tools, err := provider.Anthropic.Tools(ctx, a.reg, a.options...)
		if err != nil {
			return "", err
		}
		body, err := send(ctx, client, request, option.WithJSONSet("tools", tools.JSON))
		if err != nil {
			return "", err
		}
		turn, err := provider.Anthropic.Turn(ctx, a.reg, body, a.options...)
		if err != nil {
			return "", err
		}
		if turn.Done {
			return turn.Text, nil
		}
		for _, message := range turn.Messages {
			request.Messages = append(request.Messages, param.Override[anthropic.MessageParam](message))
		}
	}
	return "", errNoAnswer
}

func sendAnthropic(
	ctx context.Context, client anthropic.Client, request anthropic.MessageNewParams, opts ...option.RequestOption,
) ([]byte, error) {
	response, err := client.Messages.New(ctx, request, opts...)
	if err != nil {
		return nil, err
	}
	return []byte(response.RawJSON()), nil
}

// streamAnthropic uses the SDK's accumulator. A provider.Stream, as in streamResponses, needs neither of its two precautions.
func (a agent) streamAnthropic(
	ctx context.Context, client anthropic.Client, request anthropic.MessageNewParams, opts ...option.RequestOption,
) ([]byte, error) {
	events := client.Messages.NewStreaming(ctx, request, opts...)
	defer events.Close()
	var message anthropic.Message
	for events.Next() {
		event := events.Current()
		if event.Type == "content_block_stop" && event.Index >= 0 && event.Index < int64(len(message.Content)) {
			keepBadInput(&message.Content[event.Index])
		}
		if err := message.Accumulate(event); err != nil {
			return nil, err
		}
		fmt.Fprint(a.live, event.Delta.Text)
		if event.Type == "message_stop" { // until then, RawJSON has no content
			return []byte(message.RawJSON()), nil
		}
	}
	return nil, cmp.Or(events.Err(), io.ErrUnexpectedEOF)
}

// keepBadInput quotes arguments that are not JSON, so that the registry refuses
// them. The accumulator would put {} in their place, and the call might run with that.
func keepBadInput(block *anthropic.ContentBlockUnion) {
	if len(block.Input) > 0 && !json.Valid(block.Input) {
		block.Input, _ = json.Marshal(string(block.Input)) // a string always marshals
	}
}
