package main

import (
	"context"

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
	for range maxTurns {
		tools, err := provider.Anthropic.Tools(ctx, a.reg, a.options...)
		if err != nil {
			return "", err
		}
		response, err := client.Messages.New(ctx, request, option.WithJSONSet("tools", tools.JSON))
		if err != nil {
			return "", err
		}
		turn, err := provider.Anthropic.Turn(ctx, a.reg, []byte(response.RawJSON()), a.options...)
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
