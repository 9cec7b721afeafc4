package mcpserver

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/internal/suggest"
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

	missing []string // those of Scopes that the token lacks, if that is known
}

func (e *ScopeError) Error() string {
	if e.missing != nil {
		return "the request's token lacks these scopes: " + strings.Join(e.missing, " ")
	}
	return "the request needs a token with the scopes " + strings.Join(e.Scopes, " ")
}

// checkScopes returns an error unless the context's token has the server's scopes and the further ones.
func (p *protectedResource) checkScopes(ctx context.Context, further []string) *ScopeError {
	var granted []string
	if token := auth.TokenInfoFromContext(ctx); token != nil {
		granted = token.Scopes
	}
	missing := slices.DeleteFunc(slices.Concat(p.Scopes, further), func(scope string) bool { return slices.Contains(granted, scope) })
	if len(missing) == 0 {
		return nil
	}
	// The challenge names the granted ones too, or a client's new token might lose them.
	return &ScopeError{Scopes: sortedSet(slices.Concat(missing, granted)), missing: sortedSet(missing)}
}

func sortedSet(scopes []string) []string {
	slices.Sort(scopes)
	return slices.Compact(scopes)
}

// hasToolScopes reports whether a call may need more scopes than the server's. p may be nil.
func (p *protectedResource) hasToolScopes() bool {
	return p != nil && (p.ToolScopes != nil || len(p.ScopesByName) > 0)
}

// checksToolScopes reports whether the call's token must have the scopes of its tool. A stream has no tokens.
func (c *call) checksToolScopes() bool { return c.svc.resource.hasToolScopes() && c.header != nil }

// checkToolScopes returns the error for a call whose context's token lacks a scope of def.
func (p *protectedResource) checkToolScopes(ctx context.Context, def runtime.Definition) *jsonrpc.Error {
	further := p.ScopesByName[def.Name]
	if p.ToolScopes != nil {
		further = slices.Concat(further, p.ToolScopes(def))
	}
	missing := p.checkScopes(ctx, further)
	if missing == nil {
		return nil
	}
	data, _ := json.Marshal(scopeData{insufficientScope, missing.Scopes}) // strings always marshal
	return &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: missing.Error(), Data: data}
}

// checkOwnToolScopes is checkToolScopes for a call that one of the server's own tools, or its middleware,
// will answer. A placeholder passes, since its handler checks the definition that the caller sees.
func (svc *service) checkOwnToolScopes(ctx context.Context, req *mcp.CallToolRequest) error {
	listed, err := allPages(ctx, &mcp.ListToolsRequest{Session: req.Session, Extra: req.Extra}, bareHandler())
	if err != nil {
		return err
	}
	name := req.Params.Name
	i := slices.IndexFunc(listed.Tools, func(tool *mcp.Tool) bool { return tool.Name == name })
	switch {
	case i < 0 && svc.resource.checkToolScopes(ctx, runtime.Definition{Name: name}) != nil:
		return unknownTool(name) // a challenge would tell it from a hidden tool
	case i < 0 || svc.isPlaceholder(listed.Tools[i]):
		return nil
	}
	def, err := definitionOf(listed.Tools[i])
	if err != nil {
		return err
	}
	if failure := svc.resource.checkToolScopes(ctx, def); failure != nil {
		return failure
	}
	return nil
}

// definitionOf returns one of the server's own tools as a definition. The application added it, so its hint counts as a mark.
func definitionOf(tool *mcp.Tool) (def runtime.Definition, err error) {
	text, err := json.Marshal(tool)
	if err != nil {
		return def, err
	}
	err = json.Unmarshal(text, &def)
	def.ReadOnly = def.Annotations.ReadOnly
	return def, err
}

// checkScopedNames returns an error unless each key of byName names a tool.
func (svc *service) checkScopedNames(byName map[string][]string) error {
	if len(byName) == 0 {
		return nil
	}
	served, err := svc.othersTools()
	if err != nil {
		return fmt.Errorf("listing the server's tools for OAuth.ScopesByName: %w", err)
	}
	names := slices.Sorted(maps.Keys(served))
	for reg := svc.reg; reg != nil; reg = reg.Unwrap() { // call_tool reaches the tools of an inner registry
		names = append(names, reg.Names()...)
	}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		if !slices.Contains(names, name) {
			return fmt.Errorf("OAuth.ScopesByName has %q, which is no tool%s", name, suggest.Hint(name, names))
		}
	}
	return nil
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
