package playground

import (
	"context"
	"encoding/json"
	"net/http"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/web"
)

// A request is what the page posts. Each action reads the fields that it needs.
type request struct {
	Run    pageRun `json:"run"`
	Tool   string  `json:"tool"`
	Format string  `json:"format"`
	// Text is a call's arguments or the fields file, as typed: it may not be JSON.
	Text     string `json:"text"`
	Previous string `json:"previous"` // the fields file that Text was made from
	Question string `json:"question"`
	Approved bool   `json:"approved"`
	Ticket   string `json:"ticket"`
	// Typed is a Run to seal, which may not be valid, and Sealed is one that was.
	Typed  pageRun `json:"typed"`
	Sealed []byte  `json:"sealed"`
}

type action func(h *handler, ctx context.Context, w http.ResponseWriter, req *request) error

var actions = map[string]action{
	"api/start":      (*handler).start,
	"api/status":     (*handler).status,
	"api/seal":       (*handler).seal,
	"api/ticket":     (*handler).ticket,
	"api/tools":      (*handler).tools,
	"api/export":     (*handler).export,
	"api/call":       (*handler).call,
	"api/answer":     (*handler).answer,
	"api/fields":     (*handler).fields,
	"api/set-fields": (*handler).setFields,
}

// perform reads the posted request, and runs act as the Run that it names.
func (h *handler) perform(w http.ResponseWriter, r *http.Request, act action) error {
	// Quoting can double the arguments, and the fields file comes in two versions.
	body, err := web.ReadJSON(w, r, 2*int64(h.reg.Limits().ArgumentBytes)+16<<20)
	if err != nil {
		return err
	}
	var req request
	if err := json.Unmarshal(body, &req); err != nil {
		return web.Refuse(http.StatusBadRequest, "bad_request", "the request cannot be read: %v", err)
	}
	run, err := req.Run.applyTo(h.Run)
	if err != nil {
		return err
	}
	ctx := runtime.WithRun(r.Context(), run)
	if h.Context != nil {
		ctx = h.Context(ctx, r)
	}
	return act(h, ctx, w, &req)
}

func (h *handler) start(ctx context.Context, w http.ResponseWriter, req *request) error {
	answer := struct {
		Title         string   `json:"title"`
		Run           pageRun  `json:"run"`
		Typed         *pageRun `json:"typed"` // the Run that the page had before it was loaded again
		Formats       []string `json:"formats"`
		ArgumentBytes int      `json:"argumentBytes"`
	}{Title: h.Title, Run: showRun(h.Run), Formats: formatNames(), ArgumentBytes: h.reg.Limits().ArgumentBytes}
	if typed, ok := h.unseal(ctx, req.Sealed); ok {
		answer.Typed = &typed
	}
	return web.WriteValue(w, answer)
}

func (h *handler) fields(_ context.Context, w http.ResponseWriter, _ *request) error {
	return web.WriteValue(w, struct {
		Text    string `json:"text"`
		Program string `json:"program"`
	}{string(h.reg.Fields()), h.program})
}

func (h *handler) setFields(ctx context.Context, w http.ResponseWriter, req *request) error {
	h.fieldsMu.Lock()
	defer h.fieldsMu.Unlock()
	// Text is in force already if the browser has sent the request twice.
	inForce := string(h.reg.Fields())
	if req.Previous != inForce && req.Text != inForce {
		const message = "The fields have changed since this page loaded them. Copy your edit, then reload them."
		return web.Refuse(http.StatusConflict, "conflict", message)
	}
	if err := h.reg.SetFields([]byte(req.Text)); err != nil {
		return web.Refuse(http.StatusBadRequest, "invalid_fields", "%v", err)
	}
	return h.fields(ctx, w, req)
}
