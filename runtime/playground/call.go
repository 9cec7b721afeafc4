package playground

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/toolgen/toolgen/internal/resultjson"
	"github.com/toolgen/toolgen/internal/tokens"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/web"
)

type outcome struct {
	Result       string         `json:"result,omitempty"` // JSON, as text to keep its digits, and without the data of files
	Tokens       int            `json:"tokens"`           // an estimate for Result and Text
	Text         string         `json:"text,omitempty"`   // what stands beside MCP's structured content
	Links        []runtime.Link `json:"links,omitempty"`
	Cached       bool           `json:"cached"`
	Error        *web.Problem   `json:"error,omitempty"`
	Milliseconds float64        `json:"milliseconds"` // without any wait for the user
}

type attachment struct {
	Name      string `json:"name"`
	MediaType string `json:"media_type"`
}

// pieceBytes is how much of a file one event carries, which the page decodes with no pause that a user would notice.
const pieceBytes = 256 << 10

func (h *handler) call(ctx context.Context, w http.ResponseWriter, req *request) error {
	if err := h.useTicket(req.Ticket); err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/x-ndjson")
	w.Header().Set("X-Accel-Buffering", "no")
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	caller := ctx
	s := &stream{approvals: &h.approvals, disconnected: ctx.Done(), stopping: h.shutdowns.Of(ctx).Done(), w: w}
	s.redact = func(text string) string { return runtime.Redact(caller, text) }
	ctx = context.WithValue(ctx, streamKey{}, s)
	ctx = runtime.WithProgress(ctx, s.report)

	began := time.Now()
	res, err := h.reg.Call(ctx, req.Tool, []byte(req.Text))
	took := time.Since(began)

	rest, files := res.SplitFiles(func(runtime.File) bool { return true })
	sendFiles(s, files)
	text, links := resultjson.Beside(res)
	o := &outcome{
		Result: string(rest), Text: text, Tokens: tokens.Estimate(rest) + tokens.Estimate(text),
		Links: append(res.Links(), links...), Cached: res.Cached,
	}
	if err != nil {
		o.Error = web.ProblemOf(err)
	}
	if invalid, ok := errors.AsType[*runtime.ArgumentError](err); ok && invalid.Tool != req.Tool {
		o.Error.Problems = nil // the call was passed on, so their paths are not those of this form
	}
	s.end(o, took)
	return nil
}

// sendFiles ignores errors, which mean that the page has gone.
func sendFiles(s *stream, files []runtime.File) {
	for _, file := range files {
		_ = s.send(event{File: &attachment{file.Name, file.MediaType}})
		for piece := range slices.Chunk(file.Data, pieceBytes) {
			_ = s.send(event{Data: piece})
		}
	}
}
