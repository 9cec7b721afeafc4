// Package rest serves a registry's tools over HTTP, and describes them in
// OpenAPI 3.0 and as watsonx Orchestrate tool specs.
package rest

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"strings"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/web"
)

const (
	toolsPath    = "/tools"
	documentPath = "/openapi.json"
	cachedHeader = "Toolgen-Cached"
)

// Handler serves the tools of reg. o may be nil.
//
//	GET  /tools         {"tools": [...]}, the definitions that this caller may see
//	GET  /tools/{name}  one of them
//	POST /tools/{name}  a call: the body is the arguments, and the answer the result
//	GET  /openapi.json  the same tools as an OpenAPI document
//
// Errors are problem details (RFC 9457). To serve under a prefix, wrap the
// handler in [http.StripPrefix].
func Handler(reg *runtime.Registry, o *Options) http.Handler {
	h := &handler{reg: reg}
	if o != nil {
		h.Options = *o
	}
	if h.MaxBodyBytes <= 0 {
		h.MaxBodyBytes = int64(reg.Limits().ArgumentBytes)
	}
	if server, err := url.Parse(h.Info.ServerURL); err == nil && server.Host != "" {
		h.hosts = []string{server.Hostname()}
	}
	h.CrossOrigin = cmp.Or(h.CrossOrigin, http.NewCrossOriginProtection())
	return h
}

type handler struct {
	reg *runtime.Registry
	Options
	hosts []string // that the server is known by
}

func (h *handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if err := h.serve(w, r); err != nil {
		p := problemOf(err)
		if p.Status == http.StatusUnauthorized && w.Header().Get("WWW-Authenticate") == "" {
			w.Header().Set("WWW-Authenticate", "Bearer")
		}
		p.Write(w)
	}
}

func (h *handler) serve(w http.ResponseWriter, r *http.Request) error {
	ctx, err := h.admit(r)
	if err != nil {
		return err
	}
	path := r.URL.Path
	name, isTool := strings.CutPrefix(path, toolsPath+"/")
	switch {
	case isTool && r.Method == http.MethodPost:
		return h.call(ctx, w, r, name)
	case !isTool && path != toolsPath && path != documentPath:
		return web.Refuse(http.StatusNotFound, "not_found", "nothing is at this path: there are %s, %[1]s/{name} and %s", toolsPath, documentPath)
	case r.Method != http.MethodGet && r.Method != http.MethodHead:
		allowed := "GET, HEAD"
		if isTool {
			allowed += ", POST"
		}
		w.Header().Set("Allow", allowed)
		return web.Refuse(http.StatusMethodNotAllowed, "method_not_allowed", "this path takes %s", allowed)
	case isTool:
		return h.describe(ctx, w, name)
	case path == toolsPath:
		return h.list(ctx, w)
	}
	return h.document(ctx, w, r)
}

func (h *handler) call(ctx context.Context, w http.ResponseWriter, r *http.Request, name string) error {
	args, err := web.ReadJSON(w, r, h.MaxBodyBytes)
	if err != nil {
		return err
	}
	res, err := h.reg.Call(ctx, name, args)
	if err != nil {
		return err
	}
	if res.Cached {
		w.Header().Set(cachedHeader, "true")
	}
	web.WriteJSON(w, res.JSON)
	return nil
}

func (h *handler) describe(ctx context.Context, w http.ResponseWriter, name string) error {
	def, err := h.reg.Definition(ctx, name)
	if err != nil {
		return err
	}
	return web.WriteValue(w, def)
}

func (h *handler) list(ctx context.Context, w http.ResponseWriter) error {
	defs, err := h.reg.Definitions(ctx)
	if err != nil {
		return err
	}
	return web.WriteValue(w, map[string][]runtime.Definition{"tools": defs})
}

func (h *handler) document(ctx context.Context, w http.ResponseWriter, r *http.Request) error {
	defs, err := h.reg.Definitions(ctx)
	if err != nil {
		return err
	}
	info := h.Info
	if info.ServerURL == "" {
		scheme := "http://"
		if r.TLS != nil {
			scheme = "https://"
		}
		info.ServerURL = scheme + r.Host + strings.TrimSuffix(web.SentPath(r), documentPath)
	}
	doc, err := OpenAPI(defs, info)
	if err == nil {
		web.WriteJSON(w, doc)
	}
	return err
}
