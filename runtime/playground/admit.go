package playground

import (
	"net/http"
	"net/netip"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/origin"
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
	if peer, err := netip.ParseAddrPort(r.RemoteAddr); err != nil || !peer.Addr().IsLoopback() {
		return "the peer is not on loopback"
	}
	if err := origin.CheckStrict(r, nil); err != nil {
		return err.Error()
	}
	// No browser speaks it, but nginx can, with a loopback Host and no header of its own.
	if !r.ProtoAtLeast(1, 1) {
		return "a request in HTTP/1.0 is taken for a proxy's"
	}
	for name := range r.Header {
		if strings.HasPrefix(name, "X-Forwarded-") || strings.HasPrefix(name, "X-Envoy-") || slices.Contains(proxyHeaders, name) {
			return "the " + name + " header shows a proxy"
		}
	}
	return ""
}

var proxyHeaders = []string{"Forwarded", "Via", "X-Real-Ip", "X-Client-Ip", "True-Client-Ip", "Cf-Connecting-Ip", "X-Original-Forwarded-For"}
