// Package gen turns annotated functions into generated code.
//
// [Load] reads packages and renders what each should hold. It changes nothing:
// [Package.Changes] compares that with the disk, and [Change.Apply] writes.
//
// Load takes a package through these stages:
//
//  1. resolve (patterns.go) finds its directory.
//  2. read (read.go) parses its files, and takes options from its go:generate line.
//  3. extractFromFiles (extract.go) loads its imports and type-checks it. Package loader then
//     makes a model of the tools, and package derive adds their schemas. This is done
//     once for most packages, and again for each way that build constraints change the tools.
//  4. render (render.go) has package emit write the model as Go.
//
// generate (generate.go) runs the last two.
package gen

import (
	"encoding/json"
	"go/token"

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
	// GoGenerate is set if go generate, run on the package here, runs toolgen on it.
	GoGenerate bool
	// Tools has the functions first, then the methods of each receiver. It has
	// those of every platform, but of other build tags only the ones that are set.
	Tools []Tool
	// Files are the generated files that it should have: one for each group of
	// builds whose tools differ. There are none if it failed.
	Files       []File
	Diagnostics []Diagnostic
}

// A Tool is an annotated function or method, or an exposed one.
type Tool struct {
	runtime.Definition
	// Func is its name in Go. That of an exposed method starts with the field's, as in Issues.Get.
	Func     string
	Receiver string // the name of its type, or "" for a function
	Pos      token.Position
	// Excluded is set if build constraints leave the tool out of the host's build.
	Excluded bool

	model *model.Tool
}

// A File is a generated file.
type File struct {
	Path    string
	Content []byte
}

// Failed reports whether the package's source has mistakes.
func (p *Package) Failed() bool { return model.Diagnostics(p.Diagnostics).Failed() }

func toolOf(t *model.Tool, recv *model.Receiver) Tool {
	out := Tool{Func: t.Selector(), Receiver: receiverType(recv), Pos: t.Pos, model: t}
	out.Definition = runtime.Definition{
		Name: t.Name, Title: t.Title, Description: t.Description, InputSchema: json.RawMessage(t.InputSchema.String()),
		Annotations: runtime.Annotations{
			ReadOnly: t.ReadOnly, Idempotent: t.Idempotent, Destructive: t.Destructive, OpenWorld: t.OpenWorld,
		},
		ReadOnly: t.ReadOnly, Confirm: t.Confirm || t.ConfirmIf != nil, Tags: t.Tags,
	}
	if t.Icon != "" {
		out.Icons = []runtime.Icon{{Source: t.Icon}}
	}
	if t.Meta != nil {
		out.Meta = t.Meta.Append(nil)
	}
	for _, example := range t.Examples {
		out.Examples = append(out.Examples, example.Arguments.Append(nil))
	}
	if t.OutputSchema != nil {
		out.OutputSchema = t.OutputSchema.Append(nil)
	}
	return out
}
