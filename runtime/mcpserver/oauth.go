package mcpserver

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/web"
)

// MetadataPath is where clients look for a server's OAuth metadata: with the path of
// [OAuth.Resource] after it, and else alone. Route both to the handler, which answers them.
const MetadataPath = "/.well-known/oauth-protected-resource"

// OAuth makes a handler an OAuth protected resource, whose refusals tell a client where to get a token.
// [Handler] and [HandlerFor] panic if it is incomplete, or names an unknown tool.
type OAuth struct {
	// Resource is the handler's URL as clients are given it, such as https://example.com/mcp.
	Resource string
	// AuthorizationServers are the issuers of the tokens. There must be at least one.
	AuthorizationServers []string

	// Verify checks a bearer token, and that it was issued for Resource. An error that is
	// [auth.ErrInvalidToken] gives status 401, and any other 500. Without Verify,
	// [Options.Authenticate] must check the token itself, and may return a [*ScopeError].
	Verify auth.TokenVerifier
	// AllowMissingExpiration accepts a token for which Verify gives no Expiration.
	AllowMissingExpiration bool
	// ClockSkew is how long a token is still accepted after its Expiration.
	ClockSkew time.Duration

	// Scopes are those that every request needs. Without Verify they are only announced.
	Scopes []string
	// ToolScopes returns the further scopes that a call of a tool needs. It needs Verify. Under [HandlerFor]
	// it is also asked about the server's own tools, and, with only a Name, about one that middleware might answer.
	ToolScopes func(runtime.Definition) []string
	// ScopesByName adds to ToolScopes. Each key must name a tool when the handler is made,
	// so that a misspelt one cannot leave a tool open.
	ScopesByName map[string][]string

	// Metadata has any other fields of the metadata, such as ResourceName. ScopesSupported is Scopes unless set.
	Metadata oauthex.ProtectedResourceMetadata
}

// A protectedResource is an [OAuth] that has been checked.
type protectedResource struct {
	OAuth
	metadataURL  string
	metadataPath string // of metadataURL
	metadata     http.Handler
	requireToken func(http.Handler) http.Handler
	logger       *slog.Logger
}

// newProtectedResource returns nil if the options have no OAuth.
func (svc *service) newProtectedResource() (*protectedResource, error) {
	options := svc.options
	if options.OAuth == nil {
		return nil, nil
	}
	p := &protectedResource{OAuth: *options.OAuth, logger: svc.reg.Logger()}
	resource, err := url.Parse(p.Resource)
	switch {
	case err != nil || resource.Host == "" || resource.Scheme != "https" && resource.Scheme != "http" || resource.Fragment != "":
		return nil, fmt.Errorf("OAuth.Resource must be an http or https URL with no fragment, got %q", p.Resource)
	case len(p.AuthorizationServers) == 0:
		return nil, errors.New("OAuth.AuthorizationServers is empty")
	case p.Verify == nil && options.Authenticate == nil:
		return nil, errors.New("nothing would check a token: set OAuth.Verify or Options.Authenticate")
	case p.Verify == nil && p.hasToolScopes():
		return nil, errors.New("OAuth.ToolScopes and ScopesByName need OAuth.Verify, which gives a token's scopes")
	}
	if err := svc.checkScopedNames(p.ScopesByName); err != nil {
		return nil, err
	}

	// RFC 9728 puts the well-known path between the host and the resource's own path.
	p.metadataPath = MetadataPath + strings.TrimSuffix(resource.EscapedPath(), "/")
	p.metadataURL = resource.Scheme + "://" + resource.Host + p.metadataPath

	metadata := p.Metadata
	metadata.Resource, metadata.AuthorizationServers = p.Resource, p.AuthorizationServers
	if metadata.ScopesSupported == nil {
		metadata.ScopesSupported = p.Scopes
	}
	if metadata.BearerMethodsSupported == nil {
		metadata.BearerMethodsSupported = []string{"header"}
	}
	p.metadata = auth.ProtectedResourceMetadataHandler(&metadata)
	p.requireToken = auth.RequireBearerToken(p.verifyAndLog, &auth.RequireBearerTokenOptions{
		AllowMissingExpiration: p.AllowMissingExpiration,
		ClockSkew:              p.ClockSkew,
	})
	return p, nil
}

