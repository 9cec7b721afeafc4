// Package analyzer reports the generator's diagnostics through go vet,
// golangci-lint and any other driver of go/analysis, with advice on the tools' quality.
package analyzer

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/toolgen/toolgen/gen"
	"github.com/toolgen/toolgen/internal/suggest"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/provider"
)

// Analyzer has the default settings, and a flag for each.
var Analyzer = New(Settings{})

// Settings choose the advice that is given.
type Settings struct {
	// Providers are those whose strict mode each tool should fit.
	Providers []string `json:"providers"`
	// Budget is the tokens that a definition may take. Zero means the -budget of
	// the package's go:generate line, or else [gen.DefaultBudget].
	Budget int `json:"budget"`
	// MaxBytes, if set, is a limit in bytes that holds in place of Budget.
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
	if s.Budget < 0 {
		return fmt.Errorf("budget must be positive, got %d", s.Budget)
	}
	if s.MaxBytes < 0 {
		return fmt.Errorf("max-bytes must be positive, got %d", s.MaxBytes)
	}
	return nil
}

// New returns an analyzer with the settings.
func New(s Settings) *analysis.Analyzer {
	a := &analysis.Analyzer{
		Name: "toolgen",
		Doc: "check //toolgen: directives and the functions that they mark\n\n" +
			"It reports what would stop go generate and, as warnings, an undocumented parameter,\n" +
			"an oversized definition, and a schema that a chosen provider cannot take in strict mode.",
		Run: func(pass *analysis.Pass) (any, error) { return nil, s.run(pass) },
		// A package that calls Tools() does not compile until it has been generated.
		RunDespiteErrors: true,
	}
	a.Flags.IntVar(&s.Budget, "budget", s.Budget, "warn of a definition that takes more tokens (default: the package's -budget, or 4000)")
	a.Flags.IntVar(&s.MaxBytes, "max-bytes", s.MaxBytes, "warn of a definition that takes more bytes, in place of -budget")
	a.Flags.BoolVar(&s.NoAdvice, "no-advice", s.NoAdvice, "report only the mistakes that stop generation")
	const providersUsage = "warn of a tool that these providers, separated by commas, cannot take in strict mode"
	a.Flags.Func("providers", providersUsage, func(list string) error {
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
	diags := slices.Concat(p.Diagnostics, p.CheckBudget(gen.Budget{Tokens: s.Budget, Bytes: s.MaxBytes}))
	// The schema of a tool with a mistake is not the one that was meant.
	if !p.Failed() && !s.NoAdvice {
		for _, t := range p.Tools {
			diags = append(diags, s.providerAdvice(t)...)
		}
	}
	for _, d := range diags {
		if !d.Warning || !s.NoAdvice {
			report(pass, p, d)
		}
	}
	return nil
}

// providerAdvice warns of each chosen provider that cannot take the tool in strict mode.
func (s *Settings) providerAdvice(t gen.Tool) (diags []gen.Diagnostic) {
	warnf := func(format string, args ...any) {
		diags = append(diags, gen.Diagnostic{Pos: t.Pos, Message: fmt.Sprintf(format, args...), Warning: true})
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
