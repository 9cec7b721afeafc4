package main

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/runtime/provider"
)

// piece is what each chunk adds to a call's arguments, or to the text where the service sends calls whole.
const piece = "a word "

// A script is a stream in which one event repeats.
type script struct {
	start    []string
	repeated string
	end      []string
}

func chatChunk(choice string) string {
	return `{"id":"chatcmpl-B9MBs8CjcvOU2jLn4n570S5qMJKcT","object":"chat.completion.chunk","created":1741569952,` +
		`"model":"test-model","choices":[{"index":0,` + choice + `}]}`
}

func chatArguments(text string) string {
	return chatChunk(`"delta":{"tool_calls":[{"index":0,"function":{"arguments":` + quote(text) + `}}]},"finish_reason":null`)
}

func anthropicArguments(text string) string {
	return `{"type":"content_block_delta","index":0,"delta":{"type":"input_json_delta","partial_json":` + quote(text) + `}}`
}

func bedrockArguments(text string) string {
	return `{"contentBlockIndex":0,"delta":{"toolUse":{"input":` + quote(text) + `}},"p":"abcdefgh"}`
}

// scriptOf returns a stream in which piece comes n times.
func scriptOf(p *provider.Provider, n int) script {
	const opening, closing = `{"path":"a.txt","content":"`, `"}`
	switch p {
	case provider.OpenAI:
		call := chatChunk(`"delta":{"role":"assistant","tool_calls":[{"index":0,"id":"c","function":{"name":"write_file"}}]}`)
		return script{
			[]string{call, chatArguments(opening)}, chatArguments(piece),
			[]string{chatArguments(closing), chatChunk(`"delta":{},"finish_reason":"tool_calls"`)},
		}
	case provider.OpenAIResponses:
		arguments := quote(opening + strings.Repeat(piece, n) + closing)
		item := `{"type":"function_call","call_id":"c","name":"write_file","arguments":` + arguments + `}`
		return script{
			nil, `{"type":"response.function_call_arguments.delta","item_id":"fc_1","output_index":0,"delta":"` + piece + `"}`,
			[]string{
				`{"type":"response.output_item.done","output_index":0,"item":` + item + `}`,
				`{"type":"response.completed","response":{"status":"completed","output":[` + item + `]}}`,
			},
		}
	case provider.Anthropic:
		return script{
			[]string{
				`{"type":"message_start","message":{"role":"assistant","content":[]}}`,
				`{"type":"content_block_start","index":0,"content_block":{"type":"tool_use","id":"c","name":"write_file","input":{}}}`,
				anthropicArguments(opening),
			},
			anthropicArguments(piece),
			[]string{anthropicArguments(closing), `{"type":"message_delta","delta":{"stop_reason":"tool_use"}}`, `{"type":"message_stop"}`},
		}
	case provider.Gemini:
		return script{
			nil, `{"candidates":[{"content":{"role":"model","parts":[{"text":"` + piece + `"}]}}],"usageMetadata":{"totalTokenCount":9}}`,
			[]string{`{"candidates":[{"finishReason":"STOP"}]}`},
		}
	case provider.Bedrock:
		return script{
			[]string{`{"contentBlockIndex":0,"start":{"toolUse":{"toolUseId":"c","name":"write_file"}}}`, bedrockArguments(opening)},
			bedrockArguments(piece), []string{bedrockArguments(closing), `{"stopReason":"tool_use"}`},
		}
	}
	return script{
		nil, `{"model":"test-model","message":{"role":"assistant","content":"` + piece + `"},"done":false}`,
		[]string{`{"message":{"role":"assistant","content":""},"done":true,"done_reason":"stop"}`},
	}
}

// joining returns a side that joins a stream of about n chunks, once it has seen that they all reach the response.
func joining(p *provider.Provider, n int) (side, error) {
	s := scriptOf(p, n)
	var events [][]byte
	for _, event := range slices.Concat(s.start, slices.Repeat([]string{s.repeated}, n), s.end) {
		events = append(events, []byte(event))
	}
	var body []byte
	join := func() error {
		stream := p.NewStream()
		for _, event := range events {
			if _, err := stream.Add(event); err != nil {
				return err
			}
		}
		body = stream.Response()
		return nil
	}
	if err := join(); err != nil {
		return nil, err
	}
	if joined := bytes.Count(body, []byte(piece)); joined != n {
		return nil, fmt.Errorf("%s: %d of %d pieces were joined", p.Name(), joined, n)
	}
	return join, nil
}
