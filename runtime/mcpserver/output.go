package mcpserver

import (
	"maps"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"time"
)

// An httpAnswer is how one message is answered over HTTP.
type httpAnswer struct {
	status int
	header http.Header
	body   []byte // a JSON-RPC response, or nil
	event  bool   // the body goes in a stream of events
}

func (r *refusal) answerTo(m *message) httpAnswer {
	a := httpAnswer{status: r.status, body: r.responseTo(m)}
	if r.status == http.StatusServiceUnavailable {
		a.header = http.Header{"Retry-After": {"1"}}
	}
	return a
}

// jsonTypeHeader is shared by every answer, so that none allocates it.
var jsonTypeHeader = []string{jsonType}

// An httpOutput writes the response to one POST: a message, or a stream of them.
type httpOutput struct {
	w      impatientWriter
	unsent *budget
	batch  bool

	mu        sync.Mutex
	streaming bool
	closed    bool // w may no longer be used
}

func (o *httpOutput) refuse(refused *refusal, m *message) { o.respond(refused.answerTo(m)) }

func (o *httpOutput) respond(a httpAnswer) {
	o.unsent.add(len(a.body))
	defer o.unsent.release(len(a.body))
	o.mu.Lock()
	defer o.mu.Unlock()
	header := o.w.Header()
	if !o.streaming {
		maps.Copy(header, a.header)
	}
	switch {
	case o.streaming || a.event || o.batch && a.body != nil:
		_ = o.writeEvent(a.body) // it fails only when nobody is left to tell
	case a.body == nil:
		o.w.WriteHeader(a.status)
	default:
		header["Content-Type"] = jsonTypeHeader
		header["Content-Length"] = []string{strconv.Itoa(len(a.body))}
		o.w.WriteHeader(a.status)
		_, _ = o.w.Write(a.body)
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

// close is for a question from a goroutine that has outlived its call.
func (o *httpOutput) close() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.closed = true
}

// An impatientWriter breaks the connection of a client that has stopped reading.
// It sets no deadline before that, so the HTTP server's own stays in force.
type impatientWriter struct {
	http.ResponseWriter
	stall time.Duration
}

const (
	// bufferedBytes is the length of a write that net/http holds back until the next flush.
	bufferedBytes = 1 << 10
	// chunkBytes is how much a client must read in the time allowed.
	chunkBytes = 256 << 10
)

func (w impatientWriter) Write(p []byte) (written int, err error) {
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

func (w impatientWriter) Flush() {
	w.watch(func() { _ = http.NewResponseController(w.ResponseWriter).Flush() }) // the next write fails too
}

// watch runs write, and interrupts it if it stalls.
func (w impatientWriter) watch(write func()) {
	interrupted := make(chan struct{})
	timer := time.AfterFunc(w.stall, func() {
		defer close(interrupted)
		_ = http.NewResponseController(w.ResponseWriter).SetWriteDeadline(time.Now()) // not every writer has deadlines
	})
	write()
	if !timer.Stop() {
		<-interrupted
	}
}
