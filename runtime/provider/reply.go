package provider

import (
	"errors"

	"github.com/toolgen/toolgen/internal/rawjson"
	"github.com/toolgen/toolgen/runtime"
)

// A reply is what a provider's reader finds in a response.
type reply struct {
	text  []byte
	calls []call

	stop           Stop // empty while no reason is known
	reason, detail string
	isBody         bool // the response is more than the model's message
	ended          bool // the body says that the model has stopped

	// message is the model's message, or nil if there is none to send back. It holds
	// items in a list under listKey. With no listKey, each item is a message of its own.
	// All of these share memory with the response.
	message []byte
	listKey string
	items   [][]byte
	edited  bool // an item of message has been changed or left out
	// blanks are the keys of message that hold a zero value which an SDK's struct has made up.
	blanks []string
}

// A call is a request, and where the model's message has it.
type call struct {
	runtime.Request
	item  int // its index in the reply's items
	paths *callPaths
	// native is set for a call of one of the provider's own kinds of tool. The registry never runs it, whatever its name.
	native bool
}

var errNoMessage = errors.New("the response has no message from the model")

func newReply(listKey string) *reply {
	const capacity = 4 // enough for most replies
	return &reply{listKey: listKey, items: make([][]byte, 0, capacity)}
}

// orError returns r if the model's message was found, or if the stop reason says why there is none.
func (r *reply) orError(found bool) (*reply, error) {
	if found {
		return r, nil
	}
	if r.reason == "" || r.stop == Answered || r.stop == Called || r.stop == Paused {
		return nil, errNoMessage
	}
	return &reply{stop: r.stop, reason: r.reason, detail: r.detail}, nil
}

// readMessage reads a message that has a role and a list of items, and reports whether it has the model's role.
func (r *reply) readMessage(in *rawjson.Reader, modelRole string, readItem func(*rawjson.Reader, *reply)) (found bool) {
	message := in.Object(func(key string) {
		switch key {
		case "role":
			found = in.SharedText() == modelRole
		case r.listKey:
			in.Array(func() { readItem(in, r) })
		}
	})
	r.keepUnlessEmpty(message)
	return found
}

// keep adds an item to the message that goes back. A nil item is dropped.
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

// setNamespace makes c a native call if it is in a namespace. No tool in a registry has a dot in its name.
func (c *call) setNamespace(namespace string) {
	if namespace != "" {
		c.Name, c.native = namespace+"."+c.Name, true
	}
}
