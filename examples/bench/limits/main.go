// Limits times the refusal of input that is past a limit, and prints how much
// memory the process took from the system for it.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	goruntime "runtime"
	"strings"
	"time"

	"github.com/toolgen/toolgen/examples/bench/internal/table"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/mcpserver"
	"github.com/toolgen/toolgen/runtime/rest"
)

//go:generate go tool toolgen

// Store keeps a value.
//
// Args:
//
//	value: Anything.
//	count: How many times.
//
//toolgen:tool
func Store(value any, count *int) {}

const (
	timeLimit   = time.Second
	memoryLimit = 512 << 20
)

// endless reads as a string that never closes.
type endless struct{}

func (endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = 'x'
	}
	return len(p), nil
}

func main() {
	page := flag.String("page", "", table.PageUsage)
	flag.Parse()
	reg := runtime.NewRegistry()
	if err := reg.Register(Tools()...); err != nil {
		log.Fatal(err)
	}
	call := func(args []byte) func() bool {
		return func() bool {
			_, err := reg.Call(context.Background(), "store", args)
			_, refused := errors.AsType[*runtime.ArgumentError](err)
			return refused
		}
	}
	post := func(h http.Handler, path string) func() bool {
		return func() bool {
			req := httptest.NewRequest(http.MethodPost, "http://localhost"+path, io.MultiReader(strings.NewReader(`{"value":"`), io.LimitReader(endless{}, 1<<30)))
			req.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
			res := httptest.NewRecorder()
			h.ServeHTTP(res, req)
			return res.Code == http.StatusRequestEntityTooLarge
		}
	}
	keys := []byte(`{"value":1`)
	for i := range 1_000_000 {
		keys = fmt.Appendf(keys, `,"key%d":0`, i)
	}

	target := fmt.Sprintf("refused within %v and %s", timeLimit, table.Bytes(memoryLimit))
	limits := table.Table{Name: "past a limit", Header: []string{"input", "time", "peak memory so far", target}}
	for _, c := range []struct {
		name    string
		refused func() bool
	}{
		{"1e999999999", call([]byte(`{"value":1e999999999,"count":1e999999999}`))},
		{"depth 100,000", call([]byte(`{"value":` + strings.Repeat("[", 100_000) + strings.Repeat("]", 100_000) + "}"))},
		{"a million unknown keys", call(append(keys, '}'))},
		{"33 MiB through Call", call(make([]byte, 33<<20))},
		{"1 GiB through REST", post(rest.Handler(reg, nil), "/tools/store")},
		{"1 GiB through MCP", post(mcpserver.Handler(reg, nil), "/mcp")},
	} {
		start := time.Now()
		refused, took := c.refused(), time.Since(start)
		var memory goruntime.MemStats
		goruntime.ReadMemStats(&memory)
		verdict := "met"
		if !refused || took > timeLimit || memory.Sys > memoryLimit {
			verdict = fmt.Sprint("**missed**; refused: ", refused)
		}
		limits.Add(c.name, table.Duration(took), table.Bytes(int64(memory.Sys)), verdict)
	}
	if err := table.Publish(os.Stdout, *page, limits); err != nil {
		log.Fatal(err)
	}
}
