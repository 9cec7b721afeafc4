// Package export lists the JSON formats that tool definitions can be written in.
// Both toolgen schema -format and the playground read this list.
package export

import (
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/mcpserver"
	"github.com/toolgen/toolgen/runtime/provider"
	"github.com/toolgen/toolgen/runtime/rest"
)

// A Format is the form in which one consumer takes tool definitions.
type Format struct {
	Name string
	// HasServer is set if the format names the server of [Options.Info].
	HasServer bool
	// Marshal returns the definitions as JSON, and a note for each tool that is not in strict mode.
	Marshal func([]runtime.Definition, Options) ([]byte, []provider.Note, error)
}

// Options are what some formats need besides the definitions.
type Options struct {
	Info     rest.Info         // for the formats that describe a REST server
	Provider []provider.Option // for the providers' formats
}

// Formats returns every format: one for each provider, and then the others.
func Formats() []Format {
	var all []Format
	for _, p := range provider.All() {
		all = append(all, providerFormat(p))
	}
	return append(all,
		Format{Name: "mcp", Marshal: marshalMCP},
		restFormat("openapi", rest.OpenAPI),
		restFormat("watsonx", rest.Watsonx),
	)
}

// Names returns the name of each format.
func Names() []string {
	var names []string
	for _, f := range Formats() {
		names = append(names, f.Name)
	}
	return names
}

// Named returns the format with that name.
func Named(name string) (Format, bool) {
	for _, f := range Formats() {
		if f.Name == name {
			return f, true
		}
	}
	return Format{}, false
}

func providerFormat(p *provider.Provider) Format {
	marshal := func(defs []runtime.Definition, o Options) ([]byte, []provider.Note, error) {
		list, err := p.Export(defs, o.Provider...)
		return list.JSON, list.Notes, err
	}
	return Format{Name: p.Name(), Marshal: marshal}
}

func restFormat(name string, describe func([]runtime.Definition, rest.Info) ([]byte, error)) Format {
	marshal := func(defs []runtime.Definition, o Options) ([]byte, []provider.Note, error) {
		data, err := describe(defs, o.Info)
		return data, nil, err
	}
	return Format{Name: name, HasServer: true, Marshal: marshal}
}

func marshalMCP(defs []runtime.Definition, _ Options) ([]byte, []provider.Note, error) {
	data, err := mcpserver.Export(defs)
	return data, nil, err
}
