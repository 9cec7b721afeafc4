package mcpclient

import (
	"cmp"
	"context"
	"encoding/json"
	"log/slog"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/mcpclient/internal/adapt"
)

// Tools returns the tools of a session's server as they are now. A registry takes them all,
// unless it has one of their names. What is left to the server is logged to slog.Default.
//
// The SDK shows a server's notifications and the exact digits of its numbers only to whoever
// opened the session, so list changes and progress need [Connect].
func Tools(ctx context.Context, clientSession *mcp.ClientSession) ([]runtime.Tool, error) {
	s := &session{sdk: clientSession, server: serverName(clientSession)}
	s.logger = slog.Default().With("server", s.server)
	list, err := s.list(ctx)
	if err != nil {
		return nil, err
	}
	names := newNamer("", func(string) bool { return true })
	names.assign(s.server, list)
	tools := make([]runtime.Tool, len(list))
	for i, listed := range list {
		tools[i] = listed.tool(ctx, names.given[listed.name], s.call, s.logger)
	}
	return tools, nil
}

func serverName(s *mcp.ClientSession) string {
	if result := s.InitializeResult(); result != nil && result.ServerInfo != nil && result.ServerInfo.Name != "" {
		return jsontext.Shorten(result.ServerInfo.Name, 100)
	}
	return "outside"
}

// A callFunc calls the tool that a server knows as name, and returns what a [runtime.Func] does.
type callFunc func(ctx context.Context, name string, args json.RawMessage) (any, error)

// tool returns l as a registry takes it, and logs what that leaves to the server.
func (l listedTool) tool(ctx context.Context, name string, call callFunc, logger *slog.Logger) runtime.Tool {
	def := l.definition
	input := adapt.Input(def.Get("inputSchema"), l.rounded)
	output := adapt.Output(def.Get("outputSchema"), l.rounded)
	if left := slices.Concat(input.Left, output.Left); len(left) > 0 {
		logger.InfoContext(ctx, "some checks of an outside tool are left to its server", "tool", name, "checks", strings.Join(left, "; "))
	}
	annotations := def.Get("annotations")
	title := cmp.Or(text(def.Get("title")), text(annotations.Get("title")))
	original := l.name // so that the function does not keep the definition alive
	return runtime.Tool{
		Name:         name,
		Title:        title,
		Description:  cmp.Or(text(def.Get("description")), title, text(def.Get("name")), name),
		InputSchema:  input.JSON,
		OutputSchema: output.JSON,
		Icons:        iconsOf(def.Get("icons")),
		Hints: runtime.Annotations{
			ReadOnly:    annotations.Get("readOnlyHint").IsTrue(),
			Idempotent:  annotations.Get("idempotentHint").IsTrue(),
			Destructive: optionalFlag(annotations.Get("destructiveHint")),
			OpenWorld:   optionalFlag(annotations.Get("openWorldHint")),
		},
		Remote: true,
		Func:   func(ctx context.Context, args json.RawMessage) (any, error) { return call(ctx, original, args) },
	}
}

func text(v *jsontree.Value) string {
	return strings.Clone(jsontext.Shorten(strings.TrimSpace(v.Str()), adapt.MaxText))
}

func optionalFlag(v *jsontree.Value) *bool {
	if !v.Is(jsontree.Bool) {
		return nil
	}
	return new(v.IsTrue())
}

// iconsOf returns the icons that a client can safely show.
func iconsOf(list *jsontree.Value) (icons []runtime.Icon) {
	for _, item := range list.Elements() {
		var icon runtime.Icon
		err := json.Unmarshal(item.Append(nil), &icon)
		if err == nil && (strings.HasPrefix(icon.Source, "https://") || strings.HasPrefix(icon.Source, "data:image/")) {
			icons = append(icons, icon)
		}
	}
	return icons
}
