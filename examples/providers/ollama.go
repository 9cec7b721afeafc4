package main

import (
	"context"
	"encoding/json"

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
		request := &api.ChatRequest{Model: a.model, Messages: history, Stream: new(false)}
		if err := json.Unmarshal(tools.JSON, &request.Tools); err != nil {
			return "", err
		}
		var body []byte
		err = client.Chat(ctx, request, func(response api.ChatResponse) (err error) {
			body, err = json.Marshal(response)
			return err
		})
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
