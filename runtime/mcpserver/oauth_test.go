package mcpserver_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/mcpserver"
)

// verifyToken takes a token for a user's name and its scopes, joined by commas.
func verifyToken(_ context.Context, token string, _ *http.Request) (*auth.TokenInfo, error) {
	parts := strings.Split(token, ",")
	info := &auth.TokenInfo{UserID: parts[0], Scopes: parts[1:], Expiration: time.Now().Add(time.Hour)}
	switch info.UserID {
	case "forged":
		return nil, fmt.Errorf("%w: private reason", auth.ErrInvalidToken)
	case "unlucky":
		return nil, errors.New("private reason")
	case "late":
		info.Expiration = time.Now().Add(-time.Minute)
	}
	return info, nil
}

// protect serves reg at /mcp of a mux, with a scope for the server and one for each tool that needs approval or is a secret.
func protect(t *testing.T, r route, reg *runtime.Registry, issuer string) (endpoint string) {
	mux := http.NewServeMux()
	endpoint = listen(t, mux) + "/mcp"
	h := r.http(reg, &mcpserver.Options{OAuth: &mcpserver.OAuth{
		Resource: endpoint, AuthorizationServers: []string{issuer}, Verify: verifyToken, Scopes: []string{"read"},
		ToolScopes: func(def runtime.Definition) []string {
			if def.Name == "echo" || def.Name == "secret" {
				return []string{"write"}
			}
			return nil
		},
	}})
	for _, path := range []string{"/mcp", mcpserver.MetadataPath, mcpserver.MetadataPath + "/mcp"} {
		mux.Handle(path, h)
	}
	return endpoint
}

// fakeIssuer is an authorization server that grants Ann whatever is asked. Its code is the scopes.
func fakeIssuer(t *testing.T) (issuer string) {
	mux := http.NewServeMux()
	issuer = listen(t, mux)
	mux.HandleFunc("/.well-known/oauth-authorization-server", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"issuer":%q,"authorization_endpoint":"%[1]s/authorize","token_endpoint":"%[1]s/token",`+
			`"response_types_supported":["code"],"code_challenge_methods_supported":["S256"]}`, issuer)
	})
	mux.HandleFunc("/token", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"access_token":%q,"token_type":"Bearer","expires_in":3600}`, "ann,"+r.FormValue("code"))
	})
	return issuer
}

func TestTheOfficialClientLogsInAndStepsUp(t *testing.T) {
	for _, r := range []route{directHTTP, sdkHTTP, ownServer} {
		for _, version := range []string{oldVersion, newVersion} {
			t.Run(r.name+"/"+version, func(t *testing.T) {
				endpoint := protect(t, r, searched(t, newRegistry(), "whoami"), fakeIssuer(t))
				var mu sync.Mutex
				var consents []string
				consent := func(_ context.Context, args *auth.AuthorizationArgs) (*auth.AuthorizationResult, error) {
					page, err := url.Parse(args.URL)
					if err != nil {
						return nil, err
					}
					equal(t, "the resource", page.Query().Get("resource"), endpoint)
					scopes := strings.Join(slices.Sorted(strings.FieldsSeq(page.Query().Get("scope"))), ",")
					mu.Lock()
					defer mu.Unlock()
					consents = append(consents, scopes)
					return &auth.AuthorizationResult{Code: scopes, State: page.Query().Get("state")}, nil
				}
				login, err := auth.NewAuthorizationCodeHandler(&auth.AuthorizationCodeHandlerConfig{
					PreregisteredClient: &oauthex.ClientCredentials{ClientID: "test"},
					RedirectURL:         "http://localhost/callback", AuthorizationCodeFetcher: consent,
				})
				equal(t, "the client's set-up", err, nil)

				session := connect(t, &mcp.StreamableClientTransport{Endpoint: endpoint, OAuthHandler: login}, version, nil)
				equal(t, "the user", textOf(call(t, session, "whoami", `{}`)), "ann")
				equal(t, "a tool with a scope", textOf(callVia(t, session, "echo", `{"id":1}`)), `{"id":1}`)
				mu.Lock()
				defer mu.Unlock()
				equal(t, "consents", strings.Join(consents, " "), "read read,write")
			})
		}
	}
}

// challengeTo calls a tool with a token, and returns the response's status and challenge, and its body.
func challengeTo(t *testing.T, endpoint, token, tool, arguments string) (outcome, body string) {
	t.Helper()
	headers := append(newHeaders(tool), "Authorization", strings.TrimSuffix("Bearer "+token, "Bearer "))
	res := send(t, "POST", endpoint, callAt(newVersion, "1", `"name":"`+tool+`","arguments":`+arguments), headers...)
	return strings.TrimSpace(fmt.Sprint(res.status, " ", res.challenge)), res.message
}

