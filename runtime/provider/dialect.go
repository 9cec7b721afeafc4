package provider

import (
	"regexp"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
	"github.com/toolgen/toolgen/runtime/internal/translate"
)

// dialect completes what a provider takes in one mode with the rules that hold for all providers.
func dialect(target translate.Target) *translate.Target {
	target.References = translate.InDefs
	target.MaxInlined = 2000
	target.PlainRoot = true
	target.PlainShapes = target.Keeps != nil
	target.Refuses = isRefusedByAll
	return &target
}

// isRefusedByAll finds what services refuse or misread in any mode: a number of 2^53 or more, and an old draft's tuple.
func isRefusedByAll(_, _ *jsontree.Value, keyword jsontree.Member) bool {
	if schema.Find(keyword.Key).HoldsSchemas() {
		return keyword.Key == "items" && keyword.Value.Is(jsontree.Array)
	}
	return translate.Contains(keyword.Value, translate.IsLarge)
}

func isScalar(v *jsontree.Value) bool { return v.Kind != jsontree.Array && v.Kind != jsontree.Object }

// unsupportedSyntax finds what the grammar compilers of strict modes refuse in a pattern: word boundaries and long repeats.
var unsupportedSyntax = regexp.MustCompile(`\\[bB]|\{(\d*,)?\d{3}`)

func isStrictPattern(v *jsontree.Value) bool { return !unsupportedSyntax.MatchString(v.Text) }
