package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/mcpserver"
	"github.com/toolgen/toolgen/runtime/toolsearch"
)

const manyTools = 10_000

func generatedTools() (tools []servedTool) {
	const schema = `{"type":"object","properties":{"%[1]s_id":{"type":"string","description":"The ID of the %[1]s."},` +
		`"dry_run":{"type":"boolean","description":"Only report what would happen."}},"required":["%[1]s_id"]}`
	for verb := range strings.FieldsSeq("get create update delete archive export share restore copy validate") {
		for noun := range strings.FieldsSeq("invoice customer ticket report cluster branch message order folder meeting") {
			description := fmt.Sprintf("Asks the service to %s one %s, and returns its new state.", verb, noun)
			tools = append(tools, servedTool{definition{verb + "_" + noun, description, fmt.Appendf(nil, schema, noun)}, "service"})
		}
	}
	return tools
}

// printSpeed compares one search_tools call with go-sdk's listing, on copies of the tools.
// Both go over MCP, with the same client and transport.
func printSpeed(ctx context.Context, tools []servedTool) {
	defs := make([]definition, manyTools)
	for i := range defs {
		t := tools[i%len(tools)]
		defs[i] = t.definition
		defs[i].Name = fmt.Sprintf("s%d_%s", i, notInName.ReplaceAllString(t.Name, "_"))
	}
	listing := listingTime(ctx, defs)
	fmt.Printf("go-sdk lists %d tools in %v\n", len(defs), listing.Round(time.Millisecond))

	for _, hooked := range []bool{false, true} {
		all, label := runtime.NewRegistry(), "a search"
		for _, d := range defs {
			t := d.tool()
			if hooked {
				t = t.WithPrepare(func(context.Context, *runtime.Spec) error { return nil })
				label = "a search, with a hook on every tool"
			}
			must(0, all.Register(t))
		}
		session := connect(ctx, mcpserver.NewServer(must(toolsearch.Registry(all, nil)), nil))
		search := func(i int) {
			query := "I need to " + nameInWords(tools[i*7%len(tools)].Name)
			params := &mcp.CallToolParams{Name: toolsearch.SearchTool, Arguments: map[string]string{"query": query}}
			if res := must(session.CallTool(ctx, params)); res.IsError {
				log.Fatalf("the search failed: %s", must(json.Marshal(res)))
			}
		}
		first, each := medianTime(1, search), medianTime(101, search)
		share := float64(each) / float64(listing)
		fmt.Printf("%s: %v, %.4f of that (target: at most 0.1, %s)\n", label, each.Round(time.Microsecond), share, verdict(share <= 0.1))
		fmt.Printf("  the first, which builds the index: %v, %.2f of the listing\n", first.Round(time.Millisecond), float64(first)/float64(listing))
		afterChange := medianTime(11, func(i int) {
			must(0, all.Register(defs[i].tool().WithName(fmt.Sprint("later_", i))))
			search(i)
		})
		fmt.Printf("  one more tool and a search: %v, %.4f of the listing\n", afterChange.Round(time.Microsecond), float64(afterChange)/float64(listing))
		must(0, session.Close())
	}
}

// connect joins go-sdk's client to a server, in memory.
func connect(ctx context.Context, server *mcp.Server) *mcp.ClientSession {
	serverEnd, clientEnd := mcp.NewInMemoryTransports()
	must(server.Connect(ctx, serverEnd, nil))
	return must(mcp.NewClient(&mcp.Implementation{Name: "client"}, nil).Connect(ctx, clientEnd, nil))
}

// listingTime measures go-sdk's own server.
func listingTime(ctx context.Context, defs []definition) time.Duration {
	server := mcp.NewServer(&mcp.Implementation{Name: "server"}, nil)
	for _, d := range defs {
		server.AddTool(&mcp.Tool{Name: d.Name, Description: d.Description, InputSchema: d.InputSchema}, nil)
	}
	session := connect(ctx, server)
	defer func() { must(0, session.Close()) }()
	return medianTime(5, func(int) {
		listed := 0
		for tool, err := range session.Tools(ctx, nil) {
			must(tool, err)
			listed++
		}
		if listed != len(defs) {
			log.Fatalf("go-sdk listed %d of %d tools", listed, len(defs))
		}
	})
}

func medianTime(runs int, run func(i int)) time.Duration {
	times := make([]time.Duration, runs)
	for i := range times {
		start := time.Now()
		run(i)
		times[i] = time.Since(start)
	}
	slices.Sort(times)
	return times[runs/2]
}
