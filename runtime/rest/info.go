package rest

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontree"
)

// Info is what [OpenAPI] and [Watsonx] say of the service as a whole.
type Info struct {
	Title       string // "Tools" unless set
	Version     string // "1.0.0" unless set
	Description string
	// ServerURL is where clients reach the [Handler], such as
	// "https://example.com/api". It is "http://localhost:8080" unless set.
	ServerURL string

	// Bearer tells clients to send a bearer token, and APIKeyHeader to send a key
	// in that header; with both, either will do. [Options.Authenticate] checks them.
	Bearer       bool
	APIKeyHeader string
}

func (i Info) server() (string, error) {
	text := strings.TrimRight(cmp.Or(i.ServerURL, "http://localhost:8080"), "/")
	u, err := url.Parse(text)
	if err == nil && u.User != nil {
		return "", fmt.Errorf("the server URL of %s must not hold a user or a password", u.Host)
	}
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" || strings.ContainsAny(text, "{}?#") {
		return "", fmt.Errorf("the server URL must be like https://example.com/api, with no variable, query or fragment, got %q",
			i.ServerURL)
	}
	return text, nil
}

// schemes returns the security schemes, by name.
func (i Info) schemes() *jsontree.Value {
	schemes := jsontree.NewObject()
	if i.Bearer {
		schemes.Set("bearer", texts("type", "http", "scheme", "bearer"))
	}
	if i.APIKeyHeader != "" {
		schemes.Set("apiKey", texts("type", "apiKey", "in", "header", "name", i.APIKeyHeader))
	}
	return schemes
}
