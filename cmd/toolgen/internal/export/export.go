// Package export prints tools in the forms of toolgen schema -format.
package export

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/toolgen/toolgen/gen"
	"github.com/toolgen/toolgen/gen/compat"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/mcpserver"
	"github.com/toolgen/toolgen/runtime/provider"
	"github.com/toolgen/toolgen/runtime/rest"
)

// Settings are what some formats need beyond the tools.
type Settings struct{ Info rest.Info }

// A Format is one consumer's form.
type Format struct {
	Name      string
	HasServer bool // it reads Settings.Info
	// Render returns the text, and what there is to say of single tools.
	Render func([]compat.Tool, Settings) ([]byte, []gen.Diagnostic, error)
}

var formats = func() (all []Format) {
	for _, p := range provider.All() {
		all = append(all, Format{p.Name(), false, wire(func(defs []runtime.Definition, _ Settings) ([]byte, []provider.Note, error) {
			list, err := p.Export(defs)
			return list.JSON, list.Notes, err
		})})
	}
	document := func(write func([]runtime.Definition, rest.Info) ([]byte, error)) encoder {
		return func(defs []runtime.Definition, s Settings) ([]byte, []provider.Note, error) {
			data, err := write(defs, s.Info)
			return data, nil, err
		}
	}
	return append(all,
		Format{"mcp", false, wire(document(func(defs []runtime.Definition, _ rest.Info) ([]byte, error) { return mcpserver.Export(defs) }))},
		Format{"openapi", true, wire(document(rest.OpenAPI))},
		Format{"watsonx", true, wire(document(rest.Watsonx))},
		Format{"markdown", false, markdown},
	)
}()

// Names returns the name of each format.
func Names() (names []string) {
	for _, f := range formats {
		names = append(names, f.Name)
	}
	return names
}

// Named returns the format called name.
func Named(name string) (Format, bool) {
	if i := slices.Index(Names(), name); i >= 0 {
		return formats[i], true
	}
	return Format{}, false
}

type encoder func([]runtime.Definition, Settings) ([]byte, []provider.Note, error)

// wire makes a JSON format in which a tool is known by its name alone.
func wire(encode encoder) func([]compat.Tool, Settings) ([]byte, []gen.Diagnostic, error) {
	return func(tools []compat.Tool, s Settings) (text []byte, notes []gen.Diagnostic, err error) {
		defs, named := make([]runtime.Definition, len(tools)), map[string]compat.Tool{}
		for i, t := range tools {
			if first, taken := named[t.Name]; taken {
				notes = append(notes, gen.Diagnostic{Pos: t.Pos, Message: fmt.Sprintf("%s.%s has the tool name %q, as %s.%s has", t.Owner(), t.Func, t.Name, first.Owner(), first.Func)})
			} else {
				defs[i], named[t.Name] = t.Definition, t
			}
		}
		if notes != nil {
			return nil, notes, errors.New("in this format each tool needs a name of its own: give one another with name=, or print the packages one at a time")
		}
		data, remarks, err := encode(defs, s)
		if err != nil {
			return nil, nil, err
		}
		for _, r := range remarks {
			notes = append(notes, gen.Diagnostic{Pos: named[r.Tool].Pos, Message: fmt.Sprintf("%s is not in strict mode: %s", r.Tool, r.Reason), Warning: true})
		}
		var out bytes.Buffer
		err = json.Indent(&out, bytes.TrimSpace(data), "", "  ")
		return append(out.Bytes(), '\n'), notes, err
	}
}
