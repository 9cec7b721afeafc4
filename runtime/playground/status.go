package playground

import (
	"context"
	"fmt"
	"net/http"

	"github.com/toolgen/toolgen/internal/reload"
	"github.com/toolgen/toolgen/runtime/internal/web"
)

// A status tells the page which program it talks to.
type status struct {
	// Program is another each time that the program starts.
	Program string `json:"program"`
	// Reload is set under `toolgen serve`.
	Reload *reload.State `json:"reload,omitempty"`
}

func (h *handler) currentStatus(ctx context.Context) (status, error) {
	session := reload.SessionFrom(ctx)
	if session == nil {
		return status{Program: h.program}, nil
	}
	state, err := session.State()
	if err != nil {
		return status{}, fmt.Errorf("reading the state of the build: %w", err)
	}
	return status{Program: h.program, Reload: state}, nil
}

func (h *handler) status(ctx context.Context, w http.ResponseWriter, _ *request) error {
	current, err := h.currentStatus(ctx)
	if err != nil {
		return err
	}
	return web.WriteValue(w, current)
}
