package playground_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/internal/schema"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/playground"
	"github.com/toolgen/toolgen/runtime/provider"
)

type body = map[string]any

func newRegistry(t *testing.T, tools ...runtime.Tool) *runtime.Registry {
	t.Helper()
	reg := runtime.NewRegistry(runtime.WithApprover(playground.Approver), runtime.WithLogger(slog.New(slog.DiscardHandler)))
	if err := reg.Register(tools...); err != nil {
		t.Fatal(err)
	}
	return reg
}

func echo(name, schema string) runtime.Tool {
	return runtime.NewTool(name, "Echoes.", json.RawMessage(schema), func(_ context.Context, args json.RawMessage) (any, error) { return args, nil })
}

const key = "secret"

var keyed = &playground.Options{Key: key}

// local returns a request as the page makes it on this machine.
func local(method, path string, b body) *http.Request { return keyless(method, "/"+key+path, b) }

func keyless(method, path string, b body) *http.Request {
	text, _ := json.Marshal(b)
	r := httptest.NewRequest(method, "http://localhost:8080"+path, strings.NewReader(string(text)))
	r.RemoteAddr = "127.0.0.1:5000"
	r.Header.Set("Content-Type", "application/json")
	return r
}

func serve(h http.Handler, r *http.Request) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	h.ServeHTTP(w, r)
	return w
}

// withTicket returns the body of a call with a ticket from h.
func withTicket(h http.Handler, call body) body {
	var answer struct{ Ticket string }
	_ = json.Unmarshal(serve(h, local("POST", "/api/ticket", nil)).Body.Bytes(), &answer) // without one, the call is refused
	call["ticket"] = answer.Ticket
	return call
}

func expect(t *testing.T, w *httptest.ResponseRecorder, status int, text string) {
	t.Helper()
	if w.Code != status || !strings.Contains(w.Body.String(), text) {
		t.Errorf("got %d %.400s, want %d with %q", w.Code, w.Body, status, text)
	}
}

func origin(value string) func(*http.Request) {
	return func(r *http.Request) { r.Header.Set("Origin", value) }
}

func TestServesOnlyThisMachine(t *testing.T) {
	h := playground.Handler(newRegistry(t), keyed)
	for name, c := range map[string]struct {
		edit   func(*http.Request)
		status int
	}{
		"own origin":    {origin("http://localhost:8080"), 200},
		"IPv6":          {func(r *http.Request) { r.RemoteAddr, r.Host = "[::1]:5000", "[::1]:8080" }, 200},
		"upper case":    {func(r *http.Request) { r.Host = "LOCALHOST" }, 200},
		"remote peer":   {func(r *http.Request) { r.RemoteAddr = "192.0.2.1:5000" }, 403},
		"unix socket":   {func(r *http.Request) { r.RemoteAddr = "@" }, 403},
		"foreign host":  {func(r *http.Request) { r.Host = "localhost.example.com" }, 403},
		"no host":       {func(r *http.Request) { r.Host = "" }, 403},
		"other site":    {origin("https://example.com"), 403},
		"other port":    {origin("http://localhost:3000"), 403},
		"opaque origin": {origin("null"), 403},
	} {
		for _, r := range []*http.Request{local("GET", "/", nil), local("GET", "/main.js", nil), local("POST", "/api/tools", nil)} {
			c.edit(r)
			if w := serve(h, r); w.Code != c.status {
				t.Errorf("%s: %s got %d, want %d", name, r.URL.Path, w.Code, c.status)
			}
		}
	}
}

