package serve

import (
	"cmp"
	"context"
	"net/http"
	"strings"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/web"
	"github.com/toolgen/toolgen/runtime/mcpserver"
	"github.com/toolgen/toolgen/runtime/playground"
	"github.com/toolgen/toolgen/runtime/rest"
)

// Handler serves MCP at /mcp, REST at /tools, /pending and /openapi.json, and the
// playground at /KEY/, or with a token at /. It refuses a foreign Host or Origin,
// and a request without the token if there is one.
//
// Whoever gets in can act as any user in the playground. To serve users who must
// be kept apart, mount [mcpserver.Handler] and [rest.Handler] with an Authenticate function.
func Handler(reg *runtime.Registry, o *Options) http.Handler {
	options := *cmp.Or(o, &Options{})
	mux := http.NewServeMux()
	mux.Handle("/mcp", mcpserver.Handler(reg, &mcpserver.Options{Name: options.Name, AllowedHosts: options.AllowedHosts}))
	calls := rest.Handler(reg, &rest.Options{
		Info: rest.Info{Title: options.Name, Bearer: options.Token != ""},
		// This turns off the REST handler's check of the Host, which knows no AllowedHosts. The guard below checks it.
		Authenticate: func(*http.Request) (*runtime.Run, error) { return web.KeepRun, nil },
	})
	for _, path := range []string{"/tools", "/tools/", "/pending/", "/openapi.json"} {
		mux.Handle(path, calls)
	}
	page := &playground.Options{Title: options.Name, Run: options.Run, Key: options.Key}
	if options.Token != "" {
		page.Authorize = func(*http.Request) error { return nil } // the token has been checked
	}
	mux.Handle("/", playground.Handler(reg, page))

	guard := web.Guard{
		CheckHost:   web.Everywhere,
		CheckOrigin: true,
		Token:       options.Token,
		Hosts:       options.AllowedHosts,
		Advice:      "add it to the allowed hosts",
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, refusal := guard.Check(r); refusal != nil {
			if refusal.Status == http.StatusUnauthorized && fromBrowser(mux, r) {
				w.Header().Set("WWW-Authenticate", browserChallenge)
			}
			refusal.Write(w)
			return
		}
		if options.Run != nil {
			r = r.WithContext(runtime.WithRun(r.Context(), options.Run))
		}
		mux.ServeHTTP(w, r)
	})
}

// Approver is a [runtime.Approver] that asks whoever made the call: the user of
// the playground or of an MCP client. It denies a call over REST.
func Approver(ctx context.Context, a runtime.Approval) (approved bool, err error) {
	return playground.ApproverOr(mcpserver.Elicit)(ctx, a)
}

// browserChallenge has a browser ask for the token, which it then sends with each
// request to this origin alone. A cookie would also go to the host's other ports.
const browserChallenge = `Basic realm="toolgen: the password is the token", charset="UTF-8"`

// fromBrowser reports whether r asks for a web page, or for any part of the playground.
// Given the token in the address, a browser sends it for a style sheet only when challenged.
func fromBrowser(mux *http.ServeMux, r *http.Request) bool {
	_, pattern := mux.Handler(r)
	return pattern == "/" || strings.Contains(r.Header.Get("Accept"), "text/html")
}
