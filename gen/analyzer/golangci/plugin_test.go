package golangci_test

import (
	"fmt"
	"log"
	"path/filepath"
	"strings"
	"testing"

	"github.com/golangci/plugin-module-register/register"
	"golang.org/x/tools/go/analysis/analysistest"

	_ "github.com/toolgen/toolgen/gen/analyzer/golangci"
)

func TestSettingsReachTheAnalyzer(t *testing.T) {
	newPlugin, err := register.GetPlugin("toolgen")
	if err != nil {
		t.Fatal(err)
	}
	if _, err := newPlugin(map[string]any{"provider": "openai"}); err == nil || !strings.Contains(err.Error(), `"provider"`) {
		t.Errorf("an unknown setting gave %v", err)
	}
	plugin, err := newPlugin(map[string]any{"providers": []string{"openai"}, "max-bytes": 200})
	if err != nil {
		t.Fatal(err)
	}
	analyzers, err := plugin.BuildAnalyzers()
	if err != nil {
		t.Fatal(err)
	}
	analysistest.Run(t, filepath.Join(analysistest.TestData(), "../../testdata"), analyzers[0], "./advice")
}

// Golangci-lint finds the plugin by its name, and hands it the settings from .golangci.yml.
func Example() {
	newPlugin, err := register.GetPlugin("toolgen")
	if err != nil {
		log.Fatal(err)
	}
	_, err = newPlugin(map[string]any{"max-bytes": -1})
	fmt.Println(err)
	// Output: max-bytes must be positive, got -1
}