// A proxy that adds no header makes every request look like these.
func TestLookingLocalIsNotEnough(t *testing.T) {
	var log strings.Builder
	reg := runtime.NewRegistry(runtime.WithLogger(slog.New(slog.NewTextHandler(&log, nil))))
	h := http.StripPrefix("/play", playground.Handler(reg, nil))
	made := regexp.MustCompile(`key=/(\w{26})/`).FindStringSubmatch(log.String())
	if made == nil {
		t.Fatalf("no key in the log %q", &log)
	}
	for _, path := range []string{"", "/", "/main.js", "/api/tools", "//api/tools", "/secret/api/tools", "/" + made[1][1:] + "/api/tools"} {
		for _, method := range []string{"GET", "POST"} {
			w := serve(h, keyless(method, "/play"+path, nil))
			if expect(t, w, 403, "no_key"); strings.Contains(fmt.Sprint(w.Header(), w.Body), made[1]) {
				t.Errorf("%s gives the key away", path)
			}
		}
	}
	if link := "http://localhost:8080/play/" + made[1] + "/"; strings.Count(log.String(), link) != 1 {
		t.Errorf("%s is not once in the log %q", link, &log)
	}
	expect(t, serve(h, keyless("GET", "/play/"+made[1]+"/", nil)), 200, "main.js")
	expect(t, serve(h, keyless("POST", "/play/"+made[1]+"/api/tools", nil)), 200, "[]")
	expect(t, serve(playground.Handler(reg, nil), keyless("GET", "/"+made[1]+"/", nil)), 403, "no_key")
}

func TestOnlyAFileIsAnAttachment(t *testing.T) {
	h := playground.Handler(newRegistry(t, runtime.NewTool("f", "Returns files.", nil, func(context.Context, json.RawMessage) (any, error) {
		return []any{body{"name": "a", "media_type": "b", "data": "aGk="}, runtime.File{Name: "c", MediaType: "d", Data: []byte("hi")}}, nil
	})), keyed)
	w := serve(h, local("POST", "/api/call", withTicket(h, body{"tool": "f"})))
	if want := `{"file":{"name":"c","media_type":"d"}}` + "\n" + `{"data":"aGk="}` + "\n" + `{"outcome"`; !strings.HasPrefix(w.Body.String(), want) {
		t.Errorf("got %s", w.Body)
	}
}

func TestACallThatIsSentAgainDoesNotRun(t *testing.T) {
	runs := 0
	reg := newRegistry(t, runtime.NewTool("count", "Counts.", nil, func(context.Context, json.RawMessage) (any, error) {
		runs++
		return runs, nil
	}))
	h, next := playground.Handler(reg, keyed), playground.Handler(reg, keyed)
	call := withTicket(h, body{"tool": "count"})
	expect(t, serve(next, local("POST", "/api/call", call)), 409, "used_ticket")
	expect(t, serve(h, local("POST", "/api/call", call)), 200, `"result":"1"`)
	expect(t, serve(h, local("POST", "/api/call", call)), 409, "used_ticket")
	expect(t, serve(h, local("POST", "/api/call", body{"tool": "count"})), 409, "used_ticket")
	if runs != 1 {
		t.Errorf("it ran %d times", runs)
	}
}

func TestOnlyItsOwnHandlerOpensASealedRun(t *testing.T) {
	h, other := playground.Handler(newRegistry(t), keyed), playground.Handler(newRegistry(t), keyed)
	var sealed []byte
	w := serve(h, local("POST", "/api/seal", body{"typed": body{"user": "bob", "vars": "{hunter2"}}))
	if err := json.Unmarshal(w.Body.Bytes(), &sealed); err != nil || strings.Contains(string(sealed), "hunter2") {
		t.Fatalf("sealed as %q (%v)", sealed, err)
	}
	expect(t, serve(h, local("POST", "/api/start", body{"sealed": sealed})), 200, `"typed":{"id":"","user":"bob","vars":"{hunter2"}`)
	expect(t, serve(other, local("POST", "/api/start", body{"sealed": sealed})), 200, `"typed":null`)
}

