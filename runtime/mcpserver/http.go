package mcpserver

import (
	"bytes"
	"context"
	"errors"
	"io"
	"mime"
	"net/http"
	"strconv"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/internal/origin"
	"github.com/toolgen/toolgen/internal/rawjson"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/web"
)

const (
	versionHeader = "Mcp-Protocol-Version"
	sessionHeader = "Mcp-Session-Id"
	methodHeader  = "Mcp-Method"
	nameHeader    = "Mcp-Name"
)

// Handler serves reg's tools over streamable HTTP, at whatever path it is given,
// to clients of every protocol version.
func Handler(reg *runtime.Registry, o *Options) http.Handler {
	return newHandler(newBridge(reg, o))
}

// HandlerFor is [Handler] for a server that has tools, resources or middleware
// of its own. It adds reg's tools to server as [AddTools] does.
func HandlerFor(server *mcp.Server, reg *runtime.Registry, o *Options) http.Handler {
	return newHandler(attach(server, reg, o.withDefaults()))
}

type handler struct {
	*bridge
	// The SDK serves the sessionless protocol only from a handler that keeps no sessions.
	stateful, stateless http.Handler
	versions            map[string]bool

	sessions  sync.Map // id -> *session
	shutdowns sync.Map // *http.Server -> a context that ends when it shuts down
}

func newHandler(b *bridge) *handler {
	transport := func(stateless bool) http.Handler {
		return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return b.server }, &mcp.StreamableHTTPOptions{
			Stateless:                    stateless,
			PropagateRequestCancellation: true,
			DisableLocalhostProtection:   true, // ServeHTTP does it, with AllowedHosts
			MaxRequestBodyBytes:          int64(b.messageLimit()),
		})
	}
	h := &handler{bridge: b, stateful: transport(false), stateless: transport(true), versions: map[string]bool{"": true}}
	for _, version := range mcp.SupportedProtocolVersions() {
		h.versions[version] = true
	}
	b.server.AddReceivingMiddleware(h.recordSessions)
	return h
}

func (h *handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if err := origin.Check(r, h.options.AllowedHosts); err != nil {
		http.Error(w, err.Error(), http.StatusForbidden)
		return
	}
	ctx := r.Context()
	if h.options.Authenticate != nil {
		run, err := web.Caller(h.options.Authenticate, r)
		if err != nil {
			h.reg.Logger().DebugContext(ctx, "MCP request refused", "error", err)
			w.Header().Set("WWW-Authenticate", "Bearer")
			http.Error(w, "the request was not authenticated", http.StatusUnauthorized)
			return
		}
		ctx = runtime.WithRun(ctx, run)
	}
	if h.options.Context != nil {
		ctx = h.options.Context(ctx, r)
	}

	transport := h.stateful
	var s *session
	if h.options.Stateless || r.Header.Get(versionHeader) >= sessionlessVersion {
		transport = h.stateless
	} else if id := r.Header.Get(sessionHeader); id != "" {
		if s = h.sessionOf(id, runtime.RunFrom(ctx)); s == nil {
			http.Error(w, "session not found", http.StatusNotFound)
			return
		}
		s.enter()
		defer s.leave()
	}

	var body []byte
	if r.Method == http.MethodPost {
		var err error
		if body, err = web.ReadBody(w, r, int64(h.messageLimit())); err != nil {
			http.Error(w, err.Error(), web.ProblemOf(err).Status)
			return
		}
		if h.answer(ctx, w, r, s, body) {
			return
		}
	}
	if r.Method == http.MethodGet || r.Header.Get(methodHeader) == methodListen {
		var stop func()
		ctx, stop = h.untilShutdown(ctx)
		defer stop()
	}
	r, release := h.withTicket(context.WithValue(ctx, openerKey{}, h), r)
	defer release()
	r.Body = io.NopCloser(bytes.NewReader(body))
	transport.ServeHTTP(w, r)
	if r.Method == http.MethodDelete && s != nil {
		h.sessions.Delete(s.ID())
	}
}

// answer responds to a message that the SDK need not see, and reports whether it did.
func (h *handler) answer(ctx context.Context, w http.ResponseWriter, r *http.Request, s *session, body []byte) bool {
	e, err := splitEnvelope(body)
	if errors.Is(err, rawjson.ErrRepeatedKey) {
		writeJSON(w, http.StatusBadRequest, errorResponse(e.id, &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: err.Error()}))
		return true
	}
	if err != nil {
		return false
	}
	if s != nil {
		s.calls.observe(&e)
	}
	c := h.directRequest(&e)
	if c == nil || !h.headersFit(r.Header, c) || s == nil && !c.sessionless && !h.options.Stateless {
		return false
	}
	if s != nil {
		// In a session, a lost connection is not a cancellation.
		var end func()
		ctx, end = s.calls.begin(context.WithoutCancel(ctx), c.id)
		defer end()
		c.dialogue.session = s.ServerSession
	}
	if c.needsDialogue(ctx) {
		return false
	}
	status := http.StatusOK
	response, ok := c.respond(ctx)
	if !ok && c.sessionless {
		status = http.StatusBadRequest
	}
	writeJSON(w, status, response)
	return true
}

// headersFit reports whether the headers are plainly those that the protocol asks for with c.
func (h *handler) headersFit(header http.Header, c *directRequest) bool {
	contentType, version, accept := header.Get("Content-Type"), header.Get(versionHeader), strings.Join(header["Accept"], ",")
	if contentType != "application/json" {
		contentType, _, _ = mime.ParseMediaType(contentType)
	}
	return contentType == "application/json" && header["Last-Event-Id"] == nil &&
		strings.Contains(accept, "application/json") && strings.Contains(accept, "text/event-stream") &&
		h.versions[version] && c.sessionless == (version >= sessionlessVersion) &&
		(!c.sessionless || header.Get(methodHeader) == c.method && header.Get(nameHeader) == c.name)
}

func writeJSON(w http.ResponseWriter, status int, body []byte) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	w.WriteHeader(status)
	_, _ = w.Write(body) // the client has gone
}

// untilShutdown ends ctx when its server shuts down, which would otherwise wait
// for ever on a stream of notifications.
func (h *handler) untilShutdown(ctx context.Context) (_ context.Context, stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	server, ok := ctx.Value(http.ServerContextKey).(*http.Server)
	if !ok {
		return ctx, cancel
	}
	fresh, shutDown := context.WithCancel(context.Background())
	running, known := h.shutdowns.LoadOrStore(server, fresh)
	if known {
		shutDown()
	} else {
		server.RegisterOnShutdown(shutDown)
	}
	unlink := context.AfterFunc(running.(context.Context), cancel)
	return ctx, func() { unlink(); cancel() }
}
