package mcpserver

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/internal/rawjson"
	"github.com/toolgen/toolgen/runtime"
)

// lastWords is how long requests may go on once the input has ended.
const lastWords = 3 * time.Second

// ServeStdio is [ServeStream] on standard input and output. It points os.Stdout
// at standard error, so that a tool that prints does not corrupt the stream.
func ServeStdio(ctx context.Context, reg *runtime.Registry, o *Options) error {
	out, err := claimStdout()
	if err != nil {
		return fmt.Errorf("taking over standard output: %w", err)
	}
	return ServeStream(ctx, reg, os.Stdin, out, o)
}

// ServeStream serves reg's tools to one client, a message a line, until in or
// ctx ends. Calls belong to ctx's Run. If ctx ends first, one Read of in may
// still be waiting when it returns.
func ServeStream(ctx context.Context, reg *runtime.Registry, in io.Reader, out io.Writer, o *Options) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	fromClient, toSDK := io.Pipe()
	s := &stream{bridge: newBridge(reg, o), out: out, toSDK: toSDK, fail: cancel, open: map[string]bool{}}
	defer s.unfollow()
	var err error
	if s.session, err = s.server.Connect(ctx, &mcp.IOTransport{Reader: fromClient, Writer: s, MaxLineLength: -1}, nil); err != nil {
		return err
	}
	go func() { cancel(s.session.Wait()) }()
	go func() {
		err := s.read(ctx, in)
		s.drain(ctx)
		cancel(err)
	}()
	<-ctx.Done()
	_ = toSDK.Close() // on which the SDK cancels its calls
	ended := make(chan struct{})
	go func() {
		_ = s.session.Wait()
		s.running.Lock()
		defer s.running.Unlock()
		close(ended)
	}()
	select {
	case <-ended:
	case <-time.After(lastWords): // a tool ignores its context
	}
	if err := context.Cause(ctx); !errors.Is(err, context.Canceled) && !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

// A stream stands between a client and the SDK, to answer direct requests and the
// bad lines on which the SDK would hang up.
type stream struct {
	*bridge
	session *mcp.ServerSession
	toSDK   io.Writer
	calls   inFlight
	running sync.RWMutex // read-locked by each direct call
	fail    func(error)

	writing sync.Mutex
	out     io.Writer

	mu      sync.Mutex
	open    map[string]bool // the ids of requests that have no response yet
	drained chan struct{}   // if set, closed when there are none
}

func (s *stream) read(ctx context.Context, in io.Reader) error {
	reader := bufio.NewReaderSize(in, 128<<10)
	for ctx.Err() == nil {
		line, err := rawjson.ReadLine(reader, s.messageLimit())
		if len(line) > s.messageLimit() {
			e, _ := splitEnvelope(line)
			s.refuse(e.id, jsonrpc.CodeInvalidRequest, fmt.Errorf("the message is longer than %d bytes", s.messageLimit()))
		} else if line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF"))); len(line) > 0 {
			s.receive(ctx, line)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *stream) receive(ctx context.Context, line []byte) {
	e, err := splitEnvelope(line)
	if errors.Is(err, rawjson.ErrRepeatedKey) {
		s.refuse(e.id, jsonrpc.CodeInvalidRequest, err)
		return
	}
	s.calls.observe(&e)
	var c *directRequest
	if err == nil && s.session.InitializeParams() != nil {
		c = s.directRequest(&e)
	}
	if c == nil {
		s.forward(&e, line)
		return
	}
	if !c.sessionless {
		c.dialogue.session = s.session
	}
	s.expect(c.id)
	ctx, end := s.calls.begin(ctx, c.id)
	s.running.RLock()
	go func() {
		defer s.running.RUnlock()
		defer end()
		if c.needsDialogue(ctx) && ctx.Err() == nil {
			s.forward(&e, line)
			return
		}
		// A request that was cancelled gets no response.
		if response, _ := c.respond(ctx); ctx.Err() == nil {
			s.send(response)
		}
		s.settle(c.id)
	}()
}

func (s *stream) forward(e *envelope, line []byte) {
	if !json.Valid(line) {
		s.refuse(e.id, jsonrpc.CodeParseError, errors.New("the line is not JSON"))
		return
	}
	if err := s.check(line); err != nil {
		s.refuse(e.id, jsonrpc.CodeInvalidRequest, err)
		return
	}
	if e.method != "" && validID(e.id) && e.method != methodListen {
		s.expect(e.id)
	}
	_, _ = s.toSDK.Write(append(line, '\n')) // fails only once the session has ended
}

// check returns an error for a line of JSON that the SDK would not take.
func (s *stream) check(line []byte) error {
	const noBatchesSince = "2025-06-18"
	messages := []json.RawMessage{line}
	if line[0] == '[' {
		messages = nil
		if p := s.session.InitializeParams(); p == nil || p.ProtocolVersion >= noBatchesSince {
			return errors.New("this session takes no batches")
		}
		if err := json.Unmarshal(line, &messages); err != nil || len(messages) == 0 {
			return errors.New("the batch is empty")
		}
	}
	for _, message := range messages {
		if _, err := jsonrpc.DecodeMessage(message); err != nil {
			return err
		}
	}
	return nil
}

func (s *stream) refuse(id []byte, code int64, err error) {
	s.send(errorResponse(id, &jsonrpc.Error{Code: code, Message: err.Error()}))
	s.settle(id)
}

func (s *stream) send(line []byte) {
	s.writing.Lock()
	defer s.writing.Unlock()
	if _, err := s.out.Write(line); err != nil {
		s.fail(err)
	}
}

// Write takes one message from the SDK.
func (s *stream) Write(line []byte) (int, error) {
	s.send(line)
	if e, _ := splitEnvelope(line); e.method == "" {
		s.settle(e.id)
	}
	return len(line), nil
}

// Close leaves the output open, since it is the caller's.
func (*stream) Close() error { return nil }

func (s *stream) expect(id []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.open[string(id)] = true
}

func (s *stream) settle(id []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if delete(s.open, string(id)); len(s.open) == 0 && s.drained != nil {
		close(s.drained)
		s.drained = nil
	}
}

// drain waits a little for the open requests.
func (s *stream) drain(ctx context.Context) {
	s.mu.Lock()
	if s.drained == nil {
		s.drained = make(chan struct{})
	}
	drained := s.drained
	s.mu.Unlock()
	s.settle(nil)
	select {
	case <-drained:
	case <-ctx.Done():
	case <-time.After(lastWords):
	}
}
