package provider

import (
	"bytes"
	"errors"
	"sync"

	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/rawjson"
	"github.com/toolgen/toolgen/runtime"
)

// A reply is what a provider's reader finds in a response.
type reply struct {
	text  []byte
	calls []call

	stop           Stop // empty while no reason is known
	reason, detail string

	// message is the model's message, or nil if there is none to send back. It holds
	// items in a list under listKey. With no listKey, each item is a message of its own.
	// All are views of the response.
	message []byte
	listKey string
	items   [][]byte
	edited  bool // items are no longer the list that message has

	// Most replies fit these, and then need no other allocation.
	callRoom [3]call
	itemRoom [4][]byte
}

// A call is a request, and where the model's message has it.
type call struct {
	runtime.Request
	item   int
	layout *layout
	// foreign is set if it is not for the registry, whatever its name.
	foreign bool
}

var errNoMessage = errors.New("the response has no message from the model")

// readLabel is in.Text for a string that is only compared. It may return a view of the response.
func readLabel(in *rawjson.Reader) string {
	if in.Peek() != '"' {
		return in.Text()
	}
	raw := in.Raw()
	if len(raw) >= 2 && bytes.IndexByte(raw, '\\') < 0 {
		return jsontext.View(raw[1 : len(raw)-1])
	}
	text, _ := rawjson.Unquote(raw)
	return text
}

var replies = sync.Pool{New: func() any { return new(reply) }}

func newReply(listKey string) *reply {
	r := replies.Get().(*reply)
	r.listKey, r.calls, r.items = listKey, r.callRoom[:0], r.itemRoom[:0]
	return r
}

// release lets r be used again. It keeps nothing of the response.
func (r *reply) release() {
	*r = reply{}
	replies.Put(r)
}

// orError returns r if the model's message was found, or if the stop reason says why there is none.
func (r *reply) orError(found bool) (*reply, error) {
	switch {
	case found:
		return r, nil
	case r.stop == "" || r.stop == Answered || r.stop == Called || r.stop == Paused || r.reason == "":
		return nil, errNoMessage
	}
	return &reply{stop: r.stop, reason: r.reason, detail: r.detail}, nil
}

// keep adds an item that is no call.
func (r *reply) keep(item []byte) {
	if item == nil {
		r.drop()
		return
	}
	r.items = append(r.items, item)
}

// drop leaves out an item that the service would refuse if it came back.
func (r *reply) drop() { r.edited = true }

// keepText adds an item of text. A blank one is refused when it comes back.
func (r *reply) keepText(item []byte, text string) {
	r.text = append(r.text, text...)
	if isBlank(text) {
		r.drop()
	} else {
		r.keep(item)
	}
}

func (r *reply) keepCall(item []byte, c call) {
	if item != nil {
		c.item = len(r.items)
		r.calls = append(r.calls, c)
	}
	r.keep(item)
}

// keepUnlessEmpty sets the message, unless it has no items: services refuse an empty one.
func (r *reply) keepUnlessEmpty(message []byte) {
	if len(r.items) > 0 {
		r.message = message
	}
}

// qualify makes c a foreign call if it is in a namespace. No tool in a registry has a dot in its name.
func (c *call) qualify(namespace string) {
	if namespace != "" {
		c.Name, c.foreign = namespace+"."+c.Name, true
	}
}
