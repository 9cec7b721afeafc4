package pendingtest

import (
	"context"
	"encoding/json"
	"fmt"
	"testing"

	"github.com/toolgen/toolgen/runtime"
)

// RichResults returns results that have more than their JSON, by a name that a tool can have.
func RichResults() map[string]any {
	return map[string]any{
		"marks": []any{runtime.File{Name: "a.png", MediaType: "image/png", Data: []byte("png")}, runtime.Link{URI: "a:é", Name: "a"}},
		"blocks": runtime.Blocks(`{"content":[{"type":"image","mimeType":"image/png","data":"cG5n"},` + "\n" +
			`{"type":"resource_link","uri":"a:é","name":"a"}]}`),
	}
}

// Content returns all that a way out can read of res.
func Content(res runtime.Result) string {
	rest, files := res.SplitFiles(func(runtime.File) bool { return true })
	return fmt.Sprintf("%s, the files %s, the links %v and the blocks %s", rest, files, res.Links(), res.Blocks())
}

// keepsContent checks that an outcome has its files, links and blocks on another replica.
func keepsContent(t *testing.T, s *Service) {
	ctx, first, last := As(t, "owner"), s.Replicas[0], s.Replicas[len(s.Replicas)-1]
	for name, value := range RichResults() {
		tool := runtime.NewTool(name, "Gives.", nil, func(context.Context, json.RawMessage) (any, error) { return value, nil })
		tool.Confirm = true
		Want(t, first.Register(tool), nil)
		_, err := first.Call(ctx, name, nil)
		p := Stored(t, err)
		given, err := first.Approve(ctx, p)
		Want(t, err, nil)
		kept, err := last.OutcomeOf(ctx, p.ID)
		Want(t, err, nil)
		if got, want := Content(kept.Result), Content(given.Result); got != want || len(kept.Links()) != 1 {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}
