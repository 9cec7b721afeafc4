package serve

import (
	"cmp"
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"net/http"
	"strings"

	"github.com/toolgen/toolgen/internal/origin"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/web"
	"github.com/toolgen/toolgen/runtime/mcpserver"
	"github.com/toolgen/toolgen/runtime/playground"
	"github.com/toolgen/toolgen/runtime/rest"
)

// Handler serves MCP at /mcp, REST at /tools and /openapi.json, and the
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
		// The checks below stand in for the handler's own, which knows no AllowedHosts.
		Authenticate: func(r *http.Request) (*runtime.Run, error) {
			return cmp.Or(runtime.RunFrom(r.Context()), web.NoRun), nil
		},
	})
	for _, path := range []string{"/tools", "/tools/", "/openapi.json"} {
		mux.Handle(path, calls)
	}
	page := &playground.Options{Title: options.Name, Run: options.Run, Key: options.Key}
	if options.Token != "" {
		page.Authorize = func(*http.Request) error { return nil } // the token has been checked
	}
	mux.Handle("/", playground.Handler(reg, page))

	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := origin.CheckStrict(r, options.AllowedHosts); err != nil {
			web.Refuse(http.StatusForbidden, "forbidden", "%v", err).Write(w)
			return
		}
		if options.Token != "" && !hasToken(r, options.Token) {
			w.Header().Set("WWW-Authenticate", challenge(r))
			web.Refuse(http.StatusUnauthorized, "unauthorized", "send the server's token: as a bearer token, or as the password with any user name").Write(w)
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

func hasToken(r *http.Request, token string) bool {
	_, sent, _ := r.BasicAuth()
	if scheme, bearer, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		sent = strings.TrimSpace(bearer)
	}
	got, want := sha256.Sum256([]byte(sent)), sha256.Sum256([]byte(token))
	return subtle.ConstantTimeCompare(got[:], want[:]) == 1
}

// challenge has a browser ask for the token, which it then sends with each
// request to this origin alone. A cookie would also go to the host's other ports.
func challenge(r *http.Request) string {
	if r.URL.Path == "/" || strings.Contains(r.Header.Get("Accept"), "text/html") {
		return `Basic realm="toolgen: the password is the token", charset="UTF-8"`
	}
	return "Bearer"
}
