package main

import (
	"context"
	"encoding/json"

	"google.golang.org/genai"

	"github.com/toolgen/toolgen/runtime/provider"
)

func (a agent) askGemini(ctx context.Context, client *genai.Client, question string) (string, error) {
	contents := genai.Text(question)
	for range maxTurns {
		tools, err := provider.Gemini.Tools(ctx, a.reg, a.options...)
		if err != nil {
			return "", err
		}
		// The SDK's own Tools field would sort each schema's properties.
		config := &genai.GenerateContentConfig{HTTPOptions: &genai.HTTPOptions{ExtraBody: map[string]any{"tools": tools.JSON}}}
		response, err := client.Models.GenerateContent(ctx, a.model, contents, config)
		if err != nil {
			return "", err
		}
		body, err := json.Marshal(response)
		if err != nil {
			return "", err
		}
		turn, err := provider.Gemini.Turn(ctx, a.reg, body, a.options...)
		if err != nil {
			return "", err
		}
		if turn.Done {
			return turn.Text, nil
		}
		contents, err = appendDecoded(contents, turn.Messages)
		if err != nil {
			return "", err
		}
	}
	return "", errNoAnswer
}

// appendDecoded adds messages to the history of an SDK whose types read wire JSON.
func appendDecoded[Message any](history []Message, messages []json.RawMessage) ([]Message, error) {
	for _, raw := range messages {
		var message Message
		if err := json.Unmarshal(raw, &message); err != nil {
			return nil, err
		}
		history = append(history, message)
	}
	return history, nil
}
