package mcpserver

import (
	"cmp"
	"context"
	"crypto/rand"
	"net/http"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
)

const (
	// envelopeBytes is the room that a message has beyond the registry's limit on arguments.
	envelopeBytes = 64 << 10
	// spareBytes is the capacity that a response's buffer has beyond its content.
	spareBytes = 256
)

// Options configure a server. A nil *Options means the defaults.
type Options struct {
	// Name and Version identify the server to clients; "toolgen" and "0.0.0" unless set.
	Name, Version string
	// Instructions tell a model how to use the server.
	Instructions string
	// PageSize is the most tools in one page of a list; 1000 unless set.
	PageSize int

	// Authenticate gives the Run of each HTTP request; nil or an error refuses the
	// request with status 401, and a [*ScopeError] with 403. Without it the Run is that of
	// the token that [OAuth.Verify] accepted, or else that of the request's context.
	Authenticate func(*http.Request) (*runtime.Run, error)
	// OAuth, if set, tells clients how to get a token, and checks tokens and their scopes
	// before Authenticate runs, which finds the token with [auth.TokenInfoFromContext].
	OAuth *OAuth
	// Context adds to the context of an authenticated request, which has its Run
	// already. It is the place for [runtime.Provide].
	Context func(ctx context.Context, r *http.Request) context.Context
	// AllowedHosts are names, with or without a port, that a request's Origin may
	// have besides the server's own. On a loopback address they are also the only
	// names besides loopback ones that its Host may have, as behind a proxy.
	AllowedHosts []string
	// Stateless keeps no sessions, so that any replica can take any request.
	// Clients older than protocol 2026-07-28 then get no list changes or approvals, and cancel only by hanging up.
	Stateless bool
	// SessionTimeout ends a session that has had no connection for so long; an hour unless set.
	SessionTimeout time.Duration
	// SessionBytes bounds the memory of all HTTP sessions; 128 MiB unless set. At
	// the bound, a new session takes the place of an idle one.
	SessionBytes int
	// ApprovalKey signs the requestState of [Elicit]'s questions. Replicas must share it;
	// it is random unless set.
	ApprovalKey []byte
}

func (o *Options) withDefaults() Options {
	var full Options
	if o != nil {
		full = *o
	}
	full.Name = cmp.Or(full.Name, "toolgen")
	full.Version = cmp.Or(full.Version, "0.0.0")
	if full.PageSize <= 0 {
		full.PageSize = mcp.DefaultPageSize
	}
	if full.SessionTimeout <= 0 {
		full.SessionTimeout = time.Hour
	}
	if full.SessionBytes <= 0 {
		full.SessionBytes = 128 << 20
	}
	if len(full.ApprovalKey) == 0 {
		full.ApprovalKey = []byte(rand.Text())
	}
	return full
}

func (o *Options) identity() *mcp.Implementation {
	return &mcp.Implementation{Name: o.Name, Version: o.Version}
}

// NewServer returns a server of reg's tools, which follows reg for as long as
// reg lives. Calls belong to the Run of the context that the server is connected with.
func NewServer(reg *runtime.Registry, o *Options) *mcp.Server {
	options := o.withDefaults()
	return newService(newSDKServer(options), reg, options).server
}

// AddTools adds reg's tools to server, and follows reg until remove takes them
// away again. Where server has a tool of the same name, that one stays and a
// warning is logged.
//
// To serve it over HTTP with a Run for each request, use [HandlerFor] instead.
func AddTools(server *mcp.Server, reg *runtime.Registry, o *Options) (remove func()) {
	svc := newService(server, reg, o.withDefaults())
	return func() {
		svc.unfollow()
		svc.syncPlaceholders(func() []string { return nil })
	}
}
