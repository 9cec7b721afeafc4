package provider

import (
	"github.com/toolgen/toolgen/internal/wording"
	"github.com/toolgen/toolgen/runtime"
)

// Describe returns a tool's description followed by its examples, for a framework that has no field for them.
func Describe(def runtime.Definition) string {
	return wording.WithExamples(def.Description, def.Examples)
}
