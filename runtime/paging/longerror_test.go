package paging_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/internal/tokens"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/paging"
	"github.com/toolgen/toolgen/runtime/toolsearch"
)

func TestALongErrorIsShortenedAndCanBeRead(t *testing.T) {
	const secret = "sk-4f9c2a71e8b3d605a"
	log := strings.Repeat("a line of the build's log\n", 40_000)
	build := runtime.NewTool("build", "Builds.", nil, func(context.Context, json.RawMessage) (any, error) {
		return nil, fmt.Errorf("%s%s: %w", log, secret, io.ErrUnexpectedEOF)
	})
	searched := must(toolsearch.Registry(registryOf([]runtime.Tool{build}), nil))
	reg := must(paging.Registry(searched, &paging.Options{Budget: 600}))
	ctx := runtime.WithRun(t.Context(), &runtime.Run{User: "u1", Credentials: runtime.Credentials{"api": secret}})

	_, err := reg.Call(ctx, "call_tool", []byte(`{"name":"build"}`))
	if runtime.FailureOf(err) != runtime.FailedTool || !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Fatalf("the error has lost its kind or cause: %.100v", err)
	}
	if got := tokens.Estimate(err.Error()); got > 600 || !strings.HasPrefix(err.Error(), log[:100]) {
		t.Fatalf("the error has %d tokens: %.200v", got, err)
	}
	_, n := splitNote(must(json.Marshal(err.Error())))
	end := must(readResult(ctx, reg, n.Handle, fmt.Sprint(`"start":`, len(log))))
	if want := `"[redacted]: unexpected EOF"`; !strings.Contains(string(end.JSON), want) {
		t.Errorf("its end is %s, want %s", end.JSON, want)
	}
}
