package playground

import (
	"context"
	"crypto/rand"
	"net/http"
	"time"

	"github.com/toolgen/toolgen/runtime/internal/web"
)

// ticketLife leaves time to upload large arguments over a slow link.
const ticketLife = 10 * time.Minute

// ticket gives the page a ticket, which is good for one call of this handler.
//
// A browser sends a POST again if its connection closes before any answer, and after a
// crash or a reload the copy reaches another process. Only the first can have a good ticket.
func (h *handler) ticket(ctx context.Context, w http.ResponseWriter, _ *request) error {
	current, err := h.currentStatus(ctx)
	if err != nil {
		return err
	}
	ticket := rand.Text()
	h.tickets.Store(ticket, true)
	time.AfterFunc(ticketLife, func() { h.tickets.Delete(ticket) })
	return web.WriteValue(w, struct {
		Ticket string `json:"ticket"`
		Status status `json:"status"`
	}{ticket, current})
}

// useTicket refuses a ticket that has been used, or that this handler did not give out.
func (h *handler) useTicket(ticket string) error {
	if _, ok := h.tickets.LoadAndDelete(ticket); !ok {
		return web.Refuse(http.StatusConflict, "used_ticket", "the call's ticket has been used, or is from a program that has ended")
	}
	return nil
}
