package mcpserver_test

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	goruntime "runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/mcpserver"
)

// These leave out the network, to show the server's own costs. examples/bench has whole round trips.

func benchRegistry(b *testing.B) *runtime.Registry {
	reg := runtime.NewRegistry()
	err := reg.Register(runtime.NewTool("f", "Does nothing.", json.RawMessage(`{"type":"object"}`),
		func(context.Context, json.RawMessage) (any, error) { return true, nil }))
	if err != nil {
		b.Fatal(err)
	}
	return reg
}

var benchCalls = []struct{ name, params string }{
	{"small", `"name":"f","arguments":{"query":"go","limit":10}`},
	{"large", `"name":"f","arguments":{"items":[` + strings.Repeat(`{"sku":"SKU-00123","quantity":3,"price":12.5,"gift":false},`, 500) + `{}]}`},
	{"progress", `"name":"f","arguments":{"query":"go","limit":10},"_meta":{"progressToken":1}`},
}

func BenchmarkStream(b *testing.B) {
	for _, c := range benchCalls {
		b.Run(c.name, func(b *testing.B) {
			serverIn, clientOut := io.Pipe()
			clientIn, serverOut := io.Pipe()
			defer clientOut.Close()
			reg := benchRegistry(b)
			go func() { serverOut.CloseWithError(mcpserver.ServeStream(b.Context(), reg, serverIn, serverOut, nil)) }()
			replies := bufio.NewReader(clientIn)
			exchange := func(line []byte) {
				_, _ = clientOut.Write(line) // if it fails, so does the read
				if _, err := replies.ReadSlice('\n'); err != nil {
					b.Fatal(err)
				}
			}
			exchange([]byte(initialize + "\n"))
			line := []byte(callMessage(c.params) + "\n")
			b.ReportAllocs()
			for b.Loop() {
				exchange(line)
			}
		})
	}
}

// postTo sends h a message, in a context that can end as a connection's can.
func postTo(b *testing.B, h http.Handler, message string, headers ...string) *httptest.ResponseRecorder {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	r, _ := http.NewRequestWithContext(ctx, "POST", "/", strings.NewReader(message))
	r.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
	for i := 0; i < len(headers); i += 2 {
		r.Header[headers[i]] = headers[i+1 : i+2]
	}
	w := httptest.NewRecorder()
	h.ServeHTTP(w, r)
	if w.Code != http.StatusOK {
		b.Fatal(w.Code, w.Body)
	}
	return w
}

func BenchmarkHTTP(b *testing.B) {
	for _, c := range benchCalls {
		b.Run(c.name, func(b *testing.B) {
			h, message := mcpserver.Handler(benchRegistry(b), nil), callMessage(c.params)
			session := postTo(b, h, initialize).Header().Get("Mcp-Session-Id")
			b.ReportAllocs()
			for b.Loop() {
				postTo(b, h, message, "Mcp-Session-Id", session)
			}
		})
	}
	b.Run("sessionless", func(b *testing.B) {
		h, message, headers := mcpserver.Handler(benchRegistry(b), nil), callMessage(newMeta+","+benchCalls[0].params), newHeaders("f")
		b.ReportAllocs()
		for b.Loop() {
			postTo(b, h, message, headers...)
		}
	})
}

func liveBytes() int {
	var stats goruntime.MemStats
	goruntime.GC()
	goruntime.GC()
	goruntime.ReadMemStats(&stats)
	return int(stats.HeapAlloc + stats.StackInuse)
}

// BenchmarkUnreadMemory reports what a stream keeps for a client that sends calls and reads nothing.
func BenchmarkUnreadMemory(b *testing.B) {
	text := strings.Repeat("x", 1<<20)
	for _, c := range []struct{ name, params string }{
		{"small", `"name":"f"`},
		{"small with progress", `"name":"f","_meta":{"progressToken":1}`},
		{"large results", `"name":"large"`},
		{"large results with progress", `"name":"large","_meta":{"progressToken":1}`},
		{"large arguments", `"name":"f","arguments":{"text":"` + text + `"}`},
	} {
		b.Run(c.name, func(b *testing.B) {
			reg := benchRegistry(b)
			large := withFunc("large", func(ctx context.Context) (any, error) {
				runtime.ReportProgress(ctx, runtime.Progress{Done: 1})
				return text, nil
			})
			if err := reg.Register(large); err != nil {
				b.Fatal(err)
			}
			for b.Loop() {
				before := liveBytes()
				serverIn, clientOut := net.Pipe()
				clientIn, serverOut := io.Pipe()
				served := make(chan error)
				go func() { served <- mcpserver.ServeStream(b.Context(), reg, serverIn, serverOut, nil) }()
				_, err := fmt.Fprintln(clientOut, initialize)
				_, _ = bufio.NewReader(clientIn).ReadString('\n')
				for id := 0; err == nil; id++ { // until the server takes no more
					_ = clientOut.SetDeadline(time.Now().Add(time.Second))
					_, err = fmt.Fprintln(clientOut, callAt(oldVersion, strconv.Itoa(id), c.params))
				}
				b.ReportMetric(float64(liveBytes()-before)/(1<<20), "live-MiB")
				clientIn.Close()
				if err := <-served; !errors.Is(err, io.ErrClosedPipe) {
					b.Error(err)
				}
				clientOut.Close()
			}
		})
	}
}

// BenchmarkSessionMemory opens more sessions than fit, and reports what they keep beside their limit.
func BenchmarkSessionMemory(b *testing.B) {
	const limit = 16 << 20
	for _, c := range []struct {
		name, extra string
		sessions    int
	}{
		{"plain", `0`, 2000},
		{"text", strconv.Quote(strings.Repeat("x", 400<<10)), 40},
		{"maps", `[` + strings.Repeat(`{"a":0},`, 2000) + `0]`, 40},
	} {
		b.Run(c.name, func(b *testing.B) {
			message := strings.Replace(initialize, `"capabilities":{}`, fmt.Sprintf(`"capabilities":{"experimental":{"a":%s}}`, c.extra), 1)
			before := liveBytes()
			h := mcpserver.Handler(benchRegistry(b), &mcpserver.Options{SessionBytes: limit})
			for b.Loop() {
				for range c.sessions {
					postTo(b, h, message)
				}
			}
			b.ReportMetric(float64(liveBytes()-before)/limit, "live/limit")
			goruntime.KeepAlive(h)
		})
	}
}
