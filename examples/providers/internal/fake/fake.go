// Package fake stands in for the providers' services on loopback. It refuses what
// their documents, or reports of their errors, say that they refuse. It shares no
// code with runtime/provider, so that a mistake there is not repeated here.
package fake

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A Call is one that the fake's model makes.
type Call struct {
	Tool string
	// Arguments are JSON. Where strict mode requires it, the model adds a null for each optional.
	Arguments string
}

// A Result is what the fake was told of one call.
type Result struct {
	Text    string
	IsError bool // by the service's own flag, if it has one
	Images  int
	id      string
}

// What the model says before its calls, and once it has their results.
const (
	Preamble = "Let me look: \"é\" 😀\n"
	Answer   = "All done."
)

// What the model thinks, and the signature that has to come back with that.
const thought, signature = "The order is <7> & no other.", "c2lnbmVk"

// A Tool is a function as the service read it.
type Tool struct {
	Name, Description string
	Schema            map[string]any
	Examples          []any
	Strict, Deferred  bool
	Cached            bool // it comes before a cache mark
}

type object = map[string]any

type service struct {
	path, credential string // how a request's path ends, and the header that it needs
	nullsOptionals   bool
	tools            func(request object) []Tool
	// results checks the conversation, and returns the results in it.
	results func(request object) []Result
	calls   func(ids []string, calls []Call) object
	// search puts a search that found the named tools before the calls in a response.
	search func(response object, found []string)
	answer object
	stream streaming
	// history is the key of a request's conversation.
	history string
	// finished is the stop reason in answer, and outOfTokens the one for an answer that is cut off.
	finished, outOfTokens string
}

var services = map[string]service{
	"openai": chat, "openai-responses": responses, "anthropic": anthropic, "gemini": gemini, "bedrock": bedrock, "ollama": ollama,
}

// A Server makes its calls in reply to a question, and gives [Answer] in reply to their results.
type Server struct {
	*httptest.Server
	service service
	calls   []Call

	mu      sync.Mutex
	tools   []Tool
	results []Result
	history any
	events  [][]byte
	cut     *cut
}

// Start starts the fake of the named provider.
func Start(provider string, calls ...Call) *Server {
	s := &Server{service: services[provider], calls: calls}
	s.Server = httptest.NewServer(http.HandlerFunc(s.serve))
	return s
}

// StartOutOfTokens starts a fake whose model makes no call, and is cut off in its answer.
func StartOutOfTokens(provider string) *Server {
	s := &Server{service: services[provider]}
	text := bytes.Replace(encode(s.service.answer), encode(s.service.finished), encode(s.service.outOfTokens), 1)
	s.service.calls = func([]string, []Call) object { return as[object](decode(text)) }
	s.Server = httptest.NewServer(http.HandlerFunc(s.serve))
	return s
}

// Seen returns the tools and the results in the latest request.
func (s *Server) Seen() ([]Tool, []Result) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.tools, s.results
}

// History returns the conversation in the latest request, as decoded JSON.
func (s *Server) History() any {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.history
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var response object
	var isStreamed bool
	err := refusals(func() {
		isStreamed = s.service.stream.path != "" && strings.HasSuffix(r.URL.Path, s.service.stream.path)
		require(isStreamed || strings.HasSuffix(r.URL.Path, s.service.path), "no such path: %s", r.URL.Path)
		require(s.service.credential == "" || r.Header.Get(s.service.credential) != "", "no credentials")
		body, err := io.ReadAll(r.Body)
		require(err == nil, "%v", err)
		request := as[object](decode(body))
		isStreamed = isStreamed || request["stream"] == true
		response = s.reply(request)
	})
	if err == nil && isStreamed {
		s.stream(w, response)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	if err != nil {
		w.WriteHeader(http.StatusBadRequest)
		response = object{"message": err.Error(), "error": object{"message": err.Error()}}
	}
	_ = json.NewEncoder(w).Encode(response) // a client that left has its own error
}

func (s *Server) reply(request object) object {
	s.tools = s.service.tools(request)
	s.results = s.service.results(request)
	s.history = request[s.service.history]
	ids, calls := make([]string, len(s.calls)), slices.Clone(s.calls)
	var found []string
	for i, call := range calls {
		ids[i] = fmt.Sprint("call_", i)
		for _, tool := range s.tools {
			if tool.Name == call.Tool && tool.Deferred {
				found = append(found, tool.Name)
			}
			if tool.Name == call.Tool && tool.Strict && s.service.nullsOptionals {
				calls[i].Arguments = string(encode(withNulls(tool.Schema, tool.Schema, decode([]byte(call.Arguments)))))
			}
		}
	}
	if s.results == nil {
		response := s.service.calls(ids, calls)
		if found != nil {
			s.service.search(response, found)
		}
		return response
	}
	require(slices.EqualFunc(s.results, ids, func(r Result, id string) bool { return r.id == id }), "each call needs one result, in order")
	return s.service.answer
}

// A refusal unwinds the checks of a request, so that they read as a list of rules.
type refusal string

func require(ok bool, format string, args ...any) {
	if !ok {
		panic(refusal(fmt.Sprintf(format, args...)))
	}
}

func refusals(check func()) (err error) {
	defer func() {
		switch v := recover().(type) {
		case nil:
		case refusal:
			err = errors.New(string(v))
		default:
			panic(v)
		}
	}()
	check()
	return nil
}

func decode(text []byte) (v any) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	err := decoder.Decode(&v)
	require(err == nil, "not JSON: %v", err)
	return v
}

func encode(v any) []byte {
	text, err := json.Marshal(v)
	require(err == nil, "%v", err)
	return text
}

// as reads a value that may be absent, but not of another type.
func as[T any](v any) T {
	typed, ok := v.(T)
	require(ok || v == nil, "expected %T, got %v", typed, v)
	return typed
}

func objects(v any) (list []object) {
	for _, item := range as[[]any](v) {
		list = append(list, as[object](item))
	}
	return list
}

// only refuses a field that is not among the space-separated names.
func only(v any, names string) object {
	for key := range as[object](v) {
		require(slices.Contains(strings.Fields(names), key), "%q is not permitted beside %s", key, names)
	}
	return as[object](v)
}

func matching(v any, pattern string) string {
	require(regexp.MustCompile(pattern).MatchString(as[string](v)), "%.80q does not match %s", v, pattern)
	return as[string](v)
}

const base64Text = `[A-Za-z0-9+/]+=*$`

// markCached checks a cache mark of the given type, and notes that it covers the tools so far.
func markCached(tools []Tool, mark any, kind string) {
	require(only(mark, "type ttl")["type"] == kind, "the type of a cache mark must be %s", kind)
	matching(as[object](mark)["ttl"], `^(5m|1h)?$`)
	for i := range tools {
		tools[i].Cached = !tools[i].Deferred
	}
}

func isDeferred(tool Tool) bool { return tool.Deferred }

func distinct(tools []Tool) []Tool {
	seen := map[string]bool{}
	for _, tool := range tools {
		require(!seen[tool.Name], "the name %s is repeated", tool.Name)
		require(tool.Schema["type"] == "object" && tool.Schema["properties"] != nil,
			"%s: the root must be an object with properties", tool.Name)
		seen[tool.Name] = true
	}
	return tools
}
