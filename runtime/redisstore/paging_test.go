//go:build unix

package redisstore_test

import (
	"context"
	"encoding/json"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/paging"
)

func TestReplicasShareLongResults(t *testing.T) {
	a, b := pair(t, func(tool *runtime.Tool) { tool.Idempotent = runtime.NotIdempotent })
	a.fn = func(context.Context, json.RawMessage) (any, error) {
		return map[string]string{"text": strings.Repeat("é ", 1<<20) + "end"}, nil
	}
	first, err := paging.Registry(a.Registry, nil)
	must(t, err)
	second, err := paging.Registry(b.Registry, nil)
	must(t, err)

	for _, run := range []*runtime.Run{{User: "ann", ID: "r"}, {User: "ann"}} {
		ctx := runtime.WithRun(t.Context(), run)
		res, err := first.Call(ctx, "read", nil)
		must(t, err)
		var sent struct {
			Note struct{ Handle string } `json:"_shortened"`
		}
		must(t, json.Unmarshal(res.JSON, &sent))
		args := []byte(`{"handle":"` + sent.Note.Handle + `","pointer":"/text","start":2097152}`)

		res, err = second.Call(ctx, paging.ReadTool, args)
		if want := `{"value":"end","total":2097155}`; string(res.JSON) != want {
			t.Errorf("the other replica reads %s, %v", res.JSON, err)
		}
		if _, err := second.Call(runtime.WithRun(ctx, &runtime.Run{User: "bob", ID: run.ID}), paging.ReadTool, args); err == nil {
			t.Error("another user can read the result")
		}
		must(t, second.ForgetRun(ctx, run))
		if _, err := first.Call(ctx, paging.ReadTool, args); err == nil {
			t.Error("the result can be read after the other replica forgot its Run")
		}
	}
}
