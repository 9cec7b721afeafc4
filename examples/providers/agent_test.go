package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/anthropics/anthropic-sdk-go/v2"
	anthropicoption "github.com/anthropics/anthropic-sdk-go/v2/option"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime"
	"github.com/ollama/ollama/api"
	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"google.golang.org/genai"

	"github.com/toolgen/toolgen/examples/providers/internal/fake"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/provider"
)

// clients has each SDK's client, with a made-up key. They can connect only to one fake.
type clients struct {
	http      *http.Client
	openai    openai.Client
	anthropic anthropic.Client
	gemini    *genai.Client
	bedrock   *bedrockruntime.Client
	ollama    *api.Client
}

func connect(ctx context.Context, server *fake.Server) (clients, error) {
	const key = "test-key"
	address := server.Listener.Addr().String()
	client := &http.Client{Transport: &http.Transport{DialContext: func(ctx context.Context, network, to string) (net.Conn, error) {
		if to != address {
			return nil, fmt.Errorf("%s is not the fake", to)
		}
		return new(net.Dialer).DialContext(ctx, network, to)
	}}}
	gemini, err := genai.NewClient(ctx, &genai.ClientConfig{
		APIKey: key, Backend: genai.BackendGeminiAPI, HTTPClient: client, HTTPOptions: genai.HTTPOptions{BaseURL: server.URL},
	})
	return clients{
		http:   client,
		openai: openai.NewClient(option.WithAPIKey(key), option.WithBaseURL(server.URL), option.WithHTTPClient(client)),
		anthropic: anthropic.NewClient(anthropicoption.WithoutEnvironmentDefaults(),
			anthropicoption.WithAPIKey(key), anthropicoption.WithBaseURL(server.URL), anthropicoption.WithHTTPClient(client)),
		gemini: gemini,
		bedrock: bedrockruntime.New(bedrockruntime.Options{
			Region: "us-east-1", BaseEndpoint: &server.URL, HTTPClient: client, Credentials: credentials.NewStaticCredentialsProvider(key, key, ""),
		}),
		ollama: api.NewClient(&url.URL{Scheme: "http", Host: address}, client),
	}, err
}

const question = "Where is my order?"

// askFake runs a provider's loop on the fake.
func askFake(ctx context.Context, a agent, name string, server *fake.Server) (string, error) {
	c, err := connect(ctx, server)
	if err != nil {
		return "", err
	}
	defer c.http.CloseIdleConnections()
	switch name {
	case "openai":
		return a.askOpenAI(ctx, c.openai, question)
	case "openai-responses":
		return a.askResponses(ctx, c.openai, question)
	case "anthropic":
		return a.askAnthropic(ctx, c.anthropic, question)
	case "gemini":
		return a.askGemini(ctx, c.gemini, question)
	case "bedrock":
		return a.askBedrock(ctx, c.bedrock, question)
	case "ollama":
		return a.askOllama(ctx, c.ollama, question)
	}
	return "", fmt.Errorf("%s has no example", name)
}

func TestEachSDKCompletesATurn(t *testing.T) {
	for _, p := range provider.All() {
		// With no repairs, the nulls of strict mode pass only if the provider takes them out.
		reg, err := newRegistry(runtime.Exact())
		if err != nil {
			t.Fatal(err)
		}
		for mode, options := range map[string][]provider.Option{"default": nil, "no strict": {provider.NoStrict()}} {
			t.Run(p.Name()+"/"+mode, func(t *testing.T) {
				longID, wantStrict := fake.Result{Text: `{"id":9007199254740993,`}, options == nil
				if p == provider.Gemini || p == provider.Ollama {
					longID, wantStrict = fake.Result{Text: "send it as a string", IsError: p == provider.Gemini}, false
				}
				server := fake.Start(p.Name(),
					fake.Call{Tool: "get_order", Arguments: `{"id":7}`},
					fake.Call{Tool: "get_order", Arguments: `{"id":9007199254740993}`},
					fake.Call{Tool: "get_order", Arguments: `{"id":7,"events":9}`},
					fake.Call{Tool: "draw_square", Arguments: `{"side":2}`},
					fake.Call{Tool: "count_labels", Arguments: `{"labels":{"a":"b"}}`})
				defer server.Close()
				if answer, err := askFake(t.Context(), agent{reg: reg, model: "test-model", options: options}, p.Name(), server); err != nil || answer != fake.Answer {
					t.Fatalf("got %q, %v", answer, err)
				}

				tools, results := server.Seen()
				if len(tools) != 3 {
					t.Fatalf("tools: %v", tools)
				}
				for _, tool := range tools {
					if tool.Strict != (wantStrict && tool.Name != "count_labels") {
						t.Errorf("%s: strict is %v", tool.Name, tool.Strict)
					}
				}
				hasFlag := p == provider.Anthropic || p == provider.Gemini
				for i, want := range []fake.Result{
					{Text: `"history":["shipped"]`},
					longID,
					{Text: "/events: must be at most 3, got 9", IsError: hasFlag},
					{Text: `"square.png"`, Images: 1},
					{Text: "1"},
				} {
					if got := results[i]; !strings.Contains(got.Text, want.Text) || strings.Contains(got.Text, `"data"`) || got.IsError != want.IsError || got.Images != want.Images {
						t.Errorf("result %d: got %+v, want %+v", i, got, want)
					}
				}
			})
		}
	}
}

func TestACutOffAnswerIsAnError(t *testing.T) {
	reg, err := newRegistry()
	if err != nil {
		t.Fatal(err)
	}
	for _, p := range provider.All() {
		server := fake.StartOutOfTokens(p.Name())
		answer, err := askFake(t.Context(), agent{reg: reg, model: "test-model"}, p.Name(), server)
		if stopped, ok := errors.AsType[*provider.StopError](err); !ok || stopped.Stop != provider.CutOff || answer != "" {
			t.Errorf("%s: got %q, %v", p.Name(), answer, err)
		}
		server.Close()
	}
}

func TestARefusalReachesTheCaller(t *testing.T) {
	for _, p := range provider.All() {
		other := "anthropic"
		if p == provider.Anthropic {
			other = "openai"
		}
		server := fake.Start(other)
		if answer, err := askFake(t.Context(), agent{reg: runtime.NewRegistry(), model: "test-model"}, p.Name(), server); err == nil || !strings.Contains(err.Error(), "400") && !strings.Contains(err.Error(), "no such path") {
			t.Errorf("%s: got %q, %v", p.Name(), answer, err)
		}
		server.Close()
	}
}
