package provider

import (
	"bytes"
	"encoding/json"
	"errors"

	"github.com/toolgen/toolgen/runtime"
)

// A reply is what a provider's reader finds in a response. It shares no memory with that.
type reply struct {
	text     []byte
	calls    []runtime.Request
	messages []json.RawMessage
	paused   bool // the service wants the conversation back, to go on with a tool of its own
}

var errNoMessage = errors.New("the response has no message from the model")

func found(r *reply) (*reply, error) {
	if r == nil {
		return nil, errNoMessage
	}
	return r, nil
}

// keep adds a message of the model's to the conversation.
func (r *reply) keep(pieces ...[]byte) {
	if message := bytes.Join(pieces, nil); len(message) > 0 {
		r.messages = append(r.messages, message)
	}
}

// cutOff reopens the last call's arguments. A service that runs out of tokens
// closes the object itself, which would pass half a call off as a whole one.
func (r *reply) cutOff() {
	last := &r.calls[len(r.calls)-1]
	if last.Arguments = bytes.TrimSuffix(last.Arguments, []byte("}")); !bytes.HasPrefix(last.Arguments, []byte("{")) {
		last.Arguments = []byte("{")
	}
}
