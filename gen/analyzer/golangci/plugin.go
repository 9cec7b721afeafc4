// Package golangci registers the analyzer as the golangci-lint module plugin
// "toolgen". Its settings are those of [analyzer.Settings].
package golangci

import (
	"github.com/golangci/plugin-module-register/register"
	"golang.org/x/tools/go/analysis"

	"github.com/toolgen/toolgen/gen/analyzer"
)

func init() {
	register.Plugin("toolgen", func(raw any) (register.LinterPlugin, error) {
		settings, err := register.DecodeSettings[analyzer.Settings](raw)
		if err != nil {
			return nil, err
		}
		return plugin{settings}, settings.Validate()
	})
}

type plugin struct{ settings analyzer.Settings }

func (p plugin) BuildAnalyzers() ([]*analysis.Analyzer, error) {
	return []*analysis.Analyzer{analyzer.New(p.settings)}, nil
}

func (plugin) GetLoadMode() string { return register.LoadModeTypesInfo }
