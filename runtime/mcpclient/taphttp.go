package mcpclient

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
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
	resp.Body = body
	return resp, nil
}

// A tappedBody gives each message to the tap before it gives the end of that message to the SDK.
type tappedBody struct {
	io.ReadCloser
	*tappedRoundTripper
	reply          *reply // nil unless the body may have the answer to a request of ours
	isStream       bool   // of server-sent events
	isSubscription bool

	message []byte // so far
	line    []byte // of a stream, so far
}

func (b *tappedBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	if b.isStream {
		b.readEvents(p[:n])
	} else {
		b.message = append(b.message, p[:n]...)
	}
	if b.limit > 0 && len(b.message)+len(b.line) > b.limit {
		b.reply.update(func(r *reply) { r.tooLarge = true })
		return 0, errTooLarge
	}
	if errors.Is(err, io.EOF) {
		b.endLine()
		b.endMessage()
	}
	if err != nil && b.isSubscription {
		b.tap.unsubscribed()
	}
	return n, err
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
	case len(bytes.TrimSpace(b.line)) == 0:
		b.endMessage()
	}
	b.line = b.line[:0]
}

// endMessage ignores what is not a message, which is for the SDK to refuse.
func (b *tappedBody) endMessage() {
	message := b.message
	b.message = nil
	if len(message) == 0 {
		return
	}
	var method string
	var params, result, failure []byte
	r := rawjson.NewReader(message)
	r.Object(func(key string) {
		switch key {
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
	case failure == nil || json.Unmarshal(failure, &refusal) == nil:
		b.reply.answer(result, refusal)
	}
}
