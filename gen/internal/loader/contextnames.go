package loader

import (
	"go/types"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/model"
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

// dropContext takes the context out of such a method's description, and asks for the tool's name without it.
// What the //toolgen:expose line states is left as it is.
func (l *loader) dropContext(c client, e *exposure, fn *function) {
	operation, found := c.withoutContext(fn.Func, fn.sig)
	if !found {
		return
	}
	options := []line{e.options}
	if !hasKey(options, "description") {
		fn.Description = summary.WithoutContext(fn.Description)
	}
	isNamed := hasKey(options, "name") || hasKey(options, "")
	// The struct's own method of that name may be a tool, which has not been loaded yet.
	_, isWrapped := directMember(c.owner, l.Types, operation).(*types.Func)
	if !isNamed && !isWrapped {
		prefix := strings.TrimSuffix(fn.Name, model.SnakeCase(fn.Func))
		c.shortNames[fn.Tool] = prefix + model.SnakeCase(operation)
	}
}

// shortenNames gives each tool its short name, unless another tool of its set has that name or wants it too.
func (l *loader) shortenNames(shortNames map[*model.Tool]string) {
	if len(shortNames) == 0 {
		return
	}
	for _, set := range l.pkg.Sets {
		claims := map[string]int{}
		for _, t := range set.Tools {
			claims[t.Name]++
			claims[shortNames[t]]++
		}
		for _, t := range set.Tools {
			short := shortNames[t]
			if short == "" || claims[short] > 1 {
				continue
			}
			if rest, ok := strings.CutPrefix(t.Description, t.Name+" "); ok {
				t.Description = short + " " + rest
			}
			t.Name = short
		}
	}
}
