package main

import (
	"bytes"
	"context"
	"encoding/json"
	"io"

	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime"
	"github.com/aws/smithy-go/middleware"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"github.com/toolgen/toolgen/runtime/provider"
)

func (a agent) askBedrock(ctx context.Context, client *bedrockruntime.Client, question string) (string, error) {
	messages := []any{map[string]any{"role": "user", "content": []any{map[string]string{"text": question}}}}
	for range maxTurns {
		tools, err := provider.Bedrock.Tools(ctx, a.reg, a.options...)
		if err != nil {
			return "", err
		}
		body, err := converse(ctx, client, a.model, map[string]any{"messages": messages, "toolConfig": map[string]any{"tools": tools.JSON}})
		if err != nil {
			return "", err
		}
		turn, err := provider.Bedrock.Turn(ctx, a.reg, body, a.options...)
		if err != nil {
			return "", err
		}
		if turn.Done {
			return turn.Text, nil
		}
		for _, message := range turn.Messages {
			messages = append(messages, message)
		}
	}
	return "", errNoAnswer
}

// converse calls Converse with wire JSON in and out, which the SDK's types
// neither read nor write. Signing, endpoints, retries and errors stay the SDK's.
func converse(ctx context.Context, client *bedrockruntime.Client, model string, request map[string]any) (response []byte, err error) {
	body, err := json.Marshal(request)
	if err != nil {
		return nil, err
	}
	send := middleware.SerializeMiddlewareFunc("wire request", func(
		ctx context.Context, in middleware.SerializeInput, next middleware.SerializeHandler,
	) (out middleware.SerializeOutput, meta middleware.Metadata, err error) {
		in.Request, err = in.Request.(*smithyhttp.Request).SetStream(bytes.NewReader(body))
		if err != nil {
			return out, meta, err
		}
		return next.HandleSerialize(ctx, in)
	})
	keep := middleware.DeserializeMiddlewareFunc("wire response", func(
		ctx context.Context, in middleware.DeserializeInput, next middleware.DeserializeHandler,
	) (out middleware.DeserializeOutput, meta middleware.Metadata, err error) {
		out, meta, err = next.HandleDeserialize(ctx, in)
		if err == nil {
			raw := out.RawResponse.(*smithyhttp.Response)
			defer raw.Body.Close()
			response, err = io.ReadAll(raw.Body)
			raw.Body = io.NopCloser(bytes.NewReader(response))
		}
		return out, meta, err
	})
	_, err = client.Converse(ctx, &bedrockruntime.ConverseInput{ModelId: &model}, bedrockruntime.WithAPIOptions(
		func(stack *middleware.Stack) error { return stack.Serialize.Add(send, middleware.After) },
		func(stack *middleware.Stack) error { return stack.Deserialize.Add(keep, middleware.After) },
	))
	return response, err
}
