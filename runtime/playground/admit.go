package playground

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/runtime/internal/web"
)

var sameOrigin = http.NewCrossOriginProtection()

// admit decides whether a request may go on. Another site's page may never act,
// since it would do so with the cookies that Authorize trusts.
func (h *handler) admit(r *http.Request) error {
	if sameOrigin.Check(r) != nil {
		return web.Refuse(http.StatusForbidden, "cross_origin", "a page of another origin may not use the playground")
	}
	if h.Authorize == nil {
		if why := notLocal(r); why != "" {
			return web.Refuse(http.StatusForbidden, "not_local", "the playground serves only this machine unless Options.Authorize is set, and %s", why)
		}
	} else if err := h.Authorize(r); err != nil {
		h.reg.Logger().InfoContext(r.Context(), "request for the playground was not authorized", "error", err)
		return web.Refuse(http.StatusForbidden, "unauthorized", "the request is not authorized")
	}
	return nil
}

// notLocal says why r may come from beyond this machine, or returns "".
func notLocal(r *http.Request) string {
	switch {
	case !web.IsLoopback(r.RemoteAddr):
		return "the peer is not on loopback"
	case !web.IsLoopback(r.Host):
		return "the Host header is not a loopback name"
	case r.ProtoMajor == 1 && r.ProtoMinor == 0:
		// No browser speaks it, but nginx does, with a loopback Host and no header of its own.
		return "a request in HTTP/1.0 is taken for a proxy's"
	}
	for _, origin := range r.Header.Values("Origin") {
		if u, err := url.Parse(origin); err != nil || !strings.EqualFold(u.Host, r.Host) {
			return "the Origin header names another site"
		}
	}
	for name := range r.Header {
		if strings.HasPrefix(name, "X-Forwarded-") || strings.HasPrefix(name, "X-Envoy-") || slices.Contains(proxyHeaders, name) {
			return "the " + name + " header shows a proxy"
		}
	}
	return ""
}

var proxyHeaders = []string{"Forwarded", "Via", "X-Real-Ip", "X-Client-Ip", "True-Client-Ip", "Cf-Connecting-Ip", "X-Original-Forwarded-For"}
