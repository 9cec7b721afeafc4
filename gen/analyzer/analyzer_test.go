package analyzer_test

import (
	"fmt"
	"testing"

	"golang.org/x/tools/go/analysis/analysistest"

	"github.com/toolgen/toolgen/gen/analyzer"
)

func TestFixes(t *testing.T) {
	analysistest.RunWithSuggestedFixes(t, analysistest.TestData(), analyzer.Analyzer, "./fixes")
}

func TestAdvice(t *testing.T) {
	analysistest.Run(t, analysistest.TestData(), analyzer.New(analyzer.Settings{Providers: []string{"openai"}, MaxBytes: 200}), "./advice")
}

func TestBudget(t *testing.T) {
	analysistest.Run(t, analysistest.TestData(), analyzer.Analyzer, "./budget")
}

func TestMistakesInOtherFiles(t *testing.T) {
	analysistest.Run(t, analysistest.TestData(), analyzer.Analyzer, "./elsewhere")
}

func ExampleNew() {
	a := analyzer.New(analyzer.Settings{Providers: []string{"openai"}, Budget: 2000})
	fmt.Println(a.Name, a.Flags.Lookup("budget").Value)
	// Output: toolgen 2000
}
