package mcpserver

import (
	"net/http"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/toolgen/toolgen/internal/rpc"
)

// An httpResponse is how one message is answered over HTTP.
type httpResponse struct {
	status    int
	sessionID string // of a session that the message has opened
	challenge string // for WWW-Authenticate
	body      []byte // a JSON-RPC response, or nil
	asEvent   bool   // the body goes in a stream of events
}

// overHTTP is responseTo with the refusal's status.
func (r *refusal) overHTTP(m *rpc.Message) httpResponse {
	return httpResponse{status: r.status, body: r.responseTo(m)}
}

// jsonTypeHeader is shared by every answer, so that none allocates it.
var jsonTypeHeader = []string{jsonType}

// An httpOutput writes the response to one POST: a message, or a stream of them.
type httpOutput struct {
	w       timeoutWriter
	unsent  *budget
	isBatch bool

	mu        sync.Mutex
	streaming bool
	closed    bool // w may no longer be used
}

func (o *httpOutput) respond(res httpResponse) {
	o.unsent.add(len(res.body))
	defer o.unsent.release(len(res.body))
	o.mu.Lock()
	defer o.mu.Unlock()
	header := o.w.Header()
	if res.sessionID != "" && !o.streaming {
		header.Set(sessionHeader, res.sessionID)
	}
	if res.challenge != "" && !o.streaming {
		header.Set(challengeHeader, res.challenge)
	}
	if res.status == http.StatusServiceUnavailable && !o.streaming {
		header.Set("Retry-After", "1")
	}
	switch {
	case o.streaming || res.asEvent || o.isBatch && res.body != nil:
		_ = o.writeEvent(res.body) // it fails only if the client has gone
	case res.body == nil:
		o.w.WriteHeader(res.status)
	default:
		header["Content-Type"] = jsonTypeHeader
		header["Content-Length"] = []string{strconv.Itoa(len(res.body))}
		o.w.WriteHeader(res.status)
		_, _ = o.w.Write(res.body)
	}
}

// sendEvent sends a message that is not a response.
func (o *httpOutput) sendEvent(message []byte) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.closed {
		return errRequestEnded
	}
	return o.writeEvent(message)
}

// writeEvent starts the stream if need be, and adds message unless it is nil.
func (o *httpOutput) writeEvent(message []byte) error {
	if !o.streaming {
		o.streaming = true
		header := o.w.Header()
		header.Set("Content-Type", eventsType)
		header.Set("Cache-Control", "no-cache, no-transform")
		header.Set("X-Accel-Buffering", "no")
		o.w.WriteHeader(http.StatusOK)
	}
	if message == nil {
		return nil
	}
	if _, err := o.w.Write(slices.Concat([]byte("event: message\ndata: "), message, []byte("\n\n"))); err != nil {
		return err
	}
	o.w.Flush()
	return nil
}

// close makes sendEvent fail, since a goroutine that has outlived its call may still ask for an approval.
func (o *httpOutput) close() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.closed = true
}

// A timeoutWriter breaks the connection of a client that has stopped reading.
// It sets no deadline before that, so the HTTP server's own stays in force.
type timeoutWriter struct {
	http.ResponseWriter
	timeout time.Duration
}

const (
	// bufferedBytes is the length of a write that net/http holds back until the next flush.
	bufferedBytes = 1 << 10
	// chunkBytes is how much a client must read in the time allowed.
	chunkBytes = 256 << 10
)

func (w timeoutWriter) Write(p []byte) (written int, err error) {
	if len(p) <= bufferedBytes {
		return w.ResponseWriter.Write(p)
	}
	for chunk := range slices.Chunk(p, chunkBytes) {
		var n int
		w.watch(func() { n, err = w.ResponseWriter.Write(chunk) })
		written += n
		if err != nil {
			break
		}
	}
	return written, err
}

func (w timeoutWriter) Flush() {
	w.watch(func() { _ = http.NewResponseController(w.ResponseWriter).Flush() }) // the next write fails too
}

// watch runs write, and interrupts it if it stalls.
func (w timeoutWriter) watch(write func()) {
	interrupted := make(chan struct{})
	timer := time.AfterFunc(w.timeout, func() {
		defer close(interrupted)
		_ = http.NewResponseController(w.ResponseWriter).SetWriteDeadline(time.Now()) // not every writer has deadlines
	})
	write()
	if !timer.Stop() {
		<-interrupted
	}
}
