// Package mcpserver serves a registry's tools over the Model Context Protocol,
// on the official Go SDK.
//
// [Handler] serves streamable HTTP and [ServeStdio] standard input and output.
// [NewServer] gives the SDK's server, for other transports or features, and
// [AddTools] and [HandlerFor] add the tools to a server that already exists.
package mcpserver

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"net/http"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
)

const (
	// sessionlessVersion is the first protocol version with no initialize and no sessions.
	sessionlessVersion = "2026-07-28"
	// envelopeBytes is the room that a message has beyond the registry's limit on arguments.
	envelopeBytes = 64 << 10

	methodCall = "tools/call"
)

// Options configure a server. A nil *Options means the defaults.
type Options struct {
	// Name and Version identify the server to clients; "toolgen" and "0.0.0" unless set.
	Name, Version string
	// Instructions tell a model how to use the server.
	Instructions string
	// PageSize is the most tools in one page of a list; 1000 unless set.
	PageSize int

	// Authenticate gives the Run of each HTTP request; an error refuses the
	// request with status 401. Without it the Run is that of the request's context.
	Authenticate func(*http.Request) (*runtime.Run, error)
	// Context adds to the context of an authenticated request, which has its Run
	// already. It is the place for [runtime.Provide].
	Context func(ctx context.Context, r *http.Request) context.Context
	// AllowedHosts are names, with or without a port, that a request's Origin may
	// have besides the server's own. On a loopback address they are also the only
	// names besides loopback ones that its Host may have, as behind a proxy.
	AllowedHosts []string
	// Stateless keeps no sessions, so that any replica can take any request.
	// Clients older than protocol 2026-07-28 then get no list changes, approvals or cancellation.
	Stateless bool
	// SessionTimeout ends a session that has had no open request for so long; an hour unless set.
	SessionTimeout time.Duration
	// ApprovalKey signs the questions that [Elicit] asks. Replicas must share it;
	// it is random unless set.
	ApprovalKey []byte
}

func (o *Options) withDefaults() Options {
	var full Options
	if o != nil {
		full = *o
	}
	full.Name, full.Version = cmp.Or(full.Name, "toolgen"), cmp.Or(full.Version, "0.0.0")
	if full.PageSize <= 0 {
		full.PageSize = mcp.DefaultPageSize
	}
	if full.SessionTimeout <= 0 {
		full.SessionTimeout = time.Hour
	}
	if len(full.ApprovalKey) == 0 {
		full.ApprovalKey = []byte(rand.Text())
	}
	return full
}

// NewServer returns a server of reg's tools, which follows reg for as long as
// reg lives. Calls belong to the Run of the context that the server is connected with.
func NewServer(reg *runtime.Registry, o *Options) *mcp.Server {
	return newBridge(reg, o).server
}

// AddTools adds reg's tools to server, and follows reg until remove takes them
// away again. As with [mcp.Server.AddTool], a tool replaces one of the same name.
// To serve it over HTTP with a Run for each request, use [HandlerFor] instead.
func AddTools(server *mcp.Server, reg *runtime.Registry, o *Options) (remove func()) {
	b := attach(server, reg, o.withDefaults())
	return func() {
		b.unfollow()
		b.mirror(func() []string { return nil })
	}
}

// A bridge joins a registry to an SDK server.
type bridge struct {
	reg      *runtime.Registry
	server   *mcp.Server
	options  Options
	unfollow func()
	// completion ends each direct result of the sessionless protocol. It is nil
	// on a user's own server, whose middleware must see every call.
	completion []byte

	shapes   shapeCache
	requests sync.Map // ticket -> the context.Context of an open HTTP request
	answered sync.Map // the questions whose approvals have been used

	mu       sync.Mutex
	standIns map[string]bool
}

func newBridge(reg *runtime.Registry, o *Options) *bridge {
	options := o.withDefaults()
	identity := &mcp.Implementation{Name: options.Name, Version: options.Version}
	b := attach(mcp.NewServer(identity, &mcp.ServerOptions{
		Instructions: options.Instructions,
		Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{ListChanged: true}},
	}), reg, options)
	meta, _ := json.Marshal(mcp.Meta{mcp.MetaKeyServerInfo: identity}) // strings always marshal
	b.completion = append([]byte(`,"resultType":"complete","_meta":`), meta...)
	return b
}

func attach(server *mcp.Server, reg *runtime.Registry, options Options) *bridge {
	b := &bridge{reg: reg, server: server, options: options}
	server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
			if list, ok := req.(*mcp.ListToolsRequest); ok {
				return b.list(ctx, method, list, next)
			}
			return next(ctx, method, req)
		}
	})
	follow := func() {
		b.shapes.reset()
		b.mirror(reg.Names)
	}
	b.unfollow = reg.OnChange(follow)
	follow()
	return b
}

// mirror gives the server a stand-in for each tool, so that calls pass through
// all of its middleware. What a caller is shown comes from the registry, in list.
func (b *bridge) mirror(names func() []string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	standIns := map[string]bool{}
	for i, name := range names() {
		// Adding a tool, even again, is the SDK's only way to announce a change.
		if !b.standIns[name] || i == 0 {
			b.server.AddTool(&mcp.Tool{Name: name, InputSchema: standInSchema{b}}, b.callTool)
		}
		standIns[name] = true
	}
	for name := range b.standIns {
		if !standIns[name] {
			b.server.RemoveTools(name)
		}
	}
	b.standIns = standIns
}

// A standInSchema marks a tool as a stand-in, even if middleware has copied it.
type standInSchema struct{ owner *bridge }

func (standInSchema) MarshalJSON() ([]byte, error) { return []byte(`{"type":"object"}`), nil }

func (b *bridge) messageLimit() int { return b.reg.Limits().ArgumentBytes + envelopeBytes }
