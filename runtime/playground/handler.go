// Package playground serves a web page for trying a registry's tools: a form for
// each, the definition that each provider gets, and a Run to edit.
package playground

import (
	"cmp"
	"context"
	"crypto/rand"
	"embed"
	"io/fs"
	"net/http"
	"path"
	"strings"
	"sync"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/web"
)

// Options configure a [Handler]. The zero value serves those on this machine who have the logged key.
type Options struct {
	// Authorize decides on every request, in place of the key and the rule that it must
	// come from this machine. An error answers 403, and its text goes to the log
	// alone. Whoever it lets in can act as any user and rewrite the dynamic fields.
	Authorize func(*http.Request) error

	// Key is the secret that opens the page where there is no Authorize: the page is at
	// /KEY/ below the handler, so a key has no slash. Unless it is set, a random one is logged.
	Key string

	// Context adds to the context of each listing and call, which has its Run
	// already. It is the place for [runtime.Provide].
	Context func(ctx context.Context, r *http.Request) context.Context

	// Run is what the page's Run starts as. Its Credentials go with every call,
	// and are never sent to the page.
	Run *runtime.Run

	// Title names the application at the top of the page.
	Title string
}

//go:embed page
var page embed.FS

// policy is the content security policy: the page runs only its own files, cannot be framed, and cannot turn text into markup.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

// Handler serves the playground for reg at its root. o may be nil. To serve it
// under a prefix, wrap it in [http.StripPrefix].
//
// Unless [Options.Authorize] is set, it answers only a peer on this machine that
// calls it by a loopback name, and has [Options.Key] in the path.
func Handler(reg *runtime.Registry, o *Options) http.Handler {
	h := &handler{reg: reg, program: rand.Text(), secret: rand.Text()}
	if o != nil {
		h.Options = *o
	}
	h.Run = cmp.Or(h.Run, &runtime.Run{})
	if h.Authorize == nil && h.Key == "" {
		h.Key = rand.Text()
		h.keyIsRandom = true
		reg.Logger().Info("to open the playground, add its key to the address that it is served at", "key", "/"+h.Key+"/")
	}
	h.guard = h.newGuard()
	return h
}

type handler struct {
	reg *runtime.Registry
	Options
	guard       web.Guard
	keyIsRandom bool
	logLinkOnce sync.Once
	program     string // see status.Program
	secret      string // encrypts the Run that a page keeps

	tickets   sync.Map // its keys are the tickets that have not been used
	shutdowns web.Shutdowns
	// approvals has a chan bool for each approval that waits, by an ID that only the page that was asked knows.
	approvals sync.Map
	fieldsMu  sync.Mutex // held while the dynamic fields are compared and replaced
}

func (h *handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	web.Private(w.Header())
	w.Header().Set("Content-Security-Policy", policy)
	w.Header().Set("Cross-Origin-Resource-Policy", "same-origin")
	w.Header().Set("Referrer-Policy", "same-origin")
	if err := h.serve(w, r); err != nil {
		web.ProblemOf(err).Write(w)
	}
}

func (h *handler) serve(w http.ResponseWriter, r *http.Request) error {
	name, err := h.checkAccess(r)
	if err != nil {
		return err
	}
	if act, ok := actions[name]; ok {
		if r.Method != http.MethodPost {
			return web.WrongMethod(w, "POST")
		}
		return h.perform(w, r, act)
	}
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		return web.WrongMethod(w, "GET, HEAD")
	}
	// The page's URLs are relative, so its own must end in a slash.
	sent := web.SentPath(r)
	if name == "" && sent != "" && !strings.HasSuffix(sent, "/") {
		target := "./" + path.Base(sent) + "/"
		if r.URL.RawQuery != "" {
			target += "?" + r.URL.RawQuery
		}
		w.Header().Set("Location", target)
		w.WriteHeader(http.StatusTemporaryRedirect)
		return nil
	}
	return serveFile(w, cmp.Or(name, "index.html"))
}

// mediaTypes is used in place of package mime, whose answers depend on the system: a browser refuses a script of the wrong type.
var mediaTypes = map[string]string{
	".html": "text/html; charset=utf-8",
	".css":  "text/css; charset=utf-8",
	".js":   "text/javascript; charset=utf-8",
	".svg":  "image/svg+xml",
}

func serveFile(w http.ResponseWriter, name string) error {
	data, err := fs.ReadFile(page, "page/"+name)
	if err != nil {
		const message = "nothing is at this path; under a prefix, wrap the playground in http.StripPrefix"
		return web.Refuse(http.StatusNotFound, "not_found", message)
	}
	w.Header().Set("Content-Type", mediaTypes[path.Ext(name)])
	_, _ = w.Write(data) // it fails only if the client has gone
	return nil
}
