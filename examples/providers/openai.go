package main

import (
	"context"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/packages/param"

	"github.com/toolgen/toolgen/runtime/provider"
)

func (a agent) askOpenAI(ctx context.Context, client openai.Client, question string) (string, error) {
	request := openai.ChatCompletionNewParams{
		Model:    a.model,
		Messages: []openai.ChatCompletionMessageParamUnion{openai.UserMessage(question)},
	}
	for range maxTurns {
		tools, err := provider.OpenAI.Tools(ctx, a.reg, a.options...)
		if err != nil {
			return "", err
		}
		response, err := client.Chat.Completions.New(ctx, request, option.WithJSONSet("tools", tools.JSON))
		if err != nil {
			return "", err
		}
		turn, err := provider.OpenAI.Turn(ctx, a.reg, []byte(response.RawJSON()), a.options...)
		if err != nil {
			return "", err
		}
		if turn.Done {
			return turn.Text, nil
		}
		for _, message := range turn.Messages {
			request.Messages = append(request.Messages, param.Override[openai.ChatCompletionMessageParamUnion](message))
		}
	}
	return "", errNoAnswer
}
