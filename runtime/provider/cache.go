package provider

import (
	"fmt"
	"time"
)

// cacheTTLs are the lifetimes that a cached prefix may have, as Anthropic and Bedrock write them.
var cacheTTLs = map[time.Duration]string{0: "", 5 * time.Minute: "5m", time.Hour: "1h"}

func (p *Provider) cacheTTL(o *options) (string, error) {
	ttl, ok := cacheTTLs[o.cacheTTL]
	if !ok {
		return "", fmt.Errorf("%s: PromptCache takes 5 minutes, 1 hour or 0, got %v", p.name, o.cacheTTL)
	}
	return ttl, nil
}

// cacheMark returns the object that both services use to end a cached prefix.
func cacheMark(kind, ttl string) []byte {
	if ttl == "" {
		return fill(nil, `{"type":?}`, kind)
	}
	return fill(nil, `{"type":?,"ttl":?}`, kind, ttl)
}