func TestAuthorize(t *testing.T) {
	h := playground.Handler(newRegistry(t), &playground.Options{Authorize: func(r *http.Request) error {
		if r.Header.Get("Cookie") != "admin" {
			return errors.New("private reason")
		}
		return nil
	}})
	r := keyless("POST", "/api/tools", nil)
	expect(t, serve(h, r), 403, `"detail":"the request is not authorized"`)
	r.RemoteAddr, r.Host = "192.0.2.1:5000", "example.com"
	r.Header.Set("Cookie", "admin")
	expect(t, serve(h, r), 200, "[]")
	r.Header.Set("Sec-Fetch-Site", "cross-site")
	expect(t, serve(h, r), 403, "cross_origin")
}

func TestMountsAnywhere(t *testing.T) {
	inner := playground.Handler(newRegistry(t), keyed)
	for _, prefix := range []string{"/a/b", "/a/b/"} {
		h := http.StripPrefix(prefix, inner)
		w := serve(h, keyless("GET", "/a/b/secret/", nil))
		expect(t, w, 200, `src="main.js"`)
		if policy := w.Header().Get("Content-Security-Policy"); !strings.HasPrefix(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") {
			t.Errorf("policy = %q", policy)
		}
		expect(t, serve(h, keyless("GET", "/a/b/secret/form/field.js", nil)), 200, "export")
		expect(t, serve(h, keyless("GET", "/a/b/secret/form", nil)), 404, "not_found")
		expect(t, serve(h, keyless("GET", "/a/b/secret/api/call", nil)), 405, "POST")
	}
	r := keyless("GET", "/a/b/secret?token=1", nil)
	target, err := url.Parse(serve(http.StripPrefix("/a/b", inner), r).Header().Get("Location"))
	if err != nil || r.URL.ResolveReference(target).RequestURI() != "/a/b/secret/?token=1" {
		t.Errorf("redirected to %v (%v)", target, err)
	}
}

func TestRun(t *testing.T) {
	type plan string
	var seen *runtime.Run
	look := runtime.NewTool("look", "Looks.", nil, func(ctx context.Context, _ json.RawMessage) (any, error) {
		seen = runtime.RunFrom(ctx)
		provided, _ := runtime.Provided[plan](ctx)
		return provided, nil
	})
	h := playground.Handler(newRegistry(t, look), &playground.Options{
		Key: key,
		Run: &runtime.Run{
			User: "ann", Credentials: runtime.Credentials{"key": "hunter2"},
			Vars: map[string]any{"kept": plan("pro"), "edited": plan("pro"), "removed": 1, "unshown": 2i},
		},
		Context: func(ctx context.Context, _ *http.Request) context.Context { return runtime.Provide(ctx, plan("given")) },
	})
	w := serve(h, local("POST", "/api/start", nil))
	expect(t, w, 200, `"run":{"id":"playground","user":"ann","vars":"{\"edited\":\"pro\",\"kept\":\"pro\",\"removed\":1}"}`)

	call := func(vars string) *httptest.ResponseRecorder {
		return serve(h, local("POST", "/api/call", withTicket(h, body{"tool": "look", "run": body{"user": "bob", "id": "r", "vars": vars}})))
	}
	expect(t, call(`{"kept":"pro","edited":"free","list":[4,4.0,99999999999999999999]}`), 200, `"result":"\"given\""`)
	list := seen.Vars["list"].([]any)
	got := fmt.Sprintf("%s %s %s %T %T %v %v %T %T %#v", seen.User, seen.ID, seen.Credentials["key"],
		seen.Var("kept"), seen.Var("edited"), seen.Var("removed"), seen.Var("unshown"), list[0], list[1], list[2])
	if want := `bob r hunter2 playground_test.plan string <nil> (0+2i) int float64 "99999999999999999999"`; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	expect(t, call(`[1]`), 400, "must be a JSON object")
	expect(t, call("{\n\"a\" 1}"), 400, "2:5: expected a colon")
}

