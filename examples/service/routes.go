package main

import (
	"context"
	"encoding/json"
	"net/http"
)

const maxBodyBytes = 1 << 20

func (s *service) routes() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("POST /chats/{chat}/messages", authenticated(s.postMessage))
	mux.Handle("POST /chats/{chat}/approvals/{id}", authenticated(s.postDecision))
	return http.MaxBytesHandler(mux, maxBodyBytes)
}

func (s *service) postMessage(w http.ResponseWriter, r *http.Request, _ account) {
	var message struct {
		Text string `json:"text"`
	}
	respond(w, r, &message, func(emit func(event)) error {
		return s.say(r.Context(), message.Text, emit)
	})
}

func (s *service) postDecision(w http.ResponseWriter, r *http.Request, who account) {
	// Who may answer is the application's to check.
	if !who.manager {
		http.Error(w, "only a manager may answer", http.StatusForbidden)
		return
	}
	// An approval is used up even if its call is canceled, so the call goes on when the manager hangs up.
	ctx := context.WithoutCancel(r.Context())
	var d decision
	respond(w, r, &d, func(emit func(event)) error {
		return s.decide(ctx, r.PathValue("id"), d, emit)
	})
}

// respond decodes the request into body, and sends each event of work as a line of JSON.
func respond(w http.ResponseWriter, r *http.Request, body any, work func(emit func(event)) error) {
	if err := json.NewDecoder(r.Body).Decode(body); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	w.Header().Set("Content-Type", "application/x-ndjson")
	emit := func(e event) {
		// Writing fails only if the client has left, which the request's context also says.
		_ = json.NewEncoder(w).Encode(e)
		_ = http.NewResponseController(w).Flush()
	}
	if err := work(emit); err != nil {
		emit(event{Error: err.Error()})
	}
}
