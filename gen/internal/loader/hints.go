package loader

import (
	"go/ast"
	"go/token"
	"go/types"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/jsontree"
)

// exampleHint returns a hint at the form of an argument that only its own method knows, or nil.
// It is shown under "examples", so a wrong guess refuses nothing.
func (l *loader) exampleHint(t *model.Type, named *types.Named, dir direction) *jsontree.Value {
	if dir == inResults || t.As != nil || t.Kind != model.JSON && t.Kind != model.Text {
		return nil
	}
	if layout := l.timeLayout(t, named); layout != "" {
		return jsontree.NewString(time.Date(2030, time.January, 31, 9, 30, 0, 0, time.UTC).Format(layout))
	}
	if t.Kind == model.Text {
		return nil
	}
	// With no method to write it, its reader takes at least what encoding/json writes.
	isWrittenAsItIs := leafKind(named, inResults) == model.Invalid
	switch u := named.Underlying().(type) {
	case *types.Basic:
		if isWrittenAsItIs && u.Info()&types.IsBoolean != 0 {
			return jsontree.NewBool(true)
		}
		// A number with constants is more likely read by their names.
		if isWrittenAsItIs && u.Info()&types.IsNumeric != 0 && len(l.constantsOfType(named)) == 0 {
			return jsontree.NewInt(1)
		}
	case *types.Struct:
		for i := range u.NumFields() {
			// With no json tags, its fields are more likely a wrapper's than an object's.
			if tag := reflect.StructTag(u.Tag(i)); tag.Get("json") != "" && !isSkipped(tag) {
				return jsontree.NewObject()
			}
		}
	}
	return nil
}

var standardLayouts = map[string]string{
	"RFC3339": time.RFC3339, "RFC3339Nano": time.RFC3339, "RFC1123": time.RFC1123, "RFC1123Z": time.RFC1123Z,
	"DateOnly": time.DateOnly, "DateTime": time.DateTime, "TimeOnly": time.TimeOnly,
}

// timeLayout returns the first layout of package time that the methods of a foreign type mention, or "".
func (l *loader) timeLayout(t *model.Type, named *types.Named) string {
	if !t.Foreign {
		return "" // its author is asked for a //toolgen:type line, and the generator reads no bodies of the package's own
	}
	for _, name := range []string{"UnmarshalJSON", "UnmarshalText", "MarshalJSON", "MarshalText"} {
		method, _, _ := types.LookupFieldOrMethod(named, true, nil, name)
		if method == nil {
			continue
		}
		d := l.declOf(method)
		if fn, ok := d.node.(*ast.FuncDecl); ok && fn.Body != nil {
			if layout := layoutIn(fn.Body, valueSpecs(d.file)); layout != "" {
				return layout
			}
		}
	}
	return ""
}

// layoutIn returns the first layout in some syntax, or in one of specs that it names.
func layoutIn(root ast.Node, specs map[string]*ast.ValueSpec) string {
	for node := range ast.Preorder(root) {
		layout := ""
		switch node := node.(type) {
		case *ast.SelectorExpr:
			if types.ExprString(node.X) == "time" {
				layout = standardLayouts[node.Sel.Name]
			}
		case *ast.BasicLit:
			text, _ := strconv.Unquote(node.Value)
			if node.Kind == token.STRING && strings.Contains(text, "2006") && !strings.Contains(text, "%") {
				layout = strings.Trim(text, `"`)
			}
		case *ast.Ident:
			if spec := specs[node.Name]; spec != nil {
				layout = layoutIn(spec, nil)
			}
		}
		if layout != "" {
			return layout
		}
	}
	return ""
}

// valueSpecs returns the declarations of a file's constants and variables, by name.
func valueSpecs(file *ast.File) map[string]*ast.ValueSpec {
	specs := map[string]*ast.ValueSpec{}
	eachDecl(file, func(d decl) {
		if spec, ok := d.node.(*ast.ValueSpec); ok && specs[d.name] == nil {
			specs[d.name] = spec
		}
	})
	return specs
}
