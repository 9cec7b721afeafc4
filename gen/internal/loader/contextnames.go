package loader

import (
	"go/types"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/summary"
)

// withoutContext returns Foo for a method FooContext or FooWithContext whose name says only that it takes a context.
func (c client) withoutContext(method string, sig *types.Signature) (name string, found bool) {
	name, found = strings.CutSuffix(method, "Context")
	if !found || name == "" || name == "With" || !takesContext(sig) {
		return method, false
	}
	name, found = strings.CutSuffix(name, "With")
	// A context may also be what the method is about, as in a DeleteContext beside DeleteProject.
	hasTwin := slices.ContainsFunc(c.methods, func(m *types.Func) bool { return m.Name() == name && !takesContext(m.Signature()) })
	marked, unmarked := 0, 0
	for _, m := range c.methods {
		switch {
		case !takesContext(m.Signature()):
		case strings.HasSuffix(m.Name(), "Context"):
			marked++
		default:
			unmarked++
		}
	}
	isConvention := marked > 2*unmarked
	if !found && !hasTwin && !isConvention {
		return method, false
	}
	return name, true
}

func takesContext(sig *types.Signature) bool {
	return sig.Params().Len() > 0 && isContext(sig.Params().At(0).Type())
}

// dropContext takes the context out of such a method's description, unless the //toolgen:expose line states one.
// The tool's name keeps its ending, or it could change with the client's other methods.
func (c client) dropContext(e *exposure, fn *function) {
	_, found := c.withoutContext(fn.Func, fn.sig)
	if found && !hasKey([]line{e.options}, "description") {
		fn.Description = summary.WithoutContext(fn.Description)
	}
}
