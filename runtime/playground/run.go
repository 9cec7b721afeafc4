package playground

import (
	"cmp"
	"encoding/json"
	"net/http"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/runvars"
	"github.com/toolgen/toolgen/internal/schema"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/web"
)

// A pageRun is the part of a Run that the page edits.
type pageRun struct {
	ID   string `json:"id"`
	User string `json:"user"`
	Vars string `json:"vars"` // a JSON object, as typed
}

// showRun returns run for the page. It has an ID, so that repeated calls share the cache.
func showRun(run *runtime.Run) pageRun {
	vars := map[string]*jsontree.Value{}
	for name, value := range run.Vars {
		if shown := treeOf(value); shown != nil {
			vars[name] = shown
		}
	}
	return pageRun{ID: cmp.Or(run.ID, "playground"), User: run.User, Vars: treeOf(vars).String()}
}

// treeOf returns value's JSON, or nil if it has none.
func treeOf(value any) *jsontree.Value {
	text, err := json.Marshal(value)
	if err != nil {
		return nil
	}
	tree, _ := jsontree.Parse(string(text))
	markFloats(tree, value)
	return tree
}

// markFloats writes each whole float64 of value as 4.0 in its tree, since 4 would come back as an int.
func markFloats(tree *jsontree.Value, value any) {
	switch value := value.(type) {
	case float64:
		if tree.Is(jsontree.Number) && !strings.ContainsAny(tree.Text, ".e") {
			tree.Text += ".0"
		}
	case []any:
		for i, item := range tree.Elements() {
			markFloats(item, value[i])
		}
	case map[string]any:
		for _, m := range tree.Entries() {
			markFloats(m.Value, value[m.Key])
		}
	}
}

// applyTo returns base with the page's edits. A variable that the page left as it
// was, or could not be shown, keeps its Go value and type.
func (p pageRun) applyTo(base *runtime.Run) (*runtime.Run, error) {
	vars, err := jsontree.Parse(cmp.Or(strings.TrimSpace(p.Vars), "{}"))
	if err != nil {
		return nil, web.Refuse(http.StatusBadRequest, "invalid_run", "%v", err)
	}
	if !vars.Is(jsontree.Object) {
		const message = "the variables must be a JSON object, got %s"
		return nil, web.Refuse(http.StatusBadRequest, "invalid_run", message, schema.Show(vars))
	}
	run := &runtime.Run{ID: p.ID, User: p.User, Vars: runvars.From(vars), Credentials: base.Credentials}
	for name, value := range base.Vars {
		shown, typed := treeOf(value), vars.Get(name)
		if shown == nil || typed != nil && typed.String() == shown.String() {
			run.Vars[name] = value
		}
	}
	return run, nil
}
