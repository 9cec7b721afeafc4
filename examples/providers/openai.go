package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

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
	send := sendOpenAI
	if a.live != nil {
		send = a.streamOpenAI
	}
	for range maxTurns {
		tools, err := provider.OpenAI.Tools(ctx, a.reg, a.options...)
		if err != nil {
			return "", err
		}
		body, err := send(ctx, client, request, option.WithJSONSet("tools", tools.JSON))
		if err != nil {
			return "", err
		}
		turn, err := provider.OpenAI.Turn(ctx, a.reg, body, a.options...)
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

func sendOpenAI(
	ctx context.Context, client openai.Client, request openai.ChatCompletionNewParams, opts ...option.RequestOption,
) ([]byte, error) {
	response, err := client.Chat.Completions.New(ctx, request, opts...)
	if err != nil {
		return nil, err
	}
	return []byte(response.RawJSON()), nil
}

// streamOpenAI uses the SDK's accumulator, which keeps only OpenAI's own fields. For a host
// that adds reasoning or signatures, use a provider.Stream, as streamResponses does.
func (a agent) streamOpenAI(
	ctx context.Context, client openai.Client, request openai.ChatCompletionNewParams, opts ...option.RequestOption,
) ([]byte, error) {
	chunks := client.Chat.Completions.NewStreaming(ctx, request, opts...)
	defer chunks.Close()
	var accumulator openai.ChatCompletionAccumulator
	for chunks.Next() {
		chunk := chunks.Current()
		if !accumulator.AddChunk(chunk) {
			return nil, errors.New("a chunk does not belong to the stream")
		}
		if len(chunk.Choices) > 0 {
			fmt.Fprint(a.live, chunk.Choices[0].Delta.Content)
		}
	}
	if err := chunks.Err(); err != nil {
		return nil, err
	}
	// The accumulator has no RawJSON. Turn needs the whole completion, to see whether it has a finish reason.
	return json.Marshal(accumulator.ChatCompletion)
}
