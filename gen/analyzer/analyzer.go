// Package analyzer reports the generator's diagnostics through go vet,
// golangci-lint and any other driver of go/analysis, with advice on the tools' quality.
package analyzer

import (
	"fmt"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/toolgen/toolgen/gen"
	"github.com/toolgen/toolgen/internal/suggest"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/provider"
)

// Analyzer has the default settings, and a flag for each.
var Analyzer = New(Settings{})

// DefaultMaxBytes is the size above which a definition is oversized.
const DefaultMaxBytes = 8 << 10

// Settings choose the advice that is given.
type Settings struct {
	// Providers are those whose strict mode each tool should fit.
	Providers []string `json:"providers"`
	// MaxBytes bounds a tool's name, description and input schema together. Zero means [DefaultMaxBytes].
	MaxBytes int `json:"max-bytes"`
	// NoAdvice leaves only the mistakes that stop generation.
	NoAdvice bool `json:"no-advice"`
}

// Validate reports a setting that cannot be used.
func (s Settings) Validate() error {
	var known []string
	for _, p := range provider.All() {
		known = append(known, p.Name())
	}
	for _, name := range s.Providers {
		if _, ok := provider.Named(name); !ok {
			return fmt.Errorf("the provider %q is not one of %s%s", name, strings.Join(known, ", "), suggest.Hint(name, known))
		}
	}
	if s.MaxBytes < 0 {
		return fmt.Errorf("max-bytes must be positive, got %d", s.MaxBytes)
	}
	return nil
}

// New returns an analyzer with the settings.
func New(s Settings) *analysis.Analyzer {
	if s.MaxBytes == 0 {
		s.MaxBytes = DefaultMaxBytes
	}
	a := &analysis.Analyzer{
		Name: "toolgen",
		Doc: "check //toolgen: directives and the functions that they mark\n\n" +
			"It reports what would stop go generate and, as warnings, an undocumented parameter,\n" +
			"an oversized definition, and a schema that a chosen provider cannot take in strict mode.",
		Run: func(pass *analysis.Pass) (any, error) { return nil, s.run(pass) },
		// A package that calls Tools() does not compile until it has been generated.
		RunDespiteErrors: true,
	}
	a.Flags.IntVar(&s.MaxBytes, "max-bytes", s.MaxBytes, "warn of a tool whose name, description and input schema take more bytes")
	a.Flags.BoolVar(&s.NoAdvice, "no-advice", s.NoAdvice, "report only the mistakes that stop generation")
	a.Flags.Func("providers", "warn of a tool that these providers, separated by commas, cannot take in strict mode", func(list string) error {
		s.Providers = strings.FieldsFunc(list, func(r rune) bool { return r == ',' || r == ' ' })
		return s.Validate()
	})
	return a
}

func (s *Settings) run(pass *analysis.Pass) error {
	if err := s.Validate(); err != nil {
		return err
	}
	p, err := load(pass)
	if err != nil {
		return err
	}
	diags := p.Diagnostics
	// The schema of a tool with a mistake is not the one that was meant.
	if !p.Failed() && !s.NoAdvice {
		for _, t := range p.Tools {
			diags = append(diags, s.advice(t)...)
		}
	}
	for _, d := range diags {
		if !d.Warning || !s.NoAdvice {
			report(pass, p, d)
		}
	}
	return nil
}

func (s *Settings) advice(t gen.Tool) (diags []gen.Diagnostic) {
	warnf := func(format string, args ...any) {
		diags = append(diags, gen.Diagnostic{Pos: t.Pos, Message: fmt.Sprintf(format, args...), Warning: true})
	}
	if size := len(t.Name) + len(t.Description) + len(t.InputSchema); size > s.MaxBytes {
		warnf("the definition of %s takes %d bytes, more than %d, and goes with every request; shorten its text or split it", t.Name, size, s.MaxBytes)
	}
	for _, name := range s.Providers {
		p, _ := provider.Named(name) // Validate has found it
		list, err := p.Export([]runtime.Definition{t.Definition})
		if err != nil {
			warnf("%v", err)
		}
		for _, note := range list.Notes {
			warnf("%s cannot take %s in strict mode: %s", name, t.Name, note.Reason)
		}
	}
	return diags
}
