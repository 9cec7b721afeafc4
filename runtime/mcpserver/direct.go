package mcpserver

import (
	"context"
	"encoding/json"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// A directCall is a plain tools/call, which is answered without the SDK: that
// parses each message several times, and would cost far more than the registry
// does. Whatever is in doubt or needs more than one response is left to the SDK.
type directCall struct {
	call
	id          []byte
	sessionless bool
}

// directCall returns the call that e holds, or nil if it is not a plain one.
func (b *bridge) directCall(e *envelope) *directCall {
	if b.completion == nil || e.unusual || !e.is(methodCall) || string(e.version) != `"2.0"` || e.requestID != nil || !validID(e.id) {
		return nil
	}
	name, named := unquote(e.name)
	sessionless, plain := readMeta(e.meta)
	if !named || !plain || len(e.arguments) > 0 && e.arguments[0] != '{' {
		return nil
	}
	return &directCall{call: call{bridge: b, name: string(name), arguments: e.arguments}, id: e.id, sessionless: sessionless}
}

func readMeta(meta []byte) (sessionless, plain bool) {
	if meta == nil {
		return false, true
	}
	var version, capabilities, client, special []byte
	_, err := members(meta, func(key, rest []byte) (int, error) {
		switch string(key) {
		case mcp.MetaKeyProtocolVersion:
			return take(&version, key, rest)
		case mcp.MetaKeyClientCapabilities:
			return take(&capabilities, key, rest)
		case mcp.MetaKeyClientInfo:
			return take(&client, key, rest)
		case "progressToken":
			return take(&special, key, rest)
		}
		return valueEnd(rest), nil
	})
	if err != nil || special != nil || !json.Valid(meta) {
		return false, false
	}
	if version == nil {
		return false, true
	}
	isObject := func(value []byte) bool { return len(value) > 0 && value[0] == '{' }
	return true, string(version) == `"`+sessionlessVersion+`"` && isObject(capabilities) && (client == nil || isObject(client))
}

// needsDialogue looks the tool up, and reports whether the client may have to be asked.
func (c *directCall) needsDialogue(ctx context.Context) bool {
	c.shape, c.known = c.bridge.shapeOf(ctx, c.name)
	return c.shape.confirm
}

// respond makes the call and returns the line that answers it.
func (c *directCall) respond(ctx context.Context) (response []byte, known bool) {
	answer, unknown := c.run(ctx)
	if unknown != nil {
		return errorResponse(c.id, unknown), false
	}
	response = make([]byte, 0, 256+len(answer.text)*5/4+len(answer.structured))
	response = answer.appendMembers(append(appendResponse(response, c.id), `,"result":{`...))
	if c.sessionless {
		response = append(response, c.bridge.completion...)
	}
	return append(response, "}}\n"...), true
}

// inFlight holds a session's direct calls, for its client to cancel.
type inFlight struct {
	mu      sync.Mutex
	cancels map[string]*context.CancelFunc
}

func (f *inFlight) begin(ctx context.Context, id []byte) (_ context.Context, end func()) {
	ctx, cancel := context.WithCancel(ctx)
	key := string(id)
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.cancels == nil {
		f.cancels = map[string]*context.CancelFunc{}
	}
	f.cancels[key] = &cancel
	return ctx, func() {
		cancel()
		f.mu.Lock()
		defer f.mu.Unlock()
		if f.cancels[key] == &cancel {
			delete(f.cancels, key)
		}
	}
}

// observe cancels the call that e names, if e is a notice of cancellation.
func (f *inFlight) observe(e *envelope) {
	if !e.is("notifications/cancelled") {
		return
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if cancel := f.cancels[string(e.requestID)]; cancel != nil {
		(*cancel)()
	}
}

func (f *inFlight) cancelAll() {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, cancel := range f.cancels {
		(*cancel)()
	}
}
