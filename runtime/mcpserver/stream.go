package mcpserver

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/internal/rawjson"
	"github.com/toolgen/toolgen/runtime"
)

// lastWords is how long an ending stream waits for its next response.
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
// ctx ends. Calls belong to ctx's Run. One Read of in, and one Write to out, may
// still be waiting when it returns.
func ServeStream(ctx context.Context, reg *runtime.Registry, in io.Reader, out io.Writer, o *Options) error {
	b := newBridge(reg, o)
	defer b.unfollow()
	return b.serveStream(ctx, in, out)
}

func (b *bridge) serveStream(ctx context.Context, in io.Reader, out io.Writer) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	connected, disconnect := context.WithCancel(ctx)
	defer disconnect()

	b.server.AddReceivingMiddleware(b.enterRequest)
	s := &stream{bridge: b, ctx: ctx, requests: newRequestTable(b.newRequestBudget())}
	s.link = link{connected: connected, unsent: budget{limit: maxUnsentBytes}, pacer: newPacer()}
	s.workers.jobs = make(chan func())
	s.out = newLineWriter(out, &s.link.unsent, cancel)
	defer s.out.close()
	s.sdk = newConnection(b, s.out)
	defer s.sdk.Close()
	var err error
	if s.session, err = b.server.Connect(context.Background(), s.sdk, nil); err != nil {
		return err
	}

	inputEnded := make(chan error, 1)
	go func() { inputEnded <- s.read(in) }()
	select {
	case err = <-inputEnded:
		disconnect()
		s.requests.cancelFunc(func(r *request) bool { return r.method == methodListen })
		s.drain(ctx)
	case <-ctx.Done():
	}
	interrupted := context.Cause(ctx)
	s.requests.close()
	drained := s.drain(context.Background())

	switch {
	case interrupted != nil:
		err = interrupted
	case context.Cause(ctx) != nil:
		err = context.Cause(ctx)
	case errors.Is(err, io.EOF) && !drained && !s.link.unsent.isEmpty():
		err = errors.New("the client ended its input, and did not read its last responses")
	}
	if errors.Is(err, context.Canceled) || errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// A stream reads a client's lines, and sends each message its way.
type stream struct {
	*bridge
	ctx      context.Context
	link     link
	requests *requestTable
	out      *lineWriter
	sdk      *connection
	session  *mcp.ServerSession
	workers  workers

	// These are the reader's own.
	askedVersion string // by initialize, which the SDK may not have handled yet
	initialized  bool
}

// drain waits for the open requests for as long as responses keep going out,
// and reports whether none is left.
func (s *stream) drain(ctx context.Context) bool {
	for {
		before := s.out.responses.Load()
		if s.requests.awaitEmpty(ctx, lastWords) {
			return true
		}
		if ctx.Err() != nil || s.out.responses.Load() == before {
			return false
		}
	}
}

func (s *stream) read(in io.Reader) error {
	reader := bufio.NewReaderSize(in, 128<<10)
	limit := s.messageLimit()
	for s.ctx.Err() == nil {
		line, err := rawjson.ReadLine(reader, limit)
		line = bytes.TrimPrefix(line, []byte("\uFEFF"))
		switch {
		case len(line) > limit:
			m, _ := readMessage(line)
			s.out.respond(tooLarge("the message is longer than %d bytes", limit).responseTo(m))
		case isBatch(line):
			s.receiveBatch(line)
		case len(bytes.TrimSpace(line)) > 0:
			m, refused := readMessage(line)
			s.receive(m, refused, s.out.respond)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// protocolVersion returns the version that the SDK has settled on, or "".
func (s *stream) protocolVersion() string {
	if params := s.session.InitializeParams(); params != nil {
		return params.ProtocolVersion
	}
	return ""
}

func (s *stream) receiveBatch(line []byte) {
	version := s.protocolVersion()
	if version == "" {
		version = s.askedVersion
	}
	messages, refused := splitBatch(line, version)
	if refused != nil {
		s.out.respond(refused.responseTo(nil))
		return
	}
	responses := s.out.newBatch(len(messages))
	for _, text := range messages {
		m, refused := readBatched(text)
		s.receive(m, refused, responses.add)
	}
}

// receive sends a message its way. respond is called once: with the response, or nil if there is none.
func (s *stream) receive(m *message, refused *refusal, respond func(response []byte)) {
	var r *request
	if refused == nil {
		r, refused = s.requests.receive(s.ctx, m, &s.link)
	}
	switch {
	case refused != nil && m.isResponse:
		respond(nil) // two peers could go on answering each other's errors
	case refused != nil:
		respond(refused.responseTo(m))
	case r != nil:
		s.serveRequest(r, respond)
	default:
		s.forwardNotice(m)
		respond(nil)
	}
}

func (s *stream) serveRequest(r *request, respond func(response []byte)) {
	finish := func(response []byte) { r.finish(response, respond) }
	if r.method == methodInitialize && s.askedVersion == "" {
		asked, _ := rawjson.Unquote(r.protocolVersion)
		s.askedVersion = negotiate(asked)
	}
	c := s.directCall(r, s.protocolVersion())
	if c == nil {
		s.sdk.forwardRequest(r, finish)
		return
	}
	c.dialogue.session = s.session
	c.dialogue.withSDK = func(do func(context.Context)) { do(r.ctx) }
	s.workers.run(s.ctx, func() {
		if !c.answerDirectly(func(response []byte, _ *jsonrpc.Error) { finish(response) }) {
			s.sdk.forwardRequest(r, finish)
		}
	})
}

// forwardNotice gives the SDK a response, or the one notification that it has a
// use for here. It would queue the others without bound, and then ignore them.
func (s *stream) forwardNotice(m *message) {
	if m.method == methodInitialized && !s.initialized {
		s.initialized = true
	} else if !m.isResponse {
		return
	}
	if decoded, err := jsonrpc.DecodeMessage(m.text); err == nil {
		s.sdk.forward(decoded)
	}
}