func TestChallenges(t *testing.T) {
	for _, r := range []route{directHTTP, sdkHTTP, ownServer} {
		endpoint := protect(t, r, paged(t, searched(t, newRegistry(), "whoami", "echo", "secret")), "https://issuer.example")
		metadata := `resource_metadata="` + strings.TrimSuffix(endpoint, "/mcp") + mcpserver.MetadataPath + `/mcp"`
		stepUp := `403 Bearer error="insufficient_scope", scope="extra read write", ` + metadata
		for _, c := range []struct{ token, tool, arguments, want string }{
			{"", "whoami", `{}`, `401 Bearer scope="read", ` + metadata},
			{"forged,read", "whoami", `{}`, `401 Bearer error="invalid_token", scope="read", ` + metadata},
			{"late,read", "whoami", `{}`, `401 Bearer error="invalid_token", scope="read", ` + metadata},
			{"unlucky,read", "whoami", `{}`, `500`},
			{"ann", "whoami", `{}`, `403 Bearer error="insufficient_scope", scope="read", ` + metadata},
			{"ann,read", "whoami", `{}`, `200`},
			{"ann,read,extra", "echo", `{"id":1}`, stepUp},
			{"ann,read,extra", "call_tool", `{"name":"echo","arguments":{"id":1}}`, stepUp},
			{"ann,read,extra", "call_tool", `{"name":"echo","arguments":"{\"id\":1}"}`, stepUp},
			{"ann,read,write", "echo", `{"id":1}`, `200`},
			{"admin,read,extra", "secret", `{}`, stepUp},
			// A tool that is hidden from Ann is not given away by its scope.
			{"ann,read", "secret", `{}`, `400`},
			{"ann,read", "call_tool", `{"name":"secret"}`, `200`},
		} {
			got, body := challengeTo(t, endpoint, c.token, c.tool, c.arguments)
			equal(t, fmt.Sprint(r.name, c.token, c.tool, c.arguments), got, c.want)
			equal(t, "has the verifier's error", strings.Contains(body, "private reason"), false)
		}
	}
}

func TestABatchCannotGetRoundAScope(t *testing.T) {
	endpoint := protect(t, route{http: func(reg *runtime.Registry, o *mcpserver.Options) http.Handler {
		o.Stateless = true
		return mcpserver.Handler(reg, o)
	}}, newRegistry(), "https://issuer.example")
	res := send(t, "POST", endpoint, "["+callMessage(`"name":"echo","arguments":{"id":1}`)+"]", "Authorization", "Bearer ann,read")
	equal(t, "the error", at(res.message, "/error/data"), `{"error":"insufficient_scope","scopes":["read","write"]}`)
}

func TestMetadataIsPublic(t *testing.T) {
	endpoint := protect(t, directHTTP, newRegistry(), "https://issuer.example")
	for _, suffix := range []string{"", "/mcp"} {
		res := send(t, "GET", strings.TrimSuffix(endpoint, "/mcp")+mcpserver.MetadataPath+suffix, "",
			"Authorization", "", "Origin", "https://inspector.example")
		equal(t, "the metadata", res.message, `{"resource":"`+endpoint+`","authorization_servers":["https://issuer.example"],`+
			`"scopes_supported":["read"],"bearer_methods_supported":["header"]}`)
	}
}

func TestAuthenticateAloneGetsTheChallenges(t *testing.T) {
	endpoint := listen(t, mcpserver.Handler(newRegistry(), &mcpserver.Options{
		OAuth: &mcpserver.OAuth{Resource: "https://example.com", AuthorizationServers: []string{"https://issuer.example"}},
		Authenticate: func(r *http.Request) (*runtime.Run, error) {
			if r.Header.Get("Authorization") == "Bearer guest" {
				return nil, fmt.Errorf("a guest: %w", &mcpserver.ScopeError{Scopes: []string{"member"}})
			}
			return byToken(r)
		},
	}))
	const metadata = `resource_metadata="https://example.com` + mcpserver.MetadataPath + `"`
	for token, want := range map[string]string{
		"":      `401 Bearer ` + metadata,
		"guest": `403 Bearer error="insufficient_scope", scope="member", ` + metadata,
		"ann":   `200`,
	} {
		got, _ := challengeTo(t, endpoint, token, "whoami", `{}`)
		equal(t, token, got, want)
	}
	equal(t, "other metadata", send(t, "GET", endpoint+"/.well-known/oauth-authorization-server", "").status, http.StatusNotFound)
}

func TestTokensWithNoUserAreNotOneUser(t *testing.T) {
	endpoint := protect(t, directHTTP, newRegistry(), "https://issuer.example")
	_, first := challengeTo(t, endpoint, ",read,a", "whoami", `{}`)
	_, second := challengeTo(t, endpoint, ",read,b", "whoami", `{}`)
	if user := at(first, "/result/content/0/text"); len(user) < 20 || user == at(second, "/result/content/0/text") {
		t.Errorf("got %s and %s", first, second)
	}
}

func TestIncompleteOAuthIsRefused(t *testing.T) {
	issuers, noScopes := []string{"https://issuer.example"}, func(runtime.Definition) []string { return nil }
	for want, o := range map[string]mcpserver.Options{
		"OAuth.Resource":             {OAuth: &mcpserver.OAuth{Resource: "/mcp", AuthorizationServers: issuers, Verify: verifyToken}},
		"OAuth.AuthorizationServers": {OAuth: &mcpserver.OAuth{Resource: "https://example.com", Verify: verifyToken}},
		"nothing would check":        {OAuth: &mcpserver.OAuth{Resource: "https://example.com", AuthorizationServers: issuers}},
		"OAuth.ToolScopes": {
			OAuth:        &mcpserver.OAuth{Resource: "https://example.com", AuthorizationServers: issuers, ToolScopes: noScopes},
			Authenticate: byToken,
		},
	} {
		func() {
			defer func() { equal(t, want, strings.Contains(fmt.Sprint(recover()), want), true) }()
			mcpserver.Handler(newRegistry(), &o)
		}()
	}
}
