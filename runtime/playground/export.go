package playground

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/web"
	"github.com/toolgen/toolgen/runtime/provider"
	"github.com/toolgen/toolgen/runtime/rest"
)

// A format is one way to show defs[i]. It gets all of the caller's tools, since
// a provider's caps on strict mode hold for a whole request.
type format struct {
	name   string
	export func(defs []runtime.Definition, i int) (data []byte, notes []string, err error)
}

var formats = func() []format {
	all := []format{{"plain", func(defs []runtime.Definition, i int) ([]byte, []string, error) {
		data, err := json.Marshal(defs[i])
		return data, nil, err
	}}}
	for _, p := range provider.All() {
		all = append(all, providerFormat(p))
	}
	return append(all, documentFormat("openapi", rest.OpenAPI), documentFormat("watsonx", rest.Watsonx))
}()

func providerFormat(p *provider.Provider) format {
	return format{p.Name(), func(defs []runtime.Definition, i int) (data []byte, notes []string, err error) {
		var options []provider.Option
		// Another tool's fault must not keep this one from being shown.
		if whole, err := p.Export(defs); err == nil {
			for _, note := range whole.Notes {
				if note.Tool == defs[i].Name {
					notes, options = append(notes, "Not strict: "+note.Reason), []provider.Option{provider.NoStrict()}
				}
			}
		}
		list, err := p.Export(defs[i:i+1], options...)
		return list.JSON, notes, err
	}}
}

func documentFormat(name string, document func([]runtime.Definition, rest.Info) ([]byte, error)) format {
	return format{name, func(defs []runtime.Definition, i int) ([]byte, []string, error) {
		data, err := document(defs[i:i+1], rest.Info{})
		return data, nil, err
	}}
}

func formatNames() []string {
	names := make([]string, len(formats))
	for i, f := range formats {
		names[i] = f.name
	}
	return names
}

func (h *handler) export(ctx context.Context, w http.ResponseWriter, req *request) error {
	defs, err := h.reg.Definitions(ctx)
	if err != nil {
		return err
	}
	tool := slices.IndexFunc(defs, func(d runtime.Definition) bool { return d.Name == req.Tool })
	chosen := slices.Index(formatNames(), req.Format)
	if tool < 0 || chosen < 0 {
		return web.Refuse(http.StatusNotFound, "not_found", "this Run sees no tool %q in the format %q", req.Tool, req.Format)
	}
	data, notes, err := formats[chosen].export(defs, tool)
	if err != nil {
		return err
	}
	return web.WriteValue(w, struct {
		JSON  string   `json:"json"`
		Notes []string `json:"notes"`
	}{string(data), notes})
}
