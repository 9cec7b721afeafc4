package mcpclient_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/pendingtest"
	"github.com/toolgen/toolgen/runtime/mcpclient"
)

// A guarded is a registry with one outside tool, purge, that needs approval.
type guarded struct {
	*runtime.Registry
	t      *testing.T
	server *mcp.Server
	runs   atomic.Int64
}

func newGuarded(t *testing.T, approver runtime.Approver) *guarded {
	g := &guarded{t: t, server: mcp.NewServer(&mcp.Implementation{Name: "shop"}, nil)}
	g.Registry, _ = newRegistry(t, runtime.WithApprover(approver))
	g.offer("Purges.", true)
	needsApproval := func(_ string, tool *runtime.Tool) { tool.Confirm = true }
	connect(t, g.Registry, inMemory(t, g.server), &mcpclient.Options{Edit: needsApproval})
	return g
}

func (g *guarded) offer(description string, dryRun bool) {
	schema := fmt.Appendf(nil, `{"type":"object","properties":{"dry_run":{"type":"boolean","default":%v}}}`, dryRun)
	tool := &mcp.Tool{Name: "purge", Description: description, InputSchema: json.RawMessage(schema)}
	g.server.AddTool(tool, func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		g.runs.Add(1)
		return textResult("purged"), nil
	})
}

// change offers purge again, and waits until the registry has read the list.
func (g *guarded) change(description string, dryRun bool) {
	g.offer(description, dryRun)
	addTool(g.server, "marker", "Shows that the list was read.", answers(""))
	eventually(g.t, "the list changed", func() bool { return g.Has("marker") })
}

func (g *guarded) waits() runtime.Pending {
	_, err := g.Call(g.t.Context(), "purge", nil)
	return pendingtest.Stored(g.t, err)
}

func TestApprovalHoldsOnlyWhileTheServersToolIsTheSame(t *testing.T) {
	for name, c := range map[string]struct {
		description string
		dryRun      bool
		want        error
		runs        int64
	}{
		"another tool joins":  {"Purges.", true, nil, 1},
		"another default":     {"Purges.", false, runtime.ErrDenied, 0},
		"another description": {"Purges the backups too.", true, runtime.ErrDenied, 0},
	} {
		check := func(t *testing.T, g *guarded, err error) {
			t.Helper()
			if !errors.Is(err, c.want) || g.runs.Load() != c.runs {
				t.Errorf("got %v after %d runs", err, g.runs.Load())
			}
		}
		t.Run(name+" while the call is pending", func(t *testing.T) {
			g := newGuarded(t, pendingtest.Later)
			p := g.waits()
			g.change(c.description, c.dryRun)
			outcome, err := g.Approve(t.Context(), p)
			must(t, err)
			check(t, g, outcome.Err)
		})
		t.Run(name+" while the approver decides", func(t *testing.T) {
			var g *guarded
			g = newGuarded(t, func(context.Context, runtime.Approval) (bool, error) {
				g.change(c.description, c.dryRun)
				return true, nil
			})
			_, err := g.Call(t.Context(), "purge", nil)
			check(t, g, err)
		})
	}
}

func TestPendingCallOutlastsItsToolsAbsence(t *testing.T) {
	g := newGuarded(t, pendingtest.Later)
	p := g.waits()
	g.server.RemoveTools("purge")
	eventually(t, "the tool left", func() bool { return !g.Has("purge") })
	_, err := g.Approve(t.Context(), p)
	pendingtest.Want(t, err, runtime.ErrUnknownTool)

	g.change("Purges.", true)
	outcome, err := g.Approve(t.Context(), p)
	if err != nil || string(outcome.JSON) != `"purged"` || g.runs.Load() != 1 {
		t.Errorf("got %s, %v, %v after %d runs", outcome.JSON, outcome.Err, err, g.runs.Load())
	}
}
