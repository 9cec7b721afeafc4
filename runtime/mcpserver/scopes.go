package mcpserver

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/toolgen/toolgen/runtime"
)

const (
	challengeHeader   = "WWW-Authenticate"
	insufficientScope = "insufficient_scope"
)

// A ScopeError is what [Options.Authenticate] returns for a token that is valid but lacks
// a scope. The request gets status 403, and a challenge to get a token with Scopes.
type ScopeError struct {
	// Scopes are all that the new token should have, and not only those that are missing.
	Scopes []string
}

func (e *ScopeError) Error() string {
	return "the request needs a token with the scopes " + strings.Join(e.Scopes, " ")
}

// checkScopes returns an error unless the context's token has the server's scopes and the further ones.
func (p *protectedResource) checkScopes(ctx context.Context, further []string) *ScopeError {
	var granted []string
	if token := auth.TokenInfoFromContext(ctx); token != nil {
		granted = token.Scopes
	}
	needed := slices.Concat(p.Scopes, further)
	if !slices.ContainsFunc(needed, func(scope string) bool { return !slices.Contains(granted, scope) }) {
		return nil
	}
	// The granted ones are named too, or a client's new token might lose them.
	all := slices.Concat(needed, granted)
	slices.Sort(all)
	return &ScopeError{Scopes: slices.Compact(all)}
}

// checksToolScopes reports whether the call's token must have the scopes of its tool. A stream has no tokens.
func (c *call) checksToolScopes() bool {
	return c.svc.resource != nil && c.svc.resource.ToolScopes != nil && c.header != nil
}

// checkToolScopes returns the error for a call whose token lacks a scope of def.
func (c *call) checkToolScopes(def runtime.Definition) *jsonrpc.Error {
	missing := c.svc.resource.checkScopes(c.request.ctx, c.svc.resource.ToolScopes(def))
	if missing == nil {
		return nil
	}
	data, _ := json.Marshal(scopeData{insufficientScope, missing.Scopes}) // strings always marshal
	return &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: missing.Error(), Data: data}
}

// scopeData is the data of the JSON-RPC error for a missing scope. The HTTP response's challenge is made from it.
type scopeData struct {
	Error  string   `json:"error"`
	Scopes []string `json:"scopes"`
}

// scopesAskedBy returns the scopes that failure asks for, or nil if it is about something else.
func scopesAskedBy(failure *jsonrpc.Error) []string {
	var data scopeData
	if failure.Data == nil || json.Unmarshal(failure.Data, &data) != nil || data.Error != insufficientScope {
		return nil
	}
	return data.Scopes
}
