package provider

import "time"

// cacheTTLs are the lifetimes that a cached prefix may have, as Anthropic and Bedrock write them.
var cacheTTLs = map[time.Duration]string{0: "", 5 * time.Minute: "5m", time.Hour: "1h"}

// cacheMark returns the object that both services use to end a cached prefix.
func cacheMark(kind, ttl string) []byte {
	if ttl == "" {
		return fill(nil, `{"type":?}`, kind)
	}
	return fill(nil, `{"type":?,"ttl":?}`, kind, ttl)
}
