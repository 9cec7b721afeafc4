package launch

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/rawjson"
)

// A relay carries one MCP client's lines to one program after another. It tells
// each new program what the client told the first, so that the session outlives a reload.
type relay struct {
	sending sync.Mutex // held while there is no program, and while a line goes to one
	program io.Writer
	ended   chan struct{} // closed when the program's last line has been passed on

	mu        sync.Mutex
	client    io.Writer
	programs  int // how many have ended
	handshake [][]byte
	listens   map[string][]byte // the subscriptions/listen requests that stand, by id
	open      map[string]bool   // the ids of requests that the client awaits an answer to
	announced map[string]bool   // the ids of listens that the client has had acknowledged
}

// message is what a relay reads of a line.
type message struct {
	ID     json.RawMessage `json:"id"`
	Method string          `json:"method"`
	Params struct {
		RequestID     json.RawMessage            `json:"requestId"`
		Meta          map[string]json.RawMessage `json:"_meta"`
		Notifications struct {
			ToolsListChanged bool `json:"toolsListChanged"`
		} `json:"notifications"`
	} `json:"params"`
}

const (
	subscriptionKey = "io.modelcontextprotocol/subscriptionId"
	// replayID stands for the client's own id in an initialize that is repeated.
	replayID       = `"toolgen-reload"`
	questionPrefix = "toolgen-question-"
)

func newRelay(client io.Writer) *relay {
	r := &relay{client: client, listens: map[string][]byte{}, open: map[string]bool{}, announced: map[string]bool{}}
	r.sending.Lock()
	return r
}

// eachLine calls use with each line of in, and keeps little more of one than limit.
func eachLine(in io.Reader, limit int, use func(line []byte, m message)) {
	reader := bufio.NewReaderSize(in, 64<<10)
	for {
		line, err := rawjson.ReadLine(reader, limit)
		if len(line) > 0 {
			if line[len(line)-1] != '\n' {
				line = append(line, '\n')
			}
			var m message
			_ = json.Unmarshal(line, &m) // a bad line is the program's to refuse
			use(line, m)
		}
		if err != nil {
			return
		}
	}
}

// fromClient passes on a line of the client's, once there is a program to take it.
func (r *relay) fromClient(line []byte, m message) {
	r.sending.Lock()
	defer r.sending.Unlock()
	r.mu.Lock()
	id := string(m.ID)
	switch {
	case m.Method == "initialize" && r.handshake == nil:
		r.handshake = append(r.handshake, replace(line, "", "id", replayID))
	case m.Method == "" && strings.HasPrefix(id, `"`+questionPrefix):
		line = r.answer(line, m.ID)
	case m.Method == "notifications/initialized" && len(r.handshake) == 1:
		r.handshake = append(r.handshake, line)
	case m.Method == "subscriptions/listen":
		r.listens[id] = line
	case m.Method == "notifications/cancelled":
		cancelled := string(m.Params.RequestID)
		delete(r.listens, cancelled)
		delete(r.announced, cancelled)
		delete(r.open, cancelled)
	}
	if m.Method != "" && m.ID != nil && r.listens[id] == nil {
		r.open[id] = true
	}
	r.mu.Unlock()
	_, _ = r.program.Write(line) // if the program has gone, detach answers
}

func (r *relay) fromProgram(line []byte, m message) {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch id := string(m.ID); {
	case id == replayID:
		line = []byte(`{"jsonrpc":"2.0","method":"notifications/tools/list_changed"}` + "\n")
	case m.Method == "notifications/subscriptions/acknowledged":
		id = string(m.Params.Meta[subscriptionKey])
		switch {
		case !m.Params.Notifications.ToolsListChanged:
			delete(r.listens, id) // the program ends it at once, with a response
		case r.announced[id]:
			line = fmt.Appendf(nil, `{"jsonrpc":"2.0","method":"notifications/tools/list_changed","params":{"_meta":{%q:%s}}}`+"\n", subscriptionKey, id)
		default:
			r.announced[id] = true
		}
	case m.Method != "" && m.ID != nil:
		line = replace(line, "", "id", r.questionID(m.ID))
	case m.Method == "notifications/cancelled":
		line = replace(line, "/params", "requestId", r.questionID(m.Params.RequestID))
	case m.Method == "" && r.announced[id]:
		return // the subscription goes on with the next program
	case m.Method == "":
		delete(r.open, id)
		delete(r.listens, id)
	}
	_, _ = r.client.Write(line) // a client that has gone also ends its input
}

// attach gives the client's lines to a new program.
func (r *relay) attach(program io.ReadWriter) {
	defer r.sending.Unlock()
	ended := make(chan struct{})
	r.program, r.ended = program, ended
	go func() {
		defer close(ended)
		eachLine(program, math.MaxInt, r.fromProgram)
	}()
	r.mu.Lock()
	replay := slices.AppendSeq(slices.Clone(r.handshake), maps.Values(r.listens))
	r.mu.Unlock()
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
	const message = "the tools' program ended before it answered; a call may have taken effect"
	for id := range r.open {
		fmt.Fprintf(r.client, `{"jsonrpc":"2.0","id":%s,"error":{"code":-32603,"message":%q}}`+"\n", id, message)
	}
	clear(r.open)
	r.programs++
}

// questionID returns the id by which the client knows a request of the program's.
// Each program counts from the start, and a late approval must not go to the next.
func (r *relay) questionID(id json.RawMessage) string {
	return jsontext.Quote(fmt.Sprintf("%s%d-%s", questionPrefix, r.programs, id))
}

// answer returns a response with the program's own id, or nil if that program has ended.
func (r *relay) answer(line []byte, questionID json.RawMessage) []byte {
	var text string
	_ = json.Unmarshal(questionID, &text) // it is a string
	id, current := strings.CutPrefix(text, fmt.Sprintf("%s%d-", questionPrefix, r.programs))
	if !current {
		return nil
	}
	return replace(line, "", "id", id)
}

// replace sets a member of the object at pointer, unless line or value is not JSON.
func replace(line []byte, pointer, key, value string) []byte {
	root, lineErr := jsontree.Parse(string(line))
	member, valueErr := jsontree.Parse(value)
	if lineErr != nil || valueErr != nil || !root.At(pointer).Is(jsontree.Object) {
		return line
	}
	root.At(pointer).Set(key, member)
	return append(root.Append(nil), '\n')
}
