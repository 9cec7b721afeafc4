package toolsearch

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/toolgen/toolgen/internal/rawjson"
	"github.com/toolgen/toolgen/runtime"
)

// The names of the two tools that [Registry] lists.
const (
	SearchTool = "search_tools"
	CallTool   = "call_tool"
)

const defaultResults = 5

// Options adjust [Registry]. Every field may be left out.
type Options struct {
	// Pinned names the tools that stay listed, and are called directly. They may be registered later.
	Pinned []string
	// Results is the most tools that one search gives. Zero means 5.
	Results int
	// About is added to the description of search_tools, to tell a model what there is to find.
	About string
	// Ranker, if set, replaces the ranking of [Find].
	Ranker Ranker
}

// A Ranker returns the names of up to n tools that fit a query, the best first.
// tools are those that this caller may see, and any other name is dropped.
type Ranker func(ctx context.Context, query string, tools []runtime.Definition, n int) (names []string, err error)

const (
	searchDescription = "Finds tools for a task, and returns their definitions. Many tools are not listed, so search before you " +
		"decide that there is none. Run one with call_tool."
	// No query that fits this schema is longer than MaxQueryBytes.
	searchSchema = `{"type":"object","properties":{"query":{"type":"string","description":"What the tool should do, in a few words, or its name.",` +
		`"minLength":1,"maxLength":8000}},"required":["query"],"additionalProperties":false}`

	callDescription = "Runs a tool that search_tools found."
	callSchema      = `{"type":"object","properties":{"name":{"type":"string"},` +
		`"arguments":{"type":"object","description":"As its inputSchema says.","default":{}}},"required":["name"],"additionalProperties":false}`
)

// Registry returns a registry that lists only search_tools, call_tool and the pinned
// tools, and reaches all of reg's through the first two. It follows changes to
// reg. A call through call_tool is treated just as a direct one. options may be nil.
func Registry(reg *runtime.Registry, options *Options) (*runtime.Registry, error) {
	var o Options
	if options != nil {
		o = *options
	}
	if o.Results < 0 {
		return nil, fmt.Errorf("toolsearch: Results must be positive, got %d", o.Results)
	}
	o.Results = cmp.Or(o.Results, defaultResults)
	pinned := map[string]bool{}
	for _, name := range o.Pinned {
		pinned[name] = true
	}

	search := runtime.NewTool(SearchTool, strings.TrimSpace(searchDescription+" "+o.About), json.RawMessage(searchSchema), o.search)
	search.ReadOnly = true
	return reg.Wrap(runtime.Layer{
		Tools:      []runtime.Tool{search, runtime.NewTool(CallTool, callDescription, json.RawMessage(callSchema), nil)},
		Routes:     map[string]runtime.Route{CallTool: route},
		Keep:       func(name string) bool { return pinned[name] },
		Middleware: explainUnlisted,
	})
}

// route reads args once, without a copy, since it may be long. It has been validated.
func route(args json.RawMessage) (name string, arguments json.RawMessage) {
	r := rawjson.NewReader(args)
	r.Object(func(key string) {
		switch key {
		case "name":
			name = r.Text()
		case "arguments":
			arguments = r.Raw()
		}
	})
	return name, arguments
}

// explainUnlisted tells a model that calls a found tool directly what to do instead.
// It says the same of every name, so it shows nothing of which tools exist.
func explainUnlisted(next runtime.Handler) runtime.Handler {
	return func(ctx context.Context, req runtime.Request) (runtime.Result, error) {
		res, err := next(ctx, req)
		if err != nil && req.Name != CallTool && runtime.FailureOf(err) == runtime.FailedUnknownTool {
			err = fmt.Errorf("%w (a tool that %s finds is run with %s)", err, SearchTool, CallTool)
		}
		return res, err
	}
}

func (o Options) search(ctx context.Context, args json.RawMessage) (any, error) {
	var request struct {
		Query string `json:"query"`
	}
	if err := json.Unmarshal(args, &request); err != nil {
		return nil, err
	}
	find := Find
	if o.Ranker != nil {
		find = o.Ranker.find
	}
	// The registry of this call may be a subset of the one that was wrapped.
	found, err := find(ctx, runtime.RegistryFrom(ctx).Unwrap(), request.Query, o.Results)
	if err != nil {
		return nil, err
	}
	return answer(found)
}

// find is [Find] with a user's ranking.
func (rank Ranker) find(ctx context.Context, reg *runtime.Registry, query string, n int) ([]runtime.Definition, error) {
	visible, err := reg.Definitions(ctx)
	if err != nil {
		return nil, err
	}
	byName := make(map[string]runtime.Definition, len(visible))
	for _, def := range visible {
		byName[def.Name] = def
	}
	names, err := rank(ctx, query, visible, n)
	if err != nil {
		return nil, err
	}
	var found []runtime.Definition
	for _, name := range names {
		if def, ok := byName[name]; ok && len(found) < n {
			found = append(found, def)
			delete(byName, name)
		}
	}
	return found, nil
}
