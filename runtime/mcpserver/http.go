package mcpserver

import (
	"context"
	"io"
	"log/slog"
	"mime"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/web"
)

const (
	versionHeader = "Mcp-Protocol-Version"
	sessionHeader = "Mcp-Session-Id"
	methodHeader  = "Mcp-Method"
	nameHeader    = "Mcp-Name"

	jsonType   = "application/json"
	eventsType = "text/event-stream"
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
	guard web.Guard
	// The SDK serves the sessionless protocol only from a handler that keeps no sessions.
	stateful, stateless http.Handler

	requests *budget
	sessions sessionTable
	// stall is how long a write may wait for a client that does not read.
	stall time.Duration
}

func newHandler(b *bridge) *handler {
	transport := func(stateless bool) http.Handler {
		return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return b.server }, &mcp.StreamableHTTPOptions{
			Stateless: stateless,
			// ServeHTTP sees to these two itself.
			DisableLocalhostProtection: true,
			MaxRequestBodyBytes:        -1,
		})
	}
	b.server.AddReceivingMiddleware(b.enterRequest)
	requests := b.newRequestBudget()
	return &handler{
		bridge: b,
		guard: web.Guard{
			CheckHost:    web.OnLoopback,
			CheckOrigin:  true,
			Authenticate: b.options.Authenticate,
			Context:      b.options.Context,
			Hosts:        b.options.AllowedHosts,
			Advice:       "to allow it, add it to Options.AllowedHosts",
			Logger:       b.reg.Logger(),
			LogLevel:     slog.LevelDebug,
		},
		stateful:  transport(false),
		stateless: transport(true),
		requests:  requests,
		sessions: sessionTable{
			limit:    b.options.SessionBytes,
			timeout:  b.options.SessionTimeout,
			requests: requests,
			byID:     map[string]*session{},
			byOwner:  map[owner]int{},
		},
		stall: min(max(b.options.SessionTimeout, time.Second), time.Minute),
	}
}

func (h *handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	ctx, refusal := h.guard.Check(r)
	if refusal != nil {
		refusal.Write(w)
		return
	}

	x := &exchange{handler: h, sent: r, ctx: ctx, version: r.Header.Get(versionHeader)}
	x.link = link{connected: r.Context(), header: r.Header, unsent: budget{limit: maxUnsentBytes}}
	x.link.decodesArguments = !h.private && x.version >= sessionlessVersion
	x.out = httpOutput{w: impatientWriter{w, h.stall}, unsent: &x.link.unsent}
	x.keepsSessions = !h.options.Stateless && x.version < sessionlessVersion
	if id := r.Header.Get(sessionHeader); id != "" && x.keepsSessions {
		if x.session = h.sessions.find(id, ownerOf(ctx)); x.session == nil {
			http.Error(w, sessionNotFound.message, sessionNotFound.status)
			return
		}
		x.session.enter(&x.link)
		defer x.session.leave(&x.link)
	}

	switch {
	case r.Method == http.MethodPost && postable(r.Header):
		x.servePOST()
	case r.Method == http.MethodDelete && x.session != nil:
		h.sessions.end(x.session)
		w.WriteHeader(http.StatusNoContent)
	default:
		// What is left is a stream of notifications, or is refused for its method or its headers.
		ctx, stop := h.untilShutdown(ctx)
		defer stop()
		r = r.WithContext(ctx)
		r.Body = http.NoBody
		x.transport().ServeHTTP(x.out.w, r)
	}
}

// postable reports whether the headers are those that the protocol asks of every POST.
func postable(header http.Header) bool {
	contentType := header.Get("Content-Type")
	if contentType != jsonType {
		var err error
		if contentType, _, err = mime.ParseMediaType(contentType); err != nil {
			return false
		}
	}
	version := header.Get(versionHeader)
	// A later version than ours gets an error that lists ours, and has the request's id.
	versionFits := version == "" || version >= sessionlessVersion || slices.Contains(versions, version)
	return contentType == jsonType && versionFits && header["Last-Event-Id"] == nil && acceptsBoth(header["Accept"])
}

func acceptsBoth(accept []string) bool {
	var json, events bool
	for _, line := range accept {
		for item := range strings.SplitSeq(line, ",") {
			mediaType, _, _ := strings.Cut(item, ";")
			switch strings.ToLower(strings.TrimSpace(mediaType)) {
			case jsonType, "application/*":
				json = true
			case eventsType, "text/*":
				events = true
			case "*/*":
				return true
			}
		}
	}
	return json && events
}

// readBody returns r's body. A long one counts among the open requests' bytes as it arrives.
func (h *handler) readBody(w http.ResponseWriter, r *http.Request) ([]byte, *refusal) {
	var meter *meteredBody
	if r.ContentLength < 0 || r.ContentLength > envelopeBytes {
		meter = &meteredBody{ReadCloser: r.Body, budget: h.requests}
		defer func() { h.requests.release(meter.taken) }()
		r = r.WithContext(r.Context())
		r.Body = meter
	}
	body, err := web.ReadBody(w, r, int64(h.messageLimit()))
	switch {
	case err == nil:
		return body, nil
	case meter != nil && meter.full:
		return nil, noRoom
	}
	refused := invalid("%v", err)
	refused.status = web.ProblemOf(err).Status
	return nil, refused
}

type meteredBody struct {
	io.ReadCloser
	budget *budget
	taken  int
	full   bool
}

func (m *meteredBody) Read(p []byte) (int, error) {
	n, err := m.ReadCloser.Read(p)
	kept := 2 * n // the buffer doubles
	if ok, _ := m.budget.tryTake(kept); !ok {
		m.full = true
		return 0, io.ErrShortBuffer
	}
	m.taken += kept
	return n, err
}

// untilShutdown ends ctx when its HTTP server shuts down, which would otherwise
// wait for ever on a stream of notifications, or on an answer that cannot reach it.
func (b *bridge) untilShutdown(ctx context.Context) (_ context.Context, stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	server, ok := ctx.Value(http.ServerContextKey).(*http.Server)
	if !ok {
		return ctx, cancel
	}
	fresh, shutDown := context.WithCancel(context.Background())
	running, known := b.shutdowns.LoadOrStore(server, fresh)
	if known {
		shutDown()
	} else {
		server.RegisterOnShutdown(shutDown)
	}
	unlink := context.AfterFunc(running.(context.Context), cancel)
	return ctx, func() {
		unlink()
		cancel()
	}
}
