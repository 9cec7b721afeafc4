package mcpserver

import (
	"context"
	"io"
	"mime"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/internal/rpc"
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
	return newHandler(newOwnService(reg, o))
}

// HandlerFor is [Handler] for a server that has tools, resources or middleware
// of its own. It adds reg's tools to server as [AddTools] does.
func HandlerFor(server *mcp.Server, reg *runtime.Registry, o *Options) http.Handler {
	return newHandler(newService(server, reg, o.withDefaults()))
}

// A handler is the streamable HTTP transport.
type handler struct {
	*service
	originGuard web.Guard
	// The SDK serves the sessionless protocol only from a handler that keeps no sessions.
	stateful, stateless http.Handler

	requestBudget *budget // of all open requests
	sessions      sessionTable
	// writeTimeout is how long a write may wait for a client that does not read.
	writeTimeout time.Duration
}

func newHandler(svc *service) *handler {
	resource, err := svc.newProtectedResource()
	if err != nil {
		panic("mcpserver: " + err.Error())
	}
	svc.resource = resource
	transport := func(stateless bool) http.Handler {
		return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return svc.server }, &mcp.StreamableHTTPOptions{
			Stateless: stateless,
			// The guard and readBody do these two jobs.
			DisableLocalhostProtection: true,
			MaxRequestBodyBytes:        -1,
		})
	}
	svc.server.AddReceivingMiddleware(svc.inRequestContext)
	return &handler{
		service: svc,
		originGuard: web.Guard{
			CheckHost:   web.OnLoopback,
			CheckOrigin: true,
			Hosts:       svc.options.AllowedHosts,
			Advice:      "to allow it, add it to Options.AllowedHosts",
		},
		stateful:      transport(false),
		stateless:     transport(true),
		requestBudget: svc.newRequestBudget(),
		sessions: sessionTable{
			limit:        svc.options.SessionBytes,
			timeout:      svc.options.SessionTimeout,
			byID:         map[string]*session{},
			bytesByOwner: map[owner]int{},
		},
		writeTimeout: min(max(svc.options.SessionTimeout, time.Second), time.Minute),
	}
}

// keepsSessions reports whether a client whose header names this version gets a session.
func (h *handler) keepsSessions(version string) bool {
	return !h.options.Stateless && !isSessionless(version)
}

func (h *handler) sdkHandler(version string) http.Handler {
	if h.keepsSessions(version) {
		return h.stateful
	}
	return h.stateless
}

func (h *handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if h.resource != nil && h.resource.serveMetadata(w, r) {
		return
	}
	ctx := h.admit(w, r)
	if ctx == nil {
		return
	}

	version := r.Header.Get(versionHeader)
	p := &post{handler: h, httpRequest: r, headerVersion: version}
	p.conn = connection{
		connected:           r.Context(),
		header:              r.Header,
		sdkDecodesArguments: !h.ownsServer && isSessionless(version),
		unsent:              budget{limit: maxUnsentBytes},
	}
	p.out = httpOutput{w: timeoutWriter{w, h.writeTimeout}, unsent: &p.conn.unsent}
	if id := r.Header.Get(sessionHeader); id != "" && h.keepsSessions(version) {
		p.session = h.sessions.find(id, ownerOf(ctx))
		if p.session == nil {
			http.Error(w, sessionNotFound.err.Message, sessionNotFound.status)
			return
		}
		p.session.enter(&p.conn)
		defer p.session.leave(&p.conn)
	}

	switch {
	case r.Method == http.MethodPost && hasPostHeaders(r.Header):
		p.serve(ctx)
	case r.Method == http.MethodDelete && p.session != nil:
		h.sessions.end(p.session)
		w.WriteHeader(http.StatusNoContent)
	default:
		// The SDK serves a GET with a stream of notifications, and refuses the rest for its method or its headers.
		ctx, stop := h.untilShutdown(ctx)
		defer stop()
		r = r.WithContext(ctx)
		r.Body = http.NoBody
		h.sdkHandler(version).ServeHTTP(p.out.w, r)
	}
}

// hasPostHeaders reports whether the headers are those that the protocol asks of every POST.
func hasPostHeaders(header http.Header) bool {
	contentType := header.Get("Content-Type")
	if contentType != jsonType {
		mediaType, _, err := mime.ParseMediaType(contentType)
		if err != nil || mediaType != jsonType {
			return false
		}
	}
	version := header.Get(versionHeader)
	// A later version than ours passes here. It gets an error that lists ours, and has the request's id.
	versionFits := version == "" || isSessionless(version) || slices.Contains(versions, version)
	return versionFits && header["Last-Event-Id"] == nil && acceptsJSONAndEvents(header["Accept"])
}

func acceptsJSONAndEvents(accept []string) bool {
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
		meter = &meteredBody{ReadCloser: r.Body, budget: h.requestBudget}
		defer func() { h.requestBudget.release(meter.taken) }()
		r = new(*r) // a handler must not change its request
		r.Body = meter
	}
	body, err := web.ReadBody(w, r, int64(h.messageLimit()))
	switch {
	case err == nil:
		return body, nil
	case meter != nil && meter.full:
		return nil, tooManyRequests
	}
	return nil, &refusal{web.ProblemOf(err).Status, rpc.Invalid("%v", err)}
}

// A meteredBody takes what is read of a body from a budget, and fails once that is full.
type meteredBody struct {
	io.ReadCloser
	budget *budget
	taken  int
	full   bool
}

func (m *meteredBody) Read(p []byte) (int, error) {
	n, err := m.ReadCloser.Read(p)
	kept := 2 * n // the buffer doubles
	if !m.budget.tryTake(kept) {
		m.full = true
		return 0, io.ErrShortBuffer
	}
	m.taken += kept
	return n, err
}

// untilShutdown ends ctx when its HTTP server shuts down, which would otherwise
// wait for ever on a stream of notifications, or on an approval whose answer can no longer arrive.
func (svc *service) untilShutdown(ctx context.Context) (_ context.Context, stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	unlink := context.AfterFunc(svc.shutdowns.Of(ctx), cancel)
	return ctx, func() {
		unlink()
		cancel()
	}
}
