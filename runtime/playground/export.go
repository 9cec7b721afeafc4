package playground

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/export"
	"github.com/toolgen/toolgen/runtime/internal/web"
	"github.com/toolgen/toolgen/runtime/provider"
)

// plainFormat shows a definition as the registry lists it.
const plainFormat = "plain"

func formatNames() []string { return append([]string{plainFormat}, export.Names()...) }

// An exported is one tool's definition in one format.
type exported struct {
	JSON  string   `json:"json"`
	Notes []string `json:"notes"`
}

func (h *handler) export(ctx context.Context, w http.ResponseWriter, req *request) error {
	defs, err := h.reg.Definitions(ctx)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(defs, func(d runtime.Definition) bool { return d.Name == req.Tool })
	if i < 0 || !slices.Contains(formatNames(), req.Format) {
		return web.Refuse(http.StatusNotFound, "not_found", "this Run sees no tool %q in the format %q", req.Tool, req.Format)
	}
	data, notes, err := exportOne(req.Format, defs[i], defs)
	if err != nil {
		return err
	}
	return web.WriteValue(w, exported{JSON: string(data), Notes: notes})
}

// exportOne returns def in the named format. A provider's caps on strict mode hold
// for a whole request, so whether def is strict depends on all of the caller's tools.
func exportOne(name string, def runtime.Definition, all []runtime.Definition) (data []byte, notes []string, err error) {
	if name == plainFormat {
		data, err = json.Marshal(def)
		return data, nil, err
	}
	format, _ := export.Named(name)
	var options export.Options
	_, allNotes, _ := format.Marshal(all, options) // another tool's fault must not keep this one from being shown
	for _, note := range allNotes {
		if note.Tool == def.Name {
			notes = append(notes, "Not strict: "+note.Reason)
			options.Provider = []provider.Option{provider.NoStrict()}
		}
	}
	data, _, err = format.Marshal([]runtime.Definition{def}, options)
	return data, notes, err
}
