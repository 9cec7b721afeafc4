package mcpserver

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/internal/rawjson"
	"github.com/toolgen/toolgen/internal/rpc"
	"github.com/toolgen/toolgen/runtime"
)

// drainTimeout is how long a connection that is ending waits for its next response.
const drainTimeout = 3 * time.Second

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
	svc := newOwnService(reg, o)
	defer svc.unfollow()
	return svc.serveStream(ctx, in, out)
}

func (svc *service) serveStream(ctx context.Context, in io.Reader, out io.Writer) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	connected, disconnect := context.WithCancel(ctx)
	defer disconnect()

	svc.server.AddReceivingMiddleware(svc.inRequestContext)
	s := &stream{service: svc, ctx: ctx, requests: newRequestTable(svc.newRequestBudget())}
	s.conn = connection{connected: connected, unsent: budget{limit: maxUnsentBytes}, throttle: newThrottle()}
	s.workers.jobs = make(chan func())
	s.out = newLineWriter(out, &s.conn.unsent, cancel)
	defer s.out.close()
	s.toSDK = make(chan jsonrpc.Message)
	session, err := svc.server.Connect(context.Background(), streamTransport{s}, nil)
	if err != nil {
		return err
	}
	s.session = session

	inputEnded := make(chan error, 1)
	go func() { inputEnded <- s.read(in) }()
	select {
	case err = <-inputEnded:
		disconnect()
		s.requests.cancelFunc(func(r *request) bool { return r.Method == rpc.Listen })
		s.drain(ctx)
	case <-ctx.Done():
	}
	s.requests.close()
	drained := s.drain(context.Background())

	switch {
	case context.Cause(ctx) != nil:
		err = context.Cause(ctx)
	case errors.Is(err, io.EOF) && !drained && !s.conn.unsent.isEmpty():
		err = errors.New("the client ended its input, and did not read its last responses")
	}
	if errors.Is(err, context.Canceled) || errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// A stream serves one client that sends a message on each line.
type stream struct {
	*service
	ctx      context.Context
	conn     connection
	requests *requestTable
	out      *lineWriter
	toSDK    chan jsonrpc.Message
	session  *mcp.ServerSession
	workers  workers

	// Only the goroutine that reads uses these.
	askedVersion string // by initialize, which the SDK may not have handled yet
	initialized  bool
}

// drain waits for the open requests for as long as responses keep going out,
// and reports whether none is left.
func (s *stream) drain(ctx context.Context) bool {
	for {
		before := s.out.responses.Load()
		if s.requests.awaitEmpty(ctx, drainTimeout) {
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
		line, err := rpc.ReadLine(reader, limit)
		line = bytes.TrimPrefix(line, []byte("\uFEFF"))
		switch {
		case len(line) > limit:
			m, _ := rpc.Read(line)
			s.out.respond(tooLarge("the message is longer than %d bytes", limit).responseTo(&m))
		case rpc.IsBatch(line):
			s.receiveBatch(line)
		case len(bytes.TrimSpace(line)) > 0:
			s.receive(line, false, s.out.respond)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// protocolVersion returns the version that the SDK has agreed with the client, or "".
func (s *stream) protocolVersion() string {
	if params := s.session.InitializeParams(); params != nil {
		return params.ProtocolVersion
	}
	return ""
}

func (s *stream) receiveBatch(line []byte) {
	messages, refused := splitBatch(line, cmp.Or(s.protocolVersion(), s.askedVersion))
	if refused != nil {
		s.out.respond(refused.responseTo(nil))
		return
	}
	responses := s.out.newBatch(len(messages))
	for _, text := range messages {
		s.receive(text, true, responses.add)
	}
}

// receive serves one message. respond is called once: with the response, or nil if there is none.
func (s *stream) receive(text []byte, inBatch bool, respond func(response []byte)) {
	r, refused := s.requests.receive(s.ctx, &s.conn, text, inBatch)
	switch {
	case refused != nil && r.IsResponse:
		respond(nil) // two peers could go on answering each other's errors
	case refused != nil:
		respond(refused.responseTo(&r.Message))
	case r.IsRequest():
		s.serveRequest(r, respond)
	default:
		s.forwardNonRequest(r)
		respond(nil)
	}
}

func (s *stream) serveRequest(r *request, respond func(response []byte)) {
	if r.Method == rpc.Initialize && s.askedVersion == "" {
		version, _ := rawjson.At(r.Text, "params", "protocolVersion")
		asked, _ := rawjson.Unquote(version)
		s.askedVersion = negotiate(asked)
	}
	c := s.directCall(r, s.protocolVersion())
	if c == nil {
		s.forwardRequest(r, respond)
		return
	}
	c.session = s.session
	c.sdkContext = r.ctx
	s.workers.run(s.ctx, func() {
		c.answerDirectly(func(response []byte, _ *jsonrpc.Error) { r.finish(response, respond) })
	})
}

// forwardNonRequest gives the SDK a response, or the one notification that it has a
// use for here. It would queue the others without bound, and then ignore them.
func (s *stream) forwardNonRequest(r *request) {
	if r.Method == rpc.Initialized && !s.initialized {
		s.initialized = true
	} else if !r.IsResponse {
		return
	}
	if decoded, err := jsonrpc.DecodeMessage(r.Text); err == nil {
		s.forward(decoded)
	}
}