func TestExport(t *testing.T) {
	var tools []runtime.Tool
	for i := range 21 {
		tools = append(tools, echo(fmt.Sprint("tool", i), `{"type":"object","additionalProperties":false}`))
	}
	h := playground.Handler(newRegistry(t, tools...), keyed)
	export := func(tool, format string) *httptest.ResponseRecorder {
		return serve(h, local("POST", "/api/export", body{"tool": tool, "format": format}))
	}
	formats := []string{"plain", "mcp", "openapi", "watsonx"}
	for _, p := range provider.All() {
		formats = append(formats, p.Name())
	}
	for _, format := range formats {
		expect(t, export("tool3", format), 200, `\"tool3\"`)
	}
	expect(t, export("tool0", "anthropic"), 200, `\"strict\":true`)
	// A request may have only 20 strict tools, which this one alone would not show.
	w := export("tool20", "anthropic")
	if expect(t, w, 200, "Not strict: "); strings.Contains(w.Body.String(), `\"strict\":true`) {
		t.Errorf("got %s", w.Body)
	}
	expect(t, export("tool0", "nope"), 404, "nope")
	expect(t, export("nope", "plain"), 404, "nope")
}

func TestFieldsAreNotOverwrittenUnseen(t *testing.T) {
	reg := newRegistry(t, echo("form", `{"type":"object"}`))
	h, first := playground.Handler(reg, keyed), string(reg.Fields())
	const second = `{"version":1,"tools":{"form":{"input":{"properties":{"floor":{"type":"integer"}}}}}}`
	set := func(text, previous string) *httptest.ResponseRecorder {
		return serve(h, local("POST", "/api/set-fields", body{"text": text, "previous": previous}))
	}
	expect(t, set(second, first), 200, "floor")
	expect(t, set(first, first), 409, "changed")
	expect(t, set(`{"version":2}`, second), 400, "1:12")
	expect(t, serve(h, local("POST", "/api/tools", nil)), 200, `"dynamicInputs":["floor"]`)
}

func TestThePageIsSentTheWordsForEachKeyword(t *testing.T) {
	h := playground.Handler(newRegistry(t, echo("form", `{"type":"object","properties":{
		"a":{"type":"array","minItems":1,"uniqueItems":false,"items":{"multipleOf":0.50,"not":{"const":2}}},
		"b":{"$ref":"#/$defs/b"},"c":{"minItems":1,"enum":[[1]]}},"$defs":{"b":{"pattern":"^a"}}}`)), keyed)
	expect(t, serve(h, local("POST", "/api/tools", nil)), 200, `"rules":[`+
		`{"keyword":"minItems","operand":"1","words":"at least 1 item"},`+
		`{"keyword":"multipleOf","operand":"0.50","words":"a multiple of 0.50"},`+
		`{"keyword":"not","operand":"{\"const\":2}","words":"not 2"},`+
		`{"keyword":"pattern","operand":"\"^a\"","words":"must match the pattern ^a"}]`)

	facts := serve(h, local("GET", "/form/facts.js", nil)).Body.String()
	for _, keyword := range schema.Keywords {
		if keyword.Constrains() && strings.Contains(facts, `"`+keyword.Name+`"`) {
			t.Errorf("facts.js names the keyword %s", keyword.Name)
		}
	}
}

func TestThePageIsSentWhatStandsBesideStructuredContent(t *testing.T) {
	h := playground.Handler(newRegistry(t, runtime.NewTool("count", "Counts.", nil, func(context.Context, json.RawMessage) (any, error) {
		return runtime.Blocks(`{"structuredContent":{"n":1},"content":[
			{"type":"text","text":"Stale."},{"type":"resource_link","uri":"a:1","name":"n"}]}`), nil
	})), keyed)
	w := serve(h, local("POST", "/api/call", withTicket(h, body{"tool": "count"})))
	expect(t, w, http.StatusOK, `"text":"Stale.","links":[{"uri":"a:1"`)
}
