package main

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime/schemas"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime/types"
	"github.com/aws/smithy-go"
	smithyhttp "github.com/aws/smithy-go/transport/http"
	"github.com/aws/smithy-go/transport/http/protocol/restjson1"
	"github.com/ollama/ollama/api"
	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/responses"
	"google.golang.org/genai"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/provider"
)

// peers has, for each provider, the steps by which its SDK's client parses a response,
// and then those that a program needs to get the calls out of the SDK's types.
var peers = map[*provider.Provider]func(ctx context.Context, body []byte) ([]runtime.Request, error){
	provider.OpenAI: parseChat, provider.OpenAIResponses: parseResponses, provider.Anthropic: parseAnthropic,
	provider.Gemini: parseGemini, provider.Bedrock: parseBedrock, provider.Ollama: parseOllama,
}

func parseChat(_ context.Context, body []byte) (calls []runtime.Request, err error) {
	var response openai.ChatCompletion
	if err := json.NewDecoder(bytes.NewReader(body)).Decode(&response); err != nil {
		return nil, err
	}
	for _, call := range response.Choices[0].Message.ToolCalls {
		calls = append(calls, runtime.Request{ID: call.ID, Name: call.Function.Name, Arguments: []byte(call.Function.Arguments)})
	}
	return calls, nil
}

func parseResponses(_ context.Context, body []byte) (calls []runtime.Request, err error) {
	var response responses.Response
	if err := json.NewDecoder(bytes.NewReader(body)).Decode(&response); err != nil {
		return nil, err
	}
	for i := range response.Output {
		item := &response.Output[i] // AsFunctionCall would parse it again
		calls = append(calls, runtime.Request{ID: item.CallID, Name: item.Name, Arguments: []byte(item.Arguments.OfString)})
	}
	return calls, nil
}

func parseAnthropic(_ context.Context, body []byte) (calls []runtime.Request, err error) {
	var response anthropic.Message
	if err := json.NewDecoder(bytes.NewReader(body)).Decode(&response); err != nil {
		return nil, err
	}
	for i := range response.Content {
		block := &response.Content[i]
		calls = append(calls, runtime.Request{ID: block.ID, Name: block.Name, Arguments: block.Input})
	}
	return calls, nil
}

// parseGemini leaves out one step of the client's, which is not exported: it copies the map into another.
func parseGemini(_ context.Context, body []byte) (calls []runtime.Request, err error) {
	var fields map[string]any
	if err := json.Unmarshal(body, &fields); err != nil {
		return nil, err
	}
	var response genai.GenerateContentResponse
	if err := genai.InternalMapToStruct(fields, &response); err != nil {
		return nil, err
	}
	for _, call := range response.FunctionCalls() {
		arguments, err := json.Marshal(call.Args)
		if err != nil {
			return nil, err
		}
		calls = append(calls, runtime.Request{ID: call.ID, Name: call.Name, Arguments: arguments})
	}
	return calls, nil
}

var (
	bedrockProtocol = restjson1.New(schemas.AmazonBedrockFrontendService)
	converse        = smithy.NewOperationSchema(schemas.Converse, schemas.ConverseRequest, schemas.ConverseResponse)
)

func parseBedrock(ctx context.Context, body []byte) (calls []runtime.Request, err error) {
	raw := &http.Response{StatusCode: http.StatusOK, ContentLength: int64(len(body)), Body: io.NopCloser(bytes.NewReader(body))}
	var response bedrockruntime.ConverseOutput
	err = bedrockProtocol.DeserializeResponse(ctx, converse, bedrockruntime.TypeRegistry, &smithyhttp.Response{Response: raw}, &response)
	if err != nil {
		return nil, err
	}
	for _, block := range response.Output.(*types.ConverseOutputMemberMessage).Value.Content {
		call := block.(*types.ContentBlockMemberToolUse).Value
		arguments, err := call.Input.MarshalSmithyDocument()
		if err != nil {
			return nil, err
		}
		calls = append(calls, runtime.Request{ID: *call.ToolUseId, Name: *call.Name, Arguments: arguments})
	}
	return calls, nil
}

// parseOllama leaves out the client's first reading of the body, which looks for an error.
func parseOllama(_ context.Context, body []byte) (calls []runtime.Request, err error) {
	var response api.ChatResponse
	if err := json.Unmarshal(body, &response); err != nil {
		return nil, err
	}
	for _, call := range response.Message.ToolCalls {
		arguments, err := call.Function.Arguments.MarshalJSON()
		if err != nil {
			return nil, err
		}
		calls = append(calls, runtime.Request{ID: call.ID, Name: call.Function.Name, Arguments: arguments})
	}
	return calls, nil
}
