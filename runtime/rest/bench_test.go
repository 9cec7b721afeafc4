package rest_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/runtime/rest"
)

type discard struct {
	header http.Header
	status int
}

func (d *discard) Header() http.Header         { return d.header }
func (d *discard) Write(p []byte) (int, error) { return len(p), nil }
func (d *discard) WriteHeader(status int)      { d.status = status }

// The difference between the two is what the handler adds to a call.
func BenchmarkCall(b *testing.B) {
	const args = `{"id":9007199254740993}`
	reg := newRegistry(b)
	b.Run("registry", func(b *testing.B) {
		b.ReportAllocs()
		for data := []byte(args); b.Loop(); {
			if _, err := reg.Call(b.Context(), "echo", data); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("handler", func(b *testing.B) {
		h, w, body := rest.Handler(reg, nil), &discard{header: http.Header{}}, strings.NewReader(args)
		r := httptest.NewRequest("POST", "/tools/echo", body)
		r.Header.Set("Content-Type", "application/json")
		r.Body = io.NopCloser(body)
		b.ReportAllocs()
		for b.Loop() {
			body.Reset(args)
			if h.ServeHTTP(w, r); w.status != http.StatusOK {
				b.Fatal(w.status)
			}
		}
	})
}
