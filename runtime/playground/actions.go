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
}

type action func(h *handler, ctx context.Context, w http.ResponseWriter, req *request) error

var actions = map[string]action{
	"api/start":      (*handler).start,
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

func (h *handler) start(_ context.Context, w http.ResponseWriter, _ *request) error {
	return web.WriteValue(w, struct {
		Title   string   `json:"title"`
		Run     pageRun  `json:"run"`
		Formats []string `json:"formats"`
	}{h.Title, showRun(h.Run), formatNames()})
}

func (h *handler) fields(_ context.Context, w http.ResponseWriter, _ *request) error {
	return web.WriteValue(w, string(h.reg.Fields()))
}

func (h *handler) setFields(ctx context.Context, w http.ResponseWriter, req *request) error {
	h.fieldsMu.Lock()
	defer h.fieldsMu.Unlock()
	if req.Previous != string(h.reg.Fields()) {
		const message = "The fields have changed since this page loaded them. Copy your edit, then reload them."
		return web.Refuse(http.StatusConflict, "conflict", message)
	}
	if err := h.reg.SetFields([]byte(req.Text)); err != nil {
		return web.Refuse(http.StatusBadRequest, "invalid_fields", "%v", err)
	}
	return h.fields(ctx, w, req)
}
