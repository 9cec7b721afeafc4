package launch

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"math"
	"slices"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/internal/rawjson"
	"github.com/toolgen/toolgen/internal/rpc"
)

// A relay carries one MCP client's lines to one program after another. It tells
// each new program what the client told the first, so that the session outlives a reload.
type relay struct {
	sending sync.Mutex // held while there is no program, and while a line goes to one
	program io.Writer
	ended   chan struct{} // closed when the program's last line has been passed on

	mu             sync.Mutex
	client         io.Writer
	handshake      [][]byte // initialize, and then notifications/initialized
	clientRequests rpc.Table[*clientRequest]
	batches        int // how many the client has sent
	// programRequests has the program's own id for each of its requests, by the alias that the client
	// was given. Every program counts from the start, and a late approval must not reach the next one.
	programRequests rpc.Table[rpc.ID]
}

// A clientRequest is a request of the client's that has had no response.
type clientRequest struct {
	// listen is the line of a subscriptions/listen, which each new program is sent again.
	listen       []byte
	acknowledged bool
	// batch is the number of the batch that it came in, or 0.
	batch int
}

const (
	// maxBatch is more messages than a program takes in one batch.
	maxBatch = 1 << 16

	// replayID replaces the client's own id in an initialize that is sent again.
	replayID = `"toolgen-reload"`

	listChanged = `{"jsonrpc":"2.0","method":"notifications/tools/list_changed"}` + "\n"
	// subscribedListChanged takes the subscription's id.
	subscribedListChanged = `{"jsonrpc":"2.0","method":"notifications/tools/list_changed",` +
		`"params":{"_meta":{"` + mcp.MetaKeySubscriptionID + `":%s}}}` + "\n"
)

func newRelay(client io.Writer) *relay {
	r := &relay{client: client}
	r.sending.Lock()
	return r
}

// eachLine calls use with each line of in. A line is cut a little past limit.
func eachLine(in io.Reader, limit int, use func(line []byte)) {
	reader := bufio.NewReaderSize(in, 64<<10)
	for {
		line, err := rpc.ReadLine(reader, limit)
		if len(line) > 0 {
			if !bytes.HasSuffix(line, []byte("\n")) {
				line = append(line, '\n')
			}
			use(line)
		}
		if err != nil {
			return
		}
	}
}

// rewrite returns line with what edit makes of its message, or of each message of its
// batch. A message for which edit returns nil is left out. A bad one is the receiver's to refuse.
func rewrite(line []byte, edit func(*rpc.Message) []byte) []byte {
	if !rpc.IsBatch(line) {
		m, _ := rpc.Read(line)
		return edit(&m)
	}
	messages, refused := rpc.SplitBatch(line, maxBatch+1)
	if refused != nil || len(messages) == 0 || len(messages) > maxBatch {
		return line
	}
	var kept [][]byte
	for _, text := range messages {
		m, _ := rpc.Read(text)
		if edited := edit(&m); edited != nil {
			kept = append(kept, edited)
		}
	}
	return batchLine(kept)
}

// batchLine returns nil if there are no messages.
func batchLine(messages [][]byte) []byte {
	if len(messages) == 0 {
		return nil
	}
	return fmt.Appendf(nil, "[%s]\n", bytes.Join(messages, []byte(",")))
}

// fromClient passes on a line of the client's, once there is a program to take it.
func (r *relay) fromClient(line []byte) {
	r.sending.Lock()
	defer r.sending.Unlock()
	_, _ = r.program.Write(r.lineForProgram(line)) // if the program has gone, detach answers
}

func (r *relay) lineForProgram(line []byte) []byte {
	r.mu.Lock()
	defer r.mu.Unlock()
	batch := 0
	if rpc.IsBatch(line) {
		r.batches++
		batch = r.batches
	}
	return rewrite(line, func(m *rpc.Message) []byte { return r.forProgram(m, batch) })
}

