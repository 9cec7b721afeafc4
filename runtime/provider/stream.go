package provider

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/rawjson"
)

// A Stream joins the events of one streamed response into the body that the service would
// have sent without streaming. Make one for each request. It is not safe for concurrent use.
type Stream struct {
	provider *Provider
	joiner   joiner
	text     []byte
	err      error
}

// A streamFormat is how one service streams a response.
type streamFormat struct {
	newJoiner func() joiner
	// brokenOff is a body with no stop reason, in which ? stands for the model's text.
	brokenOff string
}

// A joiner gathers one service's events. It copies what it keeps of them.
type joiner interface {
	// add returns the text that the event adds to what the model says.
	add(event object) (text string, err error)
	// body returns the whole response, or nil if the service has not ended it.
	body() []byte
}

// NewStream returns a Stream with no events.
func (p *Provider) NewStream() *Stream {
	return &Stream{provider: p, joiner: p.stream.newJoiner()}
}

// Add takes the JSON of the next event, and returns the text that it adds to what the model says.
// The event is the data of a server-sent event, a line from Ollama, or the payload of a message from Bedrock.
//
// An event that cannot be read, or that reports the service's error, breaks the stream off.
// Every later call returns the same error.
func (s *Stream) Add(event []byte) (text string, err error) {
	if s.err != nil {
		return "", s.err
	}
	text, err = s.join(event)
	if err != nil {
		return "", s.fail(err)
	}
	s.text = append(s.text, text...)
	return text, nil
}

// AddValue is [Stream.Add] for an SDK whose chunks marshal to wire JSON, as Gemini's and Ollama's do.
func (s *Stream) AddValue(chunk any) (text string, err error) {
	event, err := json.Marshal(chunk)
	if err != nil {
		return "", s.fail(err)
	}
	return s.Add(event)
}

// Response returns the body for [Provider.Turn]. If the stream broke off before the service
// ended the turn, the body has the text so far and no calls, and the turn is [Failed].
func (s *Stream) Response() []byte {
	body := s.joiner.body()
	if body == nil || s.err != nil {
		return fill(nil, s.provider.stream.brokenOff, string(s.text))
	}
	return body
}

func (s *Stream) join(data []byte) (text string, err error) {
	if isEndMark(data) {
		return "", nil
	}
	if err := rawjson.Check(data); err != nil {
		return "", err
	}
	if rawjson.NewReader(data).Peek() != '{' {
		return "", fmt.Errorf("the event is not an object: %s", jsontext.Shorten(string(data), 300))
	}
	event := objectOf(data)
	if event.get("error") != nil || event.text("type") == "error" {
		return "", serviceError(data)
	}
	return s.joiner.add(event)
}

func (s *Stream) fail(err error) error {
	if s.err == nil {
		s.err = fmt.Errorf("%s: reading the stream: %w", s.provider.name, err)
	}
	return s.err
}

// isEndMark reports whether data is the one event of Chat Completions that is not JSON.
func isEndMark(data []byte) bool { return strings.TrimSpace(jsontext.View(data)) == "[DONE]" }

func serviceError(event []byte) error {
	return fmt.Errorf("the service reports an error: %s", jsontext.Shorten(string(event), 300))
}

var errSecondResponse = errors.New("a second response has begun: make a Stream for each request")
