package mcpserver

import (
	"bytes"
	"io"
	"slices"
	"sync"
	"sync/atomic"
)

// A lineWriter writes messages to a stream, one a line.
type lineWriter struct {
	out    io.Writer
	unsent *budget
	fail   func(error)
	// turn is held for each write. It is a channel so that those who wait for it can give up.
	turn   chan struct{}
	closed chan struct{}

	responses atomic.Int64 // how many lines with responses have been written
	batched   atomic.Int64 // the bytes of the responses that wait for the rest of their batch
}

func newLineWriter(out io.Writer, unsent *budget, fail func(error)) *lineWriter {
	return &lineWriter{out: out, unsent: unsent, fail: fail, turn: make(chan struct{}, 1), closed: make(chan struct{})}
}

// send writes a message, and waits until the client has taken it.
func (w *lineWriter) send(message []byte) {
	w.unsent.add(len(message))
	defer w.unsent.release(len(message))
	select {
	case w.turn <- struct{}{}:
		defer func() { <-w.turn }()
	case <-w.closed:
	}
	select {
	case <-w.closed:
		return
	default:
	}
	if _, err := w.out.Write(append(message, '\n')); err != nil {
		w.fail(err)
	}
}

// respond sends a response, unless it is nil.
func (w *lineWriter) respond(response []byte) {
	if response != nil {
		w.send(response)
		w.responses.Add(1)
	}
}

// close drops whatever has not begun to be written.
func (w *lineWriter) close() { close(w.closed) }

// A lineBatch gathers the responses to a batch into one array.
type lineBatch struct {
	w *lineWriter

	mu        sync.Mutex
	left      int // the messages that are still being served
	responses [][]byte
	bytes     int
}

func (w *lineWriter) newBatch(messages int) *lineBatch { return &lineBatch{w: w, left: messages} }

// add takes the response to one message, or nil. If too much is being held back,
// the responses so far go out at once, as an array of their own.
func (b *lineBatch) add(response []byte) {
	b.mu.Lock()
	b.left--
	if response != nil {
		b.responses = append(b.responses, response)
		b.bytes += cap(response)
	}
	held := b.w.batched.Add(int64(cap(response)))
	var ready [][]byte
	if b.left == 0 || held > maxUnsentBytes {
		ready = b.responses
		b.w.batched.Add(-int64(b.bytes))
		b.responses, b.bytes = nil, 0
	}
	b.mu.Unlock()

	if len(ready) > 0 {
		b.w.respond(slices.Concat([]byte("["), bytes.Join(ready, []byte(",")), []byte("]")))
	}
}