// forProgram takes note of a client's message, and returns what the program gets of it.
func (r *relay) forProgram(m *rpc.Message, batch int) []byte {
	if m.IsRequest() {
		request := &clientRequest{batch: batch}
		if m.Method == rpc.Listen && batch == 0 {
			request.listen = m.Text
		}
		r.clientRequests.Add(m.ID, request)
	}
	switch {
	case m.Method == rpc.Initialize && len(r.handshake) == 0 && batch == 0:
		r.handshake = append(r.handshake, m.WithID(replayID))
	case m.Method == rpc.Initialized && len(r.handshake) == 1:
		r.handshake = append(r.handshake, fmt.Appendf(nil, "%s\n", bytes.TrimSpace(m.Text))) // one from a batch has no line break
	case m.Method == rpc.Cancelled:
		r.clientRequests.Remove(m.RequestID)
	case m.IsResponse:
		id := r.programRequests.Remove(m.ID)
		if id == "" {
			return nil // the program that asked has ended
		}
		return m.WithID(id)
	}
	return m.Text
}

func (r *relay) fromProgram(line []byte) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if edited := rewrite(line, r.forClient); edited != nil {
		_, _ = r.client.Write(edited) // a client that has gone also ends its input
	}
}

// forClient takes note of a program's message, and returns what the client gets of it.
func (r *relay) forClient(m *rpc.Message) []byte {
	switch {
	case m.ID == replayID:
		return []byte(listChanged)
	case m.IsResponse:
		if request := r.clientRequests.Get(m.ID); request != nil && request.acknowledged {
			return nil // the subscription goes on with the next program
		}
		r.clientRequests.Remove(m.ID)
	case m.IsRequest():
		alias := rpc.NewAlias("toolgen-")
		r.programRequests.Add(alias, m.ID)
		return m.WithID(alias)
	case m.Method == rpc.Cancelled:
		for alias, id := range r.programRequests.All() {
			if id == m.RequestID {
				r.programRequests.Remove(alias)
				return m.WithRequestID(alias)
			}
		}
	case m.Method == "notifications/subscriptions/acknowledged":
		return r.acknowledge(m)
	}
	return m.Text
}

// acknowledge passes on a subscription's first acknowledgement. One from a later program means that the tools have changed.
func (r *relay) acknowledge(m *rpc.Message) []byte {
	id, _ := rawjson.At(m.Meta, mcp.MetaKeySubscriptionID)
	followsTools, _ := rawjson.At(m.Text, "params", "notifications", "toolsListChanged")
	request := r.clientRequests.Get(rpc.ParseID(id))
	switch {
	case request == nil:
	case string(followsTools) != "true":
		request.listen = nil // the program ends it at once, with a response
	case request.acknowledged:
		return fmt.Appendf(nil, subscribedListChanged, id)
	default:
		request.acknowledged = true
	}
	return m.Text
}

// attach gives the client's lines to a new program.
func (r *relay) attach(program io.ReadWriter) {
	defer r.sending.Unlock()
	ended := make(chan struct{})
	r.program, r.ended = program, ended
	r.mu.Lock()
	replay := slices.Clone(r.handshake)
	for _, request := range r.clientRequests.All() {
		replay = append(replay, request.listen) // detach has left only subscriptions
	}
	r.mu.Unlock()
	go func() {
		defer close(ended)
		eachLine(program, math.MaxInt, r.fromProgram)
	}()
	for _, line := range replay {
		_, _ = program.Write(line)
	}
}

// detach holds the client's lines back, stops the program, and answers the requests that it left open.
func (r *relay) detach(stop func()) {
	r.sending.Lock()
	stop()
	<-r.ended
	r.mu.Lock()
	defer r.mu.Unlock()
	failure := &jsonrpc.Error{
		Code:    jsonrpc.CodeInternalError,
		Message: "the tools' program ended before it answered; a call may have taken effect",
	}
	batches := map[int][][]byte{}
	for id, request := range r.clientRequests.All() {
		if request.listen != nil {
			continue
		}
		r.clientRequests.Remove(id)
		response := rpc.ErrorResponse(id, failure)
		if request.batch == 0 {
			fmt.Fprintf(r.client, "%s\n", response)
		} else {
			batches[request.batch] = append(batches[request.batch], response)
		}
	}
	for _, responses := range batches {
		_, _ = r.client.Write(batchLine(responses)) // a client that has gone also ends its input
	}
	r.programRequests = rpc.Table[rpc.ID]{}
}
