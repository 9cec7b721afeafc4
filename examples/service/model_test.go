package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
)

// A fakeModel streams Chat Completions. Told "ORDER CENTS", it tracks the order's parcel, then
// asks for the refund, and then answers with what the two tools said.
type fakeModel struct {
	*httptest.Server
	// beforeFinish, if set, runs when all of a response but its finish reason has been sent.
	// If it returns false, the stream ends there.
	beforeFinish func(tool string) bool

	mu    sync.Mutex
	tools string // as the latest request had them
}

type message struct {
	Role       string `json:"role"`
	Content    string `json:"content"`
	ToolCallID string `json:"tool_call_id"`
	ToolCalls  []struct {
		ID string `json:"id"`
	} `json:"tool_calls"`
}

func startModel(t *testing.T, beforeFinish func(tool string) bool) *fakeModel {
	m := &fakeModel{beforeFinish: beforeFinish}
	m.Server = httptest.NewServer(m)
	t.Cleanup(m.Close)
	return m
}

func (m *fakeModel) lastTools() string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.tools
}

func (m *fakeModel) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Stream   bool            `json:"stream"`
		Tools    json.RawMessage `json:"tools"`
		Messages []message       `json:"messages"`
	}
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil || !request.Stream {
		http.Error(w, fmt.Sprint("not a request for a stream: ", err), http.StatusBadRequest)
		return
	}
	results, err := resultsOf(request.Messages)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	m.mu.Lock()
	m.tools = string(request.Tools)
	m.mu.Unlock()

	order, cents, _ := strings.Cut(request.Messages[0].Content, " ")
	switch len(results) {
	case 0:
		m.send(w, "Let me look. ", "warehouse_parcel_track", fmt.Sprintf(`{"order":%q}`, order))
	case 1:
		m.send(w, "", "refund", fmt.Sprintf(`{"order":%q,"cents":%s}`, order, cents))
	default:
		m.send(w, strings.Join(results, "; "), "", "")
	}
}

// resultsOf returns what the tools said. As the service does, it refuses a call that has not exactly one result.
func resultsOf(messages []message) (results []string, err error) {
	open := ""
	for i, m := range messages {
		if m.ToolCallID != open {
			return nil, fmt.Errorf("message %d answers the call %q, and the open one is %q", i, m.ToolCallID, open)
		}
		open = ""
		if m.Role == "tool" {
			results = append(results, m.Content)
		}
		if len(m.ToolCalls) > 0 {
			open = m.ToolCalls[0].ID
		}
	}
	if open != "" {
		return nil, fmt.Errorf("the call %q has no result", open)
	}
	return results, nil
}

// send streams text word by word, and then a call of tool, if there is one, in two pieces.
func (m *fakeModel) send(w http.ResponseWriter, text, tool, arguments string) {
	w.Header().Set("Content-Type", "text/event-stream")
	chunk := func(delta, finishReason string) {
		fmt.Fprintf(w, `data: {"id":"c","object":"chat.completion.chunk","choices":[{"index":0,"delta":%s,"finish_reason":%s}]}`+"\n\n",
			delta, finishReason)
		_ = http.NewResponseController(w).Flush()
	}
	chunk(`{"role":"assistant"}`, "null")
	for word := range strings.SplitAfterSeq(text, " ") {
		chunk(fmt.Sprintf(`{"content":%q}`, word), "null")
	}
	reason := `"stop"`
	if tool != "" {
		reason = `"tool_calls"`
		const start = `{"tool_calls":[{"index":0,"id":"call_%s","type":"function","function":{"name":%[1]q,"arguments":%q}}]}`
		chunk(fmt.Sprintf(start, tool, arguments[:5]), "null")
		chunk(fmt.Sprintf(`{"tool_calls":[{"index":0,"function":{"arguments":%q}}]}`, arguments[5:]), "null")
	}
	if m.beforeFinish != nil && !m.beforeFinish(tool) {
		return
	}
	chunk("{}", reason)
	fmt.Fprint(w, "data: [DONE]\n\n")
}
