package suite

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strconv"
	"sync"
)

// The client is as thin as can be, so that the servers are what is timed. It
// reads a reply's JSON only while the sides are being checked.

type checkingKey struct{}

func checking(ctx context.Context) bool { return ctx.Value(checkingKey{}) != nil }

// An exchange sends a message and, unless it is a notification, returns the reply.
type exchange func(message []byte, notification bool) ([]byte, error)

// A dialer connects to a server, which lives as long as the program.
type dialer func() exchange

func pipes(serve streamServer) dialer {
	return func() exchange {
		serverIn, clientOut, err := os.Pipe()
		check(err)
		clientIn, serverOut, err := os.Pipe()
		check(err)
		go func() {
			_ = serve(serverIn, serverOut) // the client sees the stream end
			serverOut.Close()
		}()
		replies := bufio.NewReaderSize(clientIn, 4<<20)
		return func(message []byte, notification bool) ([]byte, error) {
			if _, err := clientOut.Write(append(message, '\n')); err != nil || notification {
				return nil, err
			}
			for {
				// Notifications, such as of a changed list, are passed over.
				if line, err := replies.ReadSlice('\n'); err != nil || !bytes.Contains(line[:min(len(line), 64)], []byte(`"method"`)) {
					return line, err
				}
			}
		}
	}
}

const protocol = "2025-06-18"

func posts(handler http.Handler, path string) dialer {
	start := sync.OnceValue(func() *httptest.Server { return httptest.NewServer(handler) })
	return func() exchange {
		server := start()
		header := http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}, "Mcp-Protocol-Version": {protocol}}
		var reply bytes.Buffer
		return func(message []byte, _ bool) ([]byte, error) {
			req := must(http.NewRequest(http.MethodPost, server.URL+path, bytes.NewReader(message)))
			req.Header = header
			res, err := server.Client().Do(req)
			if err != nil {
				return nil, err
			}
			defer res.Body.Close()
			if session := res.Header.Get("Mcp-Session-Id"); session != "" && header.Get("Mcp-Session-Id") == "" {
				header = header.Clone()
				header.Set("Mcp-Session-Id", session)
			}
			reply.Reset()
			if _, err = io.Copy(&reply, res.Body); err == nil && res.StatusCode >= http.StatusBadRequest {
				err = fmt.Errorf("%s: %s", res.Status, &reply)
			}
			return reply.Bytes(), err
		}
	}
}

// session returns a function that sends the request whose text follows its id.
func session(dial dialer, afterID []byte) func() ([]byte, error) {
	send := dial()
	must(send([]byte(`{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"`+protocol+`","capabilities":{},"clientInfo":{"name":"bench","version":"1"}}}`), false))
	must(send([]byte(`{"jsonrpc":"2.0","method":"notifications/initialized"}`), true))
	var id int64
	var message []byte
	return func() ([]byte, error) {
		id++
		message = append(strconv.AppendInt(append(message[:0], `{"jsonrpc":"2.0","id":`...), id, 10), afterID...)
		return send(message, false)
	}
}

func toolCalls(dial dialer, name string, args []byte) func() ([]byte, error) {
	return session(dial, fmt.Appendf(nil, `,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, name, args))
}

func callsOver(name string, dial dialer) binder {
	return func(args []byte) call {
		send := toolCalls(dial, name, args)
		return func(ctx context.Context) ([]byte, error) {
			reply, err := send()
			if err != nil || !checking(ctx) && bytes.Contains(reply, []byte(`"structuredContent"`)) {
				return nil, err
			}
			var response struct {
				Result struct {
					StructuredContent json.RawMessage
					IsError           bool
				}
			}
			// Over HTTP the reply may be a server-sent event.
			err = json.Unmarshal(reply[max(bytes.IndexByte(reply, '{'), 0):], &response)
			if err != nil || response.Result.IsError || response.Result.StructuredContent == nil {
				return nil, fmt.Errorf("no result in %.200s", reply)
			}
			return response.Result.StructuredContent, nil
		}
	}
}

func restCalls(dial dialer) binder {
	return func(args []byte) call {
		send := dial()
		return func(context.Context) ([]byte, error) { return send(args, false) }
	}
}

func listsOver(dial dialer, prefix string) binder {
	return func([]byte) call {
		send := session(dial, []byte(`,"method":"tools/list"}`))
		return func(ctx context.Context) ([]byte, error) {
			reply, err := send()
			return countNames(ctx, reply, prefix), err
		}
	}
}

// countNames returns, as JSON, how many tools in a list have names that start with prefix.
func countNames(ctx context.Context, list []byte, prefix string) []byte {
	if !checking(ctx) {
		return nil
	}
	return strconv.AppendInt(nil, int64(bytes.Count(list, []byte(`"name":"`+prefix))), 10)
}
