package provider

import "time"

// An Option changes how tools are listed or results are sent. Give the same ones to every method.
type Option func(*options)

type options struct {
	strict          *strictMode
	maxTools        int
	maxResultTokens int

	deferred bool
	pinned   []string

	cached   bool
	cacheTTL time.Duration
}

// DefaultMaxResultTokens is where a result is cut, unless [MaxResultTokens] is given.
const DefaultMaxResultTokens = 25_000

// NoStrict sends every tool non-strict, for a model or host without strict mode.
func NoStrict() Option { return func(o *options) { o.strict = nil } }

// MaxTools replaces the provider's cap on the tools of one request. Zero lifts it.
func MaxTools(n int) Option { return func(o *options) { o.maxTools = n } }

// MaxResultTokens sets the estimated tokens at which the text of a result or an error
// is cut. Zero lifts the limit. A result that a paging registry has fitted is never cut.
func MaxResultTokens(n int) Option { return func(o *options) { o.maxResultTokens = n } }

// Deferred has the service keep each tool out of the model's context until the model finds it with
// the service's own search tool, which is added to the list. The pinned tools are loaded from the start.
//
// [Anthropic] and [OpenAIResponses] can do this. With the others, listing is an error: use toolsearch.Registry.
func Deferred(pinned ...string) Option {
	return func(o *options) {
		o.deferred = true
		o.pinned = append(o.pinned, pinned...)
	}
}

// PromptCache marks the end of the list, so that the service caches the tools for ttl. That
// is 5 minutes or 1 hour, or zero for the service's default.
//
// [Anthropic] and [Bedrock] have such a mark. The list of any other provider stays as it is.
func PromptCache(ttl time.Duration) Option {
	return func(o *options) { o.cached, o.cacheTTL = true, ttl }
}

func (p *Provider) options(given []Option) options {
	defaults := options{strict: p.strict, maxTools: p.maxTools, maxResultTokens: DefaultMaxResultTokens}
	if len(given) == 0 {
		return defaults // with no allocation
	}
	o := defaults
	for _, option := range given {
		option(&o)
	}
	return o
}
