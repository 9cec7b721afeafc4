package web

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/runtime"
)

// A Guard decides which requests a handler serves, and as which Run. Each field
// turns on one check. They run in the order of the fields.
type Guard struct {
	// CrossOrigin refuses a POST that another site's page makes a browser send.
	CrossOrigin *http.CrossOriginProtection
	// LoopbackPeer refuses a client on another machine.
	LoopbackPeer bool
	// CheckHost says where the Host header must be a loopback name, the server's IP address or one of Hosts.
	CheckHost HostCheck
	// CheckOrigin refuses an Origin header that names neither the Host nor one of Hosts.
	// Unlike CrossOrigin it covers GET too, as MCP requires.
	CheckOrigin bool
	// Token must be sent as a bearer token, or as the password of basic authentication.
	Token string
	// Authorize refuses with status 403.
	Authorize func(*http.Request) error
	// Authenticate gives the request's Run. A *Problem is sent as it is. Any other
	// error, or a nil Run, gives status 401.
	Authenticate func(*http.Request) (*runtime.Run, error)
	// Context adds to the context of a request that has passed.
	Context func(ctx context.Context, r *http.Request) context.Context

	// Hosts are the server's other names, with or without a port.
	Hosts []string
	// Advice says how to allow a peer or a Host that was refused.
	Advice string
	// Logger gets the errors of Authorize and Authenticate, at LogLevel. The client never sees them.
	Logger   *slog.Logger
	LogLevel slog.Level
}

// A HostCheck says on which addresses a Guard checks the Host header. The check stops
// DNS rebinding, in which a page's own name is pointed at this server and so looks like the same origin.
type HostCheck int

// The host checks.
const (
	Nowhere HostCheck = iota
	OnLoopback
	Everywhere
)

// KeepRun is what an Authenticate function of this module returns to accept a
// request with the Run that its context already has, if any.
var KeepRun = new(runtime.Run)

// Check returns the context in which to serve r, or else why r is refused.
func (g *Guard) Check(r *http.Request) (context.Context, *Problem) {
	checksHost := g.CheckHost == Everywhere || g.CheckHost == OnLoopback && localAddress(r).IsLoopback()
	switch {
	case g.CrossOrigin != nil && g.CrossOrigin.Check(r) != nil:
		return nil, Refuse(http.StatusForbidden, "cross_origin", "a page of another origin may not make this request")
	case g.LoopbackPeer && !fromLoopback(r):
		return nil, Refuse(http.StatusForbidden, "not_local", "the client is not on this machine; %s", g.Advice)
	case checksHost && !g.allowsHost(r):
		return nil, Refuse(http.StatusForbidden, "foreign_host", "the Host %q is not allowed; %s", r.Host, g.Advice)
	case g.CheckOrigin && !g.allowsOrigin(r):
		return nil, Refuse(http.StatusForbidden, "cross_origin", "the Origin %q is not allowed", r.Header.Get("Origin"))
	case g.Token != "" && !hasToken(r, g.Token):
		const message = "send the server's token: as a bearer token, or as the password with any user name"
		return nil, Refuse(http.StatusUnauthorized, "unauthorized", message)
	}

	ctx := r.Context()
	if g.Authorize != nil {
		if err := g.Authorize(r); err != nil {
			g.Logger.Log(ctx, g.LogLevel, "request was not authorized", "error", err)
			return nil, Refuse(http.StatusForbidden, "unauthorized", "the request is not authorized")
		}
	}
	if g.Authenticate != nil {
		run, refusal := g.authenticate(r)
		if refusal != nil {
			return nil, refusal
		}
		if run != KeepRun {
			ctx = runtime.WithRun(ctx, run)
		}
	}
	if g.Context != nil {
		ctx = g.Context(ctx, r)
	}
	return ctx, nil
}

func (g *Guard) authenticate(r *http.Request) (*runtime.Run, *Problem) {
	run, err := g.Authenticate(r)
	if err == nil && run != nil {
		return run, nil
	}
	if problem, ok := errors.AsType[*Problem](err); ok {
		return nil, problem
	}
	if err == nil {
		// If a nil Run passed, a look-up such as runs[token] would let every stranger in.
		err = errors.New("the Authenticate function returned no Run")
	}
	g.Logger.Log(r.Context(), g.LogLevel, "request was not authenticated", "error", err)
	return nil, Refuse(http.StatusUnauthorized, "unauthorized", "the request has no valid credentials")
}

func (g *Guard) allowsHost(r *http.Request) bool {
	name := hostname(r.Host)
	if strings.EqualFold(name, "localhost") || g.isListed(r.Host) {
		return true
	}
	ip, err := netip.ParseAddr(name)
	return err == nil && (ip.IsLoopback() || ip == localAddress(r))
}

func (g *Guard) allowsOrigin(r *http.Request) bool {
	for _, origin := range r.Header["Origin"] {
		u, err := url.Parse(origin)
		if err != nil || u.Host == "" || !strings.EqualFold(u.Host, r.Host) && !g.isListed(u.Host) {
			return false
		}
	}
	return true
}

// isListed reports whether Hosts has host, with its port or without.
func (g *Guard) isListed(host string) bool {
	return slices.ContainsFunc(g.Hosts, func(allowed string) bool {
		return strings.EqualFold(allowed, host) || strings.EqualFold(allowed, hostname(host))
	})
}

func hostname(host string) string { return (&url.URL{Host: host}).Hostname() }

// localAddress returns the IP address that r arrived on, or the zero Addr.
func localAddress(r *http.Request) netip.Addr {
	if address, ok := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr); ok {
		return address.AddrPort().Addr().Unmap()
	}
	return netip.Addr{}
}

func fromLoopback(r *http.Request) bool {
	peer, err := netip.ParseAddrPort(r.RemoteAddr)
	return err == nil && peer.Addr().IsLoopback()
}

func hasToken(r *http.Request, token string) bool {
	_, sent, _ := r.BasicAuth()
	scheme, bearer, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if strings.EqualFold(scheme, "Bearer") {
		sent = strings.TrimSpace(bearer)
	}
	// Digests are compared, so that the time does not give the token's length away.
	got, want := sha256.Sum256([]byte(sent)), sha256.Sum256([]byte(token))
	return subtle.ConstantTimeCompare(got[:], want[:]) == 1
}
