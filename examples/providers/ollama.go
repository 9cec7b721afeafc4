package main

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/ollama/ollama/api"

	"github.com/toolgen/toolgen/runtime/provider"
)

func (a agent) askOllama(ctx context.Context, client *api.Client, question string) (string, error) {
	history := []api.Message{{Role: "user", Content: question}}
	for range maxTurns {
		tools, err := provider.Ollama.Tools(ctx, a.reg, a.options...)
		if err != nil {
			return "", err
		}
		request := &api.ChatRequest{Model: a.model, Messages: history, Stream: new(a.live != nil)}
		if err := json.Unmarshal(tools.JSON, &request.Tools); err != nil {
			return "", err
		}
		body, err := a.sendOllama(ctx, client, request)
		if err != nil {
			return "", err
		}
		turn, err := provider.Ollama.Turn(ctx, a.reg, body, a.options...)
		if err != nil {
			return "", err
		}
		if turn.Done {
			return turn.Text, nil
		}
		history, err = appendDecoded(history, turn.Messages)
		if err != nil {
			return "", err
		}
	}
	return "", errNoAnswer
}

// sendOllama serves with streaming on or off, since the SDK hands over a whole response as a stream of one.
func (a agent) sendOllama(ctx context.Context, client *api.Client, request *api.ChatRequest) ([]byte, error) {
	stream := provider.Ollama.NewStream()
	err := client.Chat(ctx, request, func(chunk api.ChatResponse) error {
		text, err := stream.AddValue(chunk)
		if a.live != nil {
			fmt.Fprint(a.live, text)
		}
		return err
	})
	return stream.Response(), err
}
