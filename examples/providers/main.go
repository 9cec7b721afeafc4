// Providers runs an agent loop on a provider's official SDK, which reads its
// key and URL from the environment as usual:
//
//	OPENAI_API_KEY=… go run . -provider openai -model MODEL "Where is order 7?"
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime"
	"github.com/ollama/ollama/api"
	"github.com/openai/openai-go/v3"
	"google.golang.org/genai"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/provider"
)

// An agent answers a question with one model and the registry's tools.
type agent struct {
	reg     *runtime.Registry
	model   string
	options []provider.Option
	// live, if set, has the responses streamed, and gets the model's text as it comes.
	live io.Writer
}

const maxTurns = 10

var errNoAnswer = errors.New("the model gave no answer within the limit on turns")

func main() {
	log.SetFlags(0)
	name := flag.String("provider", "openai", "openai, openai-responses, anthropic, gemini, bedrock or ollama")
	model := flag.String("model", "", "the provider's name for a model that can call tools")
	noStrict := flag.Bool("no-strict", false, "for a model or host without strict mode")
	deferred := flag.Bool("deferred", false, "let the service load tools as the model finds them")
	cache := flag.Bool("cache", false, "mark the list of tools for prompt caching")
	stream := flag.Bool("stream", false, "stream the responses, and print the text as it comes")
	flag.Parse()
	if *model == "" || flag.NArg() != 1 {
		fmt.Fprintln(os.Stderr, "usage: providers [-provider NAME] [-no-strict] [-deferred] [-cache] [-stream] -model MODEL QUESTION")
		os.Exit(2)
	}
	reg, err := newRegistry()
	if err != nil {
		log.Fatal(err)
	}
	a := agent{reg: reg, model: *model}
	if *noStrict {
		a.options = append(a.options, provider.NoStrict())
	}
	if *deferred {
		a.options = append(a.options, provider.Deferred())
	}
	if *cache {
		a.options = append(a.options, provider.PromptCache(0))
	}
	if *stream {
		a.live = os.Stdout
	}
	answer, err := a.ask(context.Background(), *name, flag.Arg(0))
	if err != nil {
		log.Fatal(err)
	}
	if *stream {
		answer = "" // it has been printed
	}
	fmt.Println(answer)
}

func newRegistry(options ...runtime.Option) (*runtime.Registry, error) {
	reg := runtime.NewRegistry(options...)
	return reg, reg.Register(Tools()...)
}

func (a agent) ask(ctx context.Context, name, question string) (string, error) {
	switch name {
	case "openai":
		return a.askOpenAI(ctx, openai.NewClient(), question)
	case "openai-responses":
		return a.askResponses(ctx, openai.NewClient(), question)
	case "anthropic":
		return a.askAnthropic(ctx, anthropic.NewClient(), question)
	case "gemini":
		client, err := genai.NewClient(ctx, nil)
		if err != nil {
			return "", err
		}
		return a.askGemini(ctx, client, question)
	case "bedrock":
		settings, err := config.LoadDefaultConfig(ctx)
		if err != nil {
			return "", err
		}
		return a.askBedrock(ctx, bedrockruntime.NewFromConfig(settings), question)
	case "ollama":
		client, err := api.ClientFromEnvironment()
		if err != nil {
			return "", err
		}
		return a.askOllama(ctx, client, question)
	}
	return "", fmt.Errorf("unknown provider %q", name)
}
