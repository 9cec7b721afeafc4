package main

import (
	"context"
	"fmt"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/packages/param"
	"github.com/openai/openai-go/v3/responses"

	"github.com/toolgen/toolgen/runtime/provider"
)

func (a agent) askResponses(ctx context.Context, client openai.Client, question string) (string, error) {
	items := responses.ResponseInputParam{responses.ResponseInputItemParamOfMessage(question, responses.EasyInputMessageRoleUser)}
	send := sendResponses
	if a.live != nil {
		send = a.streamResponses
	}
	for range maxTurns {
		tools, err := provider.OpenAIResponses.Tools(ctx, a.reg, a.options...)
		if err != nil {
			return "", err
		}
		request := responses.ResponseNewParams{Model: a.model, Input: responses.ResponseNewParamsInputUnion{OfInputItemList: items}}
		body, err := send(ctx, client, request, option.WithJSONSet("tools", tools.JSON))
		if err != nil {
			return "", err
		}
		turn, err := provider.OpenAIResponses.Turn(ctx, a.reg, body, a.options...)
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

func sendResponses(
	ctx context.Context, client openai.Client, request responses.ResponseNewParams, opts ...option.RequestOption,
) ([]byte, error) {
	response, err := client.Responses.New(ctx, request, opts...)
	if err != nil {
		return nil, err
	}
	return []byte(response.RawJSON()), nil
}

// streamResponses uses a provider.Stream, since the SDK's accumulator takes only the events of a WebSocket.
func (a agent) streamResponses(
	ctx context.Context, client openai.Client, request responses.ResponseNewParams, opts ...option.RequestOption,
) ([]byte, error) {
	events := client.Responses.NewStreaming(ctx, request, opts...)
	defer events.Close()
	stream := provider.OpenAIResponses.NewStream()
	for events.Next() {
		text, err := stream.Add([]byte(events.Current().RawJSON()))
		if err != nil {
			return nil, err
		}
		fmt.Fprint(a.live, text)
	}
	return stream.Response(), events.Err()
}
