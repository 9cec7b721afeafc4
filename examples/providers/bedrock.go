package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime"
	"github.com/aws/smithy-go/eventstream"
	"github.com/aws/smithy-go/middleware"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"github.com/toolgen/toolgen/runtime/provider"
)

func (a agent) askBedrock(ctx context.Context, client *bedrockruntime.Client, question string) (string, error) {
	messages := []any{map[string]any{"role": "user", "content": []any{map[string]string{"text": question}}}}
	send := a.sendBedrock
	if a.live != nil {
		send = a.streamBedrock
	}
	for range maxTurns {
		tools, err := provider.Bedrock.Tools(ctx, a.reg, a.options...)
		if err != nil {
			return "", err
		}
		body, err := send(ctx, client, map[string]any{"messages": messages, "toolConfig": map[string]any{"tools": tools.JSON}})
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

func (a agent) sendBedrock(ctx context.Context, client *bedrockruntime.Client, request map[string]any) (body []byte, err error) {
	keep := func(response *smithyhttp.Response) (err error) {
		defer response.Body.Close()
		body, err = io.ReadAll(response.Body)
		response.Body = io.NopCloser(bytes.NewReader(body))
		return err
	}
	_, err = client.Converse(ctx, &bedrockruntime.ConverseInput{ModelId: &a.model}, withWire(request, keep))
	return body, err
}

func (a agent) streamBedrock(ctx context.Context, client *bedrockruntime.Client, request map[string]any) ([]byte, error) {
	var events io.ReadCloser
	take := func(response *smithyhttp.Response) error {
		events, response.Body = response.Body, http.NoBody
		return nil
	}
	output, err := client.ConverseStream(ctx, &bedrockruntime.ConverseStreamInput{ModelId: &a.model}, withWire(request, take))
	if err != nil {
		return nil, err
	}
	defer output.GetStream().Close()
	defer events.Close()
	// The SDK's own reader finds no events. Wait for it to end, since it shares the client's decoder with the next stream's.
	<-output.GetStream().Events()

	stream := provider.Bedrock.NewStream()
	decoder := eventstream.NewDecoder()
	for {
		event, err := decoder.Decode(events, nil)
		if errors.Is(err, io.EOF) {
			return stream.Response(), nil
		}
		if err != nil {
			return stream.Response(), err
		}
		text, err := stream.Add(event.Payload)
		if err != nil {
			return nil, err
		}
		fmt.Fprint(a.live, text)
	}
}

// withWire sends request as the body of a call, and shows receive a successful response before the SDK reads it.
// The SDK's types neither read nor write wire JSON. Signing, endpoints, retries and errors stay the SDK's.
func withWire(request map[string]any, receive func(*smithyhttp.Response) error) func(*bedrockruntime.Options) {
	write := middleware.SerializeMiddlewareFunc("wire request", func(
		ctx context.Context, in middleware.SerializeInput, next middleware.SerializeHandler,
	) (out middleware.SerializeOutput, meta middleware.Metadata, err error) {
		body, err := json.Marshal(request)
		if err != nil {
			return out, meta, err
		}
		in.Request, err = in.Request.(*smithyhttp.Request).SetStream(bytes.NewReader(body))
		if err != nil {
			return out, meta, err
		}
		return next.HandleSerialize(ctx, in)
	})
	read := middleware.DeserializeMiddlewareFunc("wire response", func(
		ctx context.Context, in middleware.DeserializeInput, next middleware.DeserializeHandler,
	) (out middleware.DeserializeOutput, meta middleware.Metadata, err error) {
		out, meta, err = next.HandleDeserialize(ctx, in)
		if err != nil {
			return out, meta, err
		}
		response := out.RawResponse.(*smithyhttp.Response)
		if response.StatusCode == http.StatusOK {
			err = receive(response)
		}
		return out, meta, err
	})
	return bedrockruntime.WithAPIOptions(
		func(stack *middleware.Stack) error { return stack.Serialize.Add(write, middleware.After) },
		func(stack *middleware.Stack) error { return stack.Deserialize.Add(read, middleware.After) },
	)
}
