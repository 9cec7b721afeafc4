// Package rest serves a registry's tools over HTTP, and describes them in
// OpenAPI 3.0 and as watsonx Orchestrate tool specs.
package rest

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"strings"

	"github.com/toolgen/toolgen/internal/resultjson"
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
//	GET  /pending/{id}  the outcome of a call that got 202, because it waits for approval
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
	h.guard = web.Guard{
		CrossOrigin: cmp.Or(h.CrossOrigin, http.NewCrossOriginProtection()),
		CheckHost:   web.OnLoopback,
		Context:     h.Context,
		Advice:      "to allow it, set Options.Authenticate or name the host in Options.Info.ServerURL",
		Logger:      reg.Logger(),
	}
	if server, err := url.Parse(h.Info.ServerURL); err == nil && server.Host != "" {
		h.guard.Hosts = []string{server.Hostname()}
	}
	if h.Authenticate != nil {
		h.guard.CheckHost = web.Nowhere // a page that has rebound its name has no credentials
		h.guard.Authenticate = h.authenticate
	}
	return h
}

type handler struct {
	reg *runtime.Registry
	Options
	guard web.Guard
}

// authenticate is Options.Authenticate, with a StatusError turned into the response that it asks for.
func (h *handler) authenticate(r *http.Request) (*runtime.Run, error) {
	run, err := h.Authenticate(r)
	if chosen := chosenStatus(err); chosen != nil {
		return nil, web.Refuse(chosen.Status, "unauthorized", "%v", chosen)
	}
	return run, err
}

func (h *handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	ctx, refusal := h.guard.Check(r)
	if refusal != nil {
		refusal.Write(w)
		return
	}
	if err := h.route(ctx, w, r); err != nil {
		problem := web.ProblemOf(err)
		if chosen := chosenStatus(err); chosen != nil {
			problem.Status = chosen.Status
		}
		problem.Write(w)
	}
}

func (h *handler) route(ctx context.Context, w http.ResponseWriter, r *http.Request) error {
	path := r.URL.Path
	name, isTool := strings.CutPrefix(path, toolsPath+"/")
	id, isPending := strings.CutPrefix(path, pendingPath)
	switch {
	case isTool && r.Method == http.MethodPost:
		return h.call(ctx, w, r, name)
	case !isTool && !isPending && path != toolsPath && path != documentPath:
		const message = "nothing is at this path: there are /tools, /tools/{name}, /pending/{id} and /openapi.json"
		return web.Refuse(http.StatusNotFound, "not_found", message)
	case r.Method != http.MethodGet && r.Method != http.MethodHead:
		if isTool {
			return web.WrongMethod(w, "GET, HEAD, POST")
		}
		return web.WrongMethod(w, "GET, HEAD")
	case isTool:
		return h.describe(ctx, w, name)
	case isPending:
		return h.outcome(ctx, w, id)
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
	return writeOutcome(w, res, err)
}

// writeOutcome answers with a result or with 202, and returns any other error.
func writeOutcome(w http.ResponseWriter, res runtime.Result, err error) error {
	if err != nil {
		if p, ok := runtime.PendingOf(err); ok {
			return writeAccepted(w, accepted{ID: p.ID, Detail: err.Error(), Expires: p.Expires})
		}
		return err
	}
	if res.Cached {
		w.Header().Set(cachedHeader, "true")
	}
	web.WriteJSON(w, resultjson.Whole(res))
	return nil
}

// A definition is a runtime.Definition with the members that its own JSON leaves out.
type definition struct {
	runtime.Definition
	Tags     []string          `json:"tags,omitempty"`
	Examples []json.RawMessage `json:"examples,omitempty"`
}

func definitionOf(def runtime.Definition) definition { return definition{def, def.Tags, def.Examples} }

func (h *handler) describe(ctx context.Context, w http.ResponseWriter, name string) error {
	def, err := h.reg.Definition(ctx, name)
	if err != nil {
		return err
	}
	return web.WriteValue(w, definitionOf(def))
}

func (h *handler) list(ctx context.Context, w http.ResponseWriter) error {
	defs, err := h.reg.Definitions(ctx)
	if err != nil {
		return err
	}
	tools := make([]definition, len(defs))
	for i, def := range defs {
		tools[i] = definitionOf(def)
	}
	return web.WriteValue(w, map[string][]definition{"tools": tools})
}

func (h *handler) document(ctx context.Context, w http.ResponseWriter, r *http.Request) error {
	defs, err := h.reg.Definitions(ctx)
	if err != nil {
		return err
	}
	info := h.Info
	if info.ServerURL == "" {
		info.ServerURL = strings.TrimSuffix(web.SentURL(r), documentPath)
	}
	doc, err := OpenAPI(defs, info)
	if err == nil {
		web.WriteJSON(w, doc)
	}
	return err
}
