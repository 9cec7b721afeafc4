package program

import (
	"context"
	"encoding/json"
	"net"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/cmd/toolgen/internal/job"
	"github.com/toolgen/toolgen/runtime"
)

func TestACallGivesTheFilesBesideStructuredContent(t *testing.T) {
	reg := runtime.NewRegistry()
	err := reg.Register(runtime.NewTool("draw", "Draws.", nil, func(context.Context, json.RawMessage) (any, error) {
		return runtime.Blocks(`{"content":[{"type":"image","mimeType":"image/png","data":"cG5n"}],"structuredContent":{"n":1}}`), nil
	}))
	if err != nil {
		t.Fatal(err)
	}
	command, program := net.Pipe()
	defer command.Close()
	go func() {
		defer program.Close()
		_ = call(t.Context(), reg, "draw", program) // if it fails, no outcome comes
	}()

	if err := json.NewEncoder(command).Encode([]byte("{}")); err != nil {
		t.Fatal(err)
	}
	var outcome job.Outcome
	if err := json.NewDecoder(command).Decode(&outcome); err != nil || !strings.Contains(string(outcome.Result), "cG5n") {
		t.Errorf("got %s, %v", outcome.Result, err)
	}
}
