// Toolgen-vet runs toolgen's analyzer, on packages or as go vet's -vettool.
package main

import (
	"golang.org/x/tools/go/analysis/singlechecker"

	"github.com/toolgen/toolgen/gen/analyzer"
)

func main() { singlechecker.Main(analyzer.Analyzer) }
