package playground

import (
	"crypto/subtle"
	"net/http"
	"strings"

	"github.com/toolgen/toolgen/runtime/internal/web"
)

func (h *handler) newGuard() web.Guard {
	// Another site's page is refused even with Authorize, since it would act with the user's cookies.
	guard := web.Guard{CrossOrigin: http.NewCrossOriginProtection(), Authorize: h.Authorize, Logger: h.reg.Logger()}
	if h.Authorize == nil {
		guard.LoopbackPeer = true
		guard.CheckHost = web.Everywhere
		guard.CheckOrigin = true
		guard.Advice = "the playground serves only this machine unless Options.Authorize is set"
	}
	return guard
}

// checkAccess refuses r, or returns its path within the page.
func (h *handler) checkAccess(r *http.Request) (name string, err error) {
	if _, refusal := h.guard.Check(r); refusal != nil {
		return "", refusal
	}
	name = strings.TrimPrefix(r.URL.Path, "/")
	if h.Authorize != nil {
		return name, nil
	}
	// A proxy makes anyone look local, so the key decides. It is the first segment of the path, where
	// the page's relative URLs carry it along. A cookie would also go to the host's other ports.
	key, rest, _ := strings.Cut(name, "/")
	if subtle.ConstantTimeCompare([]byte(key), []byte(h.Key)) == 1 {
		return rest, nil
	}
	if name == "" && h.keyIsRandom {
		// Only a request for the handler's root shows where the handler is mounted.
		link := strings.TrimSuffix(web.SentURL(r), "/") + "/" + h.Key + "/"
		h.logLinkOnce.Do(func() { h.reg.Logger().InfoContext(r.Context(), "open the playground", "link", link) })
	}
	return "", web.Refuse(http.StatusForbidden, "no_key", "the playground needs its key: open the link that the program printed")
}
