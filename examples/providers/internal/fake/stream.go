package fake

import (
	"bytes"
	"fmt"
	"net"
	"net/http"
	"slices"

	"github.com/aws/smithy-go/eventstream"
)

// streaming is how a service sends a response in pieces.
type streaming struct {
	path        string // how the path of a streaming request ends, if that differs
	contentType string
	// events returns a response's events, each in the service's framing.
	events func(response object) [][]byte
}

type cut struct {
	offset int
	reset  bool
}

// BreakOff has every later stream end after so many bytes: as if that were all, or else by a reset of the connection.
func (s *Server) BreakOff(offset int, reset bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.cut = &cut{offset, reset}
}

// Events returns all the events of the latest stream in their framing, even if it was broken off.
func (s *Server) Events() [][]byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.events
}

func (s *Server) stream(w http.ResponseWriter, response object) {
	s.events = s.service.stream.events(as[object](decode(encode(response))))
	body := slices.Concat(s.events...)
	if s.cut != nil {
		body = body[:min(s.cut.offset, len(body))]
	}
	w.Header().Set("Content-Type", s.service.stream.contentType)
	control := http.NewResponseController(w)
	_, _ = w.Write(body) // a client that left has its own error
	_ = control.Flush()
	if s.cut == nil || !s.cut.reset {
		return
	}
	conn, _, err := control.Hijack()
	if err != nil {
		panic(err)
	}
	_ = conn.(*net.TCPConn).SetLinger(0) // so that Close sends a reset
	_ = conn.Close()
}

// pieces splits a string into runs of a few characters.
func pieces(text any) (list []string) {
	for run := range slices.Chunk([]rune(as[string](text)), 7) {
		list = append(list, string(run))
	}
	return list
}

// argumentPieces has an empty piece first, and no other for a call with no arguments, as Claude's streams do.
func argumentPieces(input any) []string {
	if len(as[object](input)) == 0 {
		return []string{""}
	}
	return append([]string{""}, pieces(string(encode(input)))...)
}

const serverSentEvents = "text/event-stream"

func dataEvent(data object) []byte { return fmt.Appendf(nil, "data: %s\n\n", encode(data)) }

// namedEvent has its type both in the framing and in the data.
func namedEvent(kind string, data object) []byte {
	data["type"] = kind
	return fmt.Appendf(nil, "event: %s\n%s", kind, dataEvent(data))
}

// binaryEvent is a message of an AWS event stream.
func binaryEvent(kind string, payload object) []byte {
	payload["p"] = "abcdefgh" // the service pads each payload
	message := eventstream.Message{Payload: encode(payload)}
	message.Headers.Set(":event-type", eventstream.StringValue(kind))
	message.Headers.Set(":content-type", eventstream.StringValue("application/json"))
	message.Headers.Set(":message-type", eventstream.StringValue("event"))
	var out bytes.Buffer
	err := eventstream.NewEncoder().Encode(&out, message)
	require(err == nil, "%v", err)
	return out.Bytes()
}
