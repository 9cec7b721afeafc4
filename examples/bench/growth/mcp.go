package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	goruntime "runtime"
	"strings"
	"sync/atomic"
	"time"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/mcpserver"
)

const connectionBound = 64 << 20

var mcpInputs = []input{
	{name: "MCP clients that hang up in an approval, by clients", size: 500, prepare: hangingUp, maxLive: connectionBound},
	{name: "an MCP client that reads no progress, by reports", size: 300_000, prepare: unreadProgress, maxLive: connectionBound},
	{name: "an MCP client that reads nothing, by calls", size: 40_000, prepare: unreadAnswers, maxLive: connectionBound},
}

const (
	initialize = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25",` +
		`"capabilities":{"elicitation":{}},"clientInfo":{"name":"growth","version":"1"}}}`
	initialized = `{"jsonrpc":"2.0","method":"notifications/initialized"}`
	toolCall    = `{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":%s}`
)

func post(server *httptest.Server, session, message string) (*http.Response, error) {
	req, err := http.NewRequest(http.MethodPost, server.URL, strings.NewReader(message))
	if err != nil {
		return nil, err
	}
	req.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
	if session != "" {
		req.Header.Set("Mcp-Session-Id", session)
	}
	return server.Client().Do(req)
}

// startCall opens a session and makes a call in it, and returns the stream of its answers.
func startCall(server *httptest.Server, params string) (io.ReadCloser, error) {
	var session string
	for _, message := range []string{initialize, initialized} {
		res, err := post(server, session, message)
		if err != nil {
			return nil, err
		}
		_, err = io.Copy(io.Discard, res.Body)
		if err := errors.Join(err, res.Body.Close()); err != nil {
			return nil, err
		}
		if session == "" {
			session = res.Header.Get("Mcp-Session-Id")
		}
	}
	res, err := post(server, session, fmt.Sprintf(toolCall, 1, params))
	if err != nil {
		return nil, err
	}
	return res.Body, nil
}

func hangingUp(clients int) (*job, error) {
	reg := runtime.NewRegistry(runtime.WithApprover(mcpserver.Elicit))
	server := httptest.NewServer(mcpserver.Handler(reg, &mcpserver.Options{SessionTimeout: time.Second}))
	run := func() error {
		before := goruntime.NumGoroutine()
		for range clients {
			answers, err := startCall(server, `{"name":"wipe"}`)
			if err != nil {
				return err
			}
			asked := false
			for lines := bufio.NewScanner(answers); !asked && lines.Scan(); {
				asked = strings.Contains(lines.Text(), "elicitation/create")
			}
			if err := answers.Close(); err != nil || !asked {
				return errors.Join(errors.New("no question came"), err)
			}
		}
		const spare = 10
		if !eventually(func() bool { return goruntime.NumGoroutine() <= before+spare }) {
			return fmt.Errorf("%d goroutines are left", goruntime.NumGoroutine()-before)
		}
		return nil
	}
	return &job{run: run, once: true}, reg.Register(Tools()...)
}

// unreadProgress has one user start a shared call and read nothing of it, and another make the same call.
func unreadProgress(reports int) (*job, error) {
	reg := runtime.NewRegistry()
	server := httptest.NewServer(mcpserver.Handler(reg, &mcpserver.Options{
		Authenticate: func(*http.Request) (*runtime.Run, error) { return &runtime.Run{User: "ann"}, nil },
	}))
	args := fmt.Sprintf(`{"pages":%d}`, reports)
	run := func() error {
		unread, err := startCall(server, `{"name":"crawl","arguments":`+args+`,"_meta":{"progressToken":1}}`)
		if err != nil {
			return err
		}
		kept = unread // and open, while live memory is measured
		<-crawling
		ctx, cancel := context.WithTimeout(as(&runtime.Run{User: "bob"}), time.Minute)
		defer cancel()
		_, err = reg.Call(ctx, "crawl", []byte(args))
		return err
	}
	return &job{run: run, once: true}, reg.Register(Tools()...)
}

// unreadAnswers sends calls down a stream until all are sent, or the server takes no more.
func unreadAnswers(calls int) (*job, error) {
	reg := runtime.NewRegistry()
	serverIn, toServer := io.Pipe()
	fromServer, serverOut := io.Pipe()
	run := func() error {
		go func() {
			serverOut.CloseWithError(mcpserver.ServeStream(context.Background(), reg, serverIn, serverOut, nil))
		}()
		fmt.Fprintln(toServer, initialize)
		if _, err := bufio.NewReader(fromServer).ReadString('\n'); err != nil {
			return err
		}
		var sent atomic.Int64
		go func() {
			fmt.Fprintln(toServer, initialized)
			for id := range calls {
				fmt.Fprintf(toServer, toolCall+"\n", id+1, `{"name":"ping","_meta":{"progressToken":1}}`)
				sent.Add(1)
			}
		}()
		for earlier := int64(-1); sent.Load() > earlier; time.Sleep(500 * time.Millisecond) {
			earlier = sent.Load()
		}
		if n := goruntime.NumGoroutine(); n > calls/10 {
			return fmt.Errorf("there are %d goroutines after %d calls", n, sent.Load())
		}
		return nil
	}
	return &job{run: run, once: true}, reg.Register(Tools()...)
}
