// Package gen turns annotated functions into generated code.
//
// [Load] reads packages and renders what each should hold. It changes nothing:
// [Package.Changes] compares that with the disk, and [Change.Apply] writes.
package gen

import (
	"encoding/json"
	"go/token"
	"path/filepath"

	"github.com/toolgen/toolgen/gen/internal/derive"
	"github.com/toolgen/toolgen/gen/internal/emit"
	"github.com/toolgen/toolgen/gen/internal/loader"
	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/runtime"
)

// A Diagnostic is a mistake in the source, or with Warning set, advice.
type Diagnostic = model.Diagnostic

// A Package is what toolgen makes of one Go package.
type Package struct {
	Name, Path, Dir string
	// Options are those of its go:generate line, under those of the [Config].
	Options Options
	// Tools has the functions first, then the methods of each receiver.
	Tools []Tool
	// Files are the generated files that it should have. There are none if it failed.
	Files       []File
	Diagnostics []Diagnostic
}

// A Tool is an annotated function or method.
type Tool struct {
	runtime.Definition
	Func     string
	Receiver string // the name of its type, or "" for a function
	Pos      token.Position
}

// A File is a generated file.
type File struct {
	Path    string
	Content []byte
}

// Failed reports whether the package's source has mistakes.
func (p *Package) Failed() bool { return model.Diagnostics(p.Diagnostics).Failed() }

// build runs the steps from a type-checked package to its generated file.
func (p *Package) build(in loader.Input) {
	in.Func = p.Options.Func
	m, diags := loader.Load(in)
	diags = append(diags, derive.Schemas(m, p.Options.Strict)...)
	for _, set := range m.Sets {
		for _, t := range set.Tools {
			p.Tools = append(p.Tools, toolOf(t, set.Receiver))
		}
	}
	if len(p.Tools) > 0 && !diags.Failed() && !p.Failed() {
		declaredElsewhere(p.Dir, in, m.Declared)
		if content, err := emit.File(m, emit.Options{Func: p.Options.Func}); err != nil {
			diags.Errorf(p.Tools[0].Pos, "%v", err)
		} else {
			p.Files = append(p.Files, File{filepath.Join(p.Dir, p.Options.Output), content})
		}
	}
	p.Diagnostics = append(diags, p.Diagnostics...).Sorted()
}

func toolOf(t *model.Tool, recv *model.Receiver) Tool {
	out := Tool{Func: t.Func, Pos: t.Pos, Definition: runtime.Definition{
		Name: t.Name, Title: t.Title, Description: t.Description, InputSchema: json.RawMessage(t.InputSchema.String()),
		Annotations: runtime.Annotations{ReadOnly: t.ReadOnly, Idempotent: t.Idempotent}, Confirm: t.Confirm,
	}}
	if t.OutputSchema != nil {
		out.OutputSchema = t.OutputSchema.Append(nil)
	}
	if recv != nil {
		out.Receiver = recv.Type
	}
	return out
}
