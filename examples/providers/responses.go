package main

import (
	"context"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/packages/param"
	"github.com/openai/openai-go/v3/responses"

	"github.com/toolgen/toolgen/runtime/provider"
)

func (a agent) askResponses(ctx context.Context, client openai.Client, question string) (string, error) {
	items := responses.ResponseInputParam{responses.ResponseInputItemParamOfMessage(question, responses.EasyInputMessageRoleUser)}
	for range maxTurns {
		tools, err := provider.OpenAIResponses.Tools(ctx, a.reg, a.options...)
		if err != nil {
			return "", err
		}
		request := responses.ResponseNewParams{Model: a.model, Input: responses.ResponseNewParamsInputUnion{OfInputItemList: items}}
		response, err := client.Responses.New(ctx, request, option.WithJSONSet("tools", tools.JSON))
		if err != nil {
			return "", err
		}
		turn, err := provider.OpenAIResponses.Turn(ctx, a.reg, []byte(response.RawJSON()), a.options...)
		if err != nil {
			return "", err
		}
		if turn.Done {
			return turn.Text, nil
		}
		for _, item := range turn.Messages {
			items = append(items, param.Override[responses.ResponseInputItemUnionParam](item))
		}
	}
	return "", errNoAnswer
}
