package mcpclient

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/jsontree"
)

// Limits on one server's list. The tools past them are left out.
const (
	maxTools     = 10_000
	maxPages     = 10_000
	maxListBytes = 64 << 20
)

// A listedTool is one entry of a server's list.
type listedTool struct {
	name       string
	definition *jsontree.Value
	digest     [sha256.Size]byte // of the definition
	rounded    bool              // its numbers have been through a float64
}

// A page is a result of tools/list. Each tool is read by itself, so that a bad one spoils no other.
type page struct {
	Tools      []json.RawMessage `json:"tools"`
	NextCursor string            `json:"nextCursor"`
	bytes      int
	rounded    bool
}

// list returns the server's tools, each name once.
func (s *session) list(ctx context.Context) ([]listedTool, error) {
	var tools []listedTool
	names, cursors := map[string]bool{}, map[string]bool{"": true}
	cursor, size, unreadable := "", 0, 0
	defer func() {
		if unreadable > 0 {
			s.logger.WarnContext(ctx, "outside tools that have no name or cannot be read are left out", "count", unreadable)
		}
	}()
	for {
		p, err := s.page(ctx, cursor)
		if err != nil {
			return nil, fmt.Errorf("listing the tools of %s: %w", s.server, err)
		}
		for _, raw := range p.Tools {
			definition, err := parseLeniently(raw)
			name := definition.Get("name")
			switch {
			case err != nil || !name.Is(jsontree.String):
				unreadable++
			case names[name.Text]: // pages overlap when the list changes between them
			case len(tools) == maxTools:
				s.logger.WarnContext(ctx, "an outside server has too many tools, and the rest are left out", "limit", maxTools)
				return tools, nil
			default:
				names[name.Text] = true
				tools = append(tools, listedTool{strings.Clone(name.Text), definition, sha256.Sum256(raw), p.rounded})
			}
		}
		cursor, size = p.NextCursor, size+p.bytes
		switch {
		case cursor == "":
			return tools, nil
		case cursors[cursor]:
			s.logger.WarnContext(ctx, "an outside server's list of tools goes in a circle, and was read once")
			return tools, nil
		case len(cursors) >= maxPages || size >= maxListBytes:
			s.logger.WarnContext(ctx, "an outside server's list of tools is too long, and the rest is left out",
				"pages", len(cursors), "bytes", size)
			return tools, nil
		}
		cursors[cursor] = true
	}
}

func (s *session) page(ctx context.Context, cursor string) (page, error) {
	var answer reply
	result, err := s.sdk.ListTools(withReply(ctx, &answer), &mcp.ListToolsParams{Cursor: cursor})
	got := answer.take()
	p := page{rounded: got.result == nil}
	switch {
	case got.result != nil: // even if the SDK could not decode it
	case err == nil:
		got.result, _ = json.Marshal(result) // it has just been decoded
	case s.hasNoTools(err):
		return p, nil
	default:
		return p, err
	}
	p.bytes = len(got.result)
	err = json.Unmarshal(got.result, &p)
	return p, err
}

// hasNoTools reports whether the error of tools/list is that of a server with only resources or prompts.
func (s *session) hasNoTools(err error) bool {
	capabilities := s.sdk.InitializeResult().Capabilities
	return (capabilities == nil || capabilities.Tools == nil) && isAnswer(err)
}

// parseLeniently reads JSON as JavaScript and Python do: of repeated keys the last counts, and half a character is replaced.
func parseLeniently(data []byte) (*jsontree.Value, error) {
	if v, err := jsontree.Parse(jsontext.View(data)); err == nil {
		return v, nil
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var value any
	if err := decoder.Decode(&value); err != nil {
		return nil, err
	}
	mended, _ := json.Marshal(value) // it has just been decoded
	return jsontree.Parse(jsontext.View(mended))
}
