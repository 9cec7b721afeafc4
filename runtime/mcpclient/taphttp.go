package mcpclient

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/internal/rawjson"
)

var errTooLarge = errors.New("a message is too large")

// tapHTTP returns a copy of transport whose responses pass through t.
func tapHTTP(transport *mcp.StreamableClientTransport, t *tap) *mcp.StreamableClientTransport {
	client := *cmp.Or(transport.HTTPClient, http.DefaultClient)
	client.Transport = &tappedRoundTripper{
		next: cmp.Or(client.Transport, http.DefaultTransport), tap: t,
		limit: cmp.Or(transport.MaxEventSize, mcp.DefaultMaxEventSize),
	}
	tapped := *transport
	tapped.HTTPClient = &client
	return &tapped
}

type tappedRoundTripper struct {
	next  http.RoundTripper
	tap   *tap
	limit int // on a message, unless it is negative. The SDK has none on one that is not an event
}

func (t *tappedRoundTripper) RoundTrip(req *http.Request) (*http.Response, error) {
	resp, err := t.next.RoundTrip(req)
	if err != nil {
		return nil, err
	}
	body := &tappedBody{ReadCloser: resp.Body, tappedRoundTripper: t}
	body.isStream = strings.HasPrefix(strings.ToLower(resp.Header.Get("Content-Type")), "text/event-stream")
	body.isSubscription = body.isStream && req.Header.Get("Mcp-Method") == "subscriptions/listen"
	waiting := replyFrom(req.Context())
	if req.Method == http.MethodPost {
		waiting.update(func(r *reply) { r.received = received{status: resp.StatusCode} })
	}
	if resp.StatusCode == http.StatusOK {
		body.reply = waiting
	}
	resp.Body, resp.ContentLength = body, -1
	return resp, nil
}

// A tappedBody holds each message back until the tap has seen the whole of it.
type tappedBody struct {
	io.ReadCloser
	*tappedRoundTripper
	reply          *reply // nil unless the body may have the answer to a request of ours
	isStream       bool   // of server-sent events
	isSubscription bool

	message []byte // so far
	line    []byte // of a stream, so far
	ready   bytes.Buffer
	err     error // to be returned after what is ready
}

func (b *tappedBody) Read(p []byte) (int, error) {
	for b.ready.Len() == 0 && b.err == nil && len(p) > 0 {
		b.fill(p)
	}
	if b.ready.Len() == 0 {
		return 0, b.err
	}
	return b.ready.Read(p)
}

// fill reads once from the server, into scratch.
func (b *tappedBody) fill(scratch []byte) {
	var n int
	n, b.err = b.ReadCloser.Read(scratch)
	if b.isStream {
		b.readEvents(scratch[:n])
	} else {
		b.message = append(b.message, scratch[:n]...)
	}
	switch {
	case b.limit > 0 && len(b.message)+len(b.line) > b.limit:
		b.reply.update(func(r *reply) { r.tooLarge = true })
		b.err = errTooLarge
	case errors.Is(b.err, io.EOF):
		b.endLine()
		b.endMessage()
	}
	if b.err != nil && b.isSubscription {
		b.tap.unsubscribed()
	}
}

func (b *tappedBody) readEvents(data []byte) {
	for part := range bytes.Lines(data) {
		b.line = append(b.line, part...)
		if part[len(part)-1] == '\n' {
			b.endLine()
		}
	}
}

func (b *tappedBody) endLine() {
	data, isData := bytes.CutPrefix(b.line, []byte("data:"))
	switch {
	case isData && b.message == nil:
		b.message, b.line = data, nil
	case isData:
		b.message = append(b.message, data...)
	case len(bytes.TrimRight(b.line, "\r\n")) == 0:
		b.endMessage()
		b.ready.Write(b.line)
	default:
		b.ready.Write(b.line)
	}
	b.line = b.line[:0]
}

func (b *tappedBody) endMessage() {
	if b.message == nil {
		return
	}
	message := b.show(b.message)
	b.message = nil
	if !b.isStream {
		b.ready.Write(message)
		return
	}
	for line := range bytes.Lines(message) {
		b.ready.WriteString("data:")
		b.ready.Write(bytes.TrimSuffix(line, []byte("\n")))
		b.ready.WriteByte('\n')
	}
}

// show gives a message to the tap, and returns what the SDK is to get. What is no message is for the SDK to refuse.
func (b *tappedBody) show(message []byte) []byte {
	var method string
	var id, params, result, failure []byte
	r := rawjson.NewReader(message)
	r.Object(func(key string) {
		switch key {
		case "id":
			id = r.Raw()
		case "method":
			method = r.Text()
		case "params":
			params = r.Raw()
		case "result":
			result = r.Raw()
		case "error":
			failure = r.Raw()
		}
	})
	var refusal *jsonrpc.Error
	switch {
	case r.Close() != nil:
	case method != "":
		b.tap.notified(method, params)
	case id == nil || failure != nil && json.Unmarshal(failure, &refusal) != nil:
	case b.reply.answer(result, refusal):
		return fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s,"result":%s}`, id, emptyResult)
	}
	return message
}
