package provider_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/internal/tokens"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/provider"
)

func TestTextFilesCountAgainstTheCut(t *testing.T) {
	log := runtime.File{Name: "log.txt", MediaType: "text/plain", Data: []byte(strings.Repeat("a line of text. ", 5000))}
	res, err := runtime.NewResult([]runtime.File{log, log})
	if err != nil {
		t.Fatal(err)
	}
	calls := []runtime.Request{{ID: "1", Name: "f", Wire: json.RawMessage(`{"type":"tool_use","id":"1"}`)}}
	message := string(provider.Anthropic.Results(calls, []runtime.Outcome{{Result: res}}, provider.MaxResultTokens(2000))[0])
	if size := tokens.Estimate(message); size < 1500 || size > 2200 || strings.Count(message, "[Cut off") != 2 {
		t.Errorf("the message takes %d tokens: %.300s", size, message)
	}
}
