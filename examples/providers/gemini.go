package main

import (
	"context"
	"encoding/json"
	"fmt"

	"google.golang.org/genai"

	"github.com/toolgen/toolgen/runtime/provider"
)

func (a agent) askGemini(ctx context.Context, client *genai.Client, question string) (string, error) {
	contents := genai.Text(question)
	send := a.sendGemini
	if a.live != nil {
		send = a.streamGemini
	}
	for range maxTurns {
		tools, err := provider.Gemini.Tools(ctx, a.reg, a.options...)
		if err != nil {
			return "", err
		}
		// The SDK's own Tools field would sort each schema's properties.
		config := &genai.GenerateContentConfig{HTTPOptions: &genai.HTTPOptions{ExtraBody: map[string]any{"tools": tools.JSON}}}
		body, err := send(ctx, client, contents, config)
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

func (a agent) sendGemini(
	ctx context.Context, client *genai.Client, contents []*genai.Content, config *genai.GenerateContentConfig,
) ([]byte, error) {
	response, err := client.Models.GenerateContent(ctx, a.model, contents, config)
	if err != nil {
		return nil, err
	}
	return json.Marshal(response)
}

func (a agent) streamGemini(
	ctx context.Context, client *genai.Client, contents []*genai.Content, config *genai.GenerateContentConfig,
) ([]byte, error) {
	stream := provider.Gemini.NewStream()
	for chunk, err := range client.Models.GenerateContentStream(ctx, a.model, contents, config) {
		if err != nil {
			return nil, err
		}
		text, err := stream.AddValue(chunk)
		if err != nil {
			return nil, err
		}
		fmt.Fprint(a.live, text)
	}
	return stream.Response(), nil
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
