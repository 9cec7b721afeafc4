package playground

import (
	"crypto/subtle"
	"net/http"
	"net/netip"
	"strings"

	"github.com/toolgen/toolgen/internal/origin"
	"github.com/toolgen/toolgen/runtime/internal/web"
)

var sameOrigin = http.NewCrossOriginProtection()

// admit decides whether a request may go on, and returns its path within the page.
// Another site's page may never act, since it would do so with the cookies that Authorize trusts.
func (h *handler) admit(r *http.Request) (name string, err error) {
	if sameOrigin.Check(r) != nil {
		return "", web.Refuse(http.StatusForbidden, "cross_origin", "a page of another origin may not use the playground")
	}
	name = strings.TrimPrefix(r.URL.Path, "/")
	if h.Authorize != nil {
		if err := h.Authorize(r); err != nil {
			h.reg.Logger().InfoContext(r.Context(), "request for the playground was not authorized", "error", err)
			return "", web.Refuse(http.StatusForbidden, "unauthorized", "the request is not authorized")
		}
		return name, nil
	}
	if why := notLocal(r); why != "" {
		return "", web.Refuse(http.StatusForbidden, "not_local", "the playground serves only this machine unless Options.Authorize is set, and %s", why)
	}
	// A proxy makes anyone look local, so the key decides. It is a step of the path, where the
	// page's relative URLs carry it along. A cookie would also go to the host's other ports.
	key, rest, _ := strings.Cut(name, "/")
	if subtle.ConstantTimeCompare([]byte(key), []byte(h.Key)) == 1 {
		return rest, nil
	}
	if name == "" && h.madeKey {
		h.linkOnce.Do(func() { h.logLink(r) })
	}
	return "", web.Refuse(http.StatusForbidden, "no_key", "the playground needs its key: open the link that the program printed")
}

// notLocal says why r comes from beyond this machine, or returns "".
func notLocal(r *http.Request) string {
	if peer, err := netip.ParseAddrPort(r.RemoteAddr); err != nil || !peer.Addr().IsLoopback() {
		return "the peer is not on loopback"
	}
	if err := origin.CheckStrict(r, nil); err != nil {
		return err.Error()
	}
	return ""
}

// logLink logs the whole link, which only a request for the handler's root can tell.
func (h *handler) logLink(r *http.Request) {
	scheme := "http://"
	if r.TLS != nil {
		scheme = "https://"
	}
	link := scheme + r.Host + strings.TrimSuffix(web.SentPath(r), "/") + "/" + h.Key + "/"
	h.reg.Logger().InfoContext(r.Context(), "open the playground", "link", link)
}