// serveMetadata answers a request for the metadata, which is public, and reports whether r was one.
func (p *protectedResource) serveMetadata(w http.ResponseWriter, r *http.Request) bool {
	path := strings.TrimSuffix(r.URL.EscapedPath(), "/")
	switch {
	case path == MetadataPath || path == p.metadataPath:
		p.metadata.ServeHTTP(w, r)
	case strings.HasPrefix(path, "/.well-known/"):
		http.NotFound(w, r) // a client that probes for other metadata must not be told to log in
	default:
		return false
	}
	return true
}

func (p *protectedResource) verifyAndLog(ctx context.Context, token string, r *http.Request) (*auth.TokenInfo, error) {
	info, err := p.Verify(ctx, token, r)
	if err != nil {
		level := slog.LevelError
		if errors.Is(err, auth.ErrInvalidToken) || errors.Is(err, auth.ErrOAuth) {
			level = slog.LevelDebug
		}
		p.logger.Log(ctx, level, "a token was not verified", "error", strings.ReplaceAll(err.Error(), token, "[redacted]"))
	} else if info != nil && info.Expiration.IsZero() && !p.AllowMissingExpiration {
		p.logger.ErrorContext(ctx, "a token was refused, since OAuth.Verify gave it no Expiration; set that, or OAuth.AllowMissingExpiration")
	}
	return info, err
}

// verify returns r with its token's information in its context, or else why r is refused.
func (p *protectedResource) verify(r *http.Request) (*http.Request, *web.Problem) {
	// The SDK's own refusal is dropped: it has the verifier's error in its body, and no error code in its challenge.
	var refused statusWriter
	var verified *http.Request
	p.requireToken(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { verified = r })).ServeHTTP(&refused, r)
	switch {
	case verified != nil:
		return verified, nil
	case refused.status == http.StatusInternalServerError:
		return nil, web.Refuse(refused.status, "error", "the token could not be verified")
	}
	return nil, web.Refuse(refused.status, "unauthorized", "the request has no valid credentials")
}

// A statusWriter keeps only the status of a response.
type statusWriter struct{ status int }

func (w *statusWriter) Header() http.Header         { return http.Header{} }
func (w *statusWriter) Write(p []byte) (int, error) { return len(p), nil }
func (w *statusWriter) WriteHeader(status int)      { w.status = status }

// runOfToken returns the Run for a server that has only a verifier. Tokens share a
// Run, and so cached results, only if they have the same user and the same scopes.
func runOfToken(r *http.Request) *runtime.Run {
	token := auth.TokenInfoFromContext(r.Context())
	scopes := slices.Sorted(slices.Values(token.Scopes))
	run := &runtime.Run{ID: strings.Join(append([]string{"oauth"}, scopes...), " "), User: token.UserID}
	if run.User == "" {
		// Otherwise all such tokens would be one user, and could use each other's sessions.
		run.User = fmt.Sprintf("token %x", sha256.Sum256([]byte(r.Header.Get("Authorization"))))
	}
	return run
}

// challenge returns the value of WWW-Authenticate. errorCode may be "". p may be nil.
func (p *protectedResource) challenge(errorCode string, scopes []string) string {
	var params []string
	if errorCode != "" {
		params = append(params, fmt.Sprintf("error=%q", errorCode))
	}
	if len(scopes) > 0 {
		params = append(params, fmt.Sprintf("scope=%q", strings.Join(scopes, " ")))
	}
	if p != nil {
		params = append(params, fmt.Sprintf("resource_metadata=%q", p.metadataURL))
	}
	return "Bearer " + strings.Join(params, ", ")
}

// tokenChallenge returns the challenge for a request that has no valid token.
func (p *protectedResource) tokenChallenge(r *http.Request) string {
	if r.Header.Get("Authorization") == "" {
		return p.challenge("", p.Scopes) // RFC 6750 has no error code for a client that has yet to try
	}
	return p.challenge("invalid_token", p.Scopes)
}
