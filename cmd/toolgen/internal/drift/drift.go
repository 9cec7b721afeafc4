// Package drift says how a generated file differs from what it should be.
package drift

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/toolgen/toolgen/gen"
	"github.com/toolgen/toolgen/internal/jsontree"
)

// Diff returns the change as the hunks of a unified diff.
func Diff(c gen.Change) string {
	_, hunks, _ := strings.Cut(string(diff.Diff("old", c.Old, "new", c.New)), "+++ new\n")
	return hunks
}

// A Difference is one thing that a change does to a tool.
type Difference struct {
	Tool string `json:"tool"`
	// Field is "" for the whole tool, or as in description or inputSchema/properties/query/minLength.
	Field string `json:"field,omitempty"`
	Kind  string `json:"kind"` // "added", "removed" or "changed"
	// Old and New are the values, as JSON. One that is Go code is a string.
	Old string `json:"old,omitempty"`
	New string `json:"new,omitempty"`
}

func (d Difference) String() string {
	switch {
	case d.Field == "":
		return fmt.Sprintf("%s: tool %s", d.Tool, d.Kind)
	case d.Kind == "changed" && d.Old != "":
		return fmt.Sprintf("%s: %s changed from %s to %s", d.Tool, d.Field, d.Old, d.New)
	}
	return fmt.Sprintf("%s: %s %s", d.Tool, d.Field, d.Kind)
}

// Differences says which tools the change adds, removes and alters. There are
// none if only shared code differs, or if the old file does not parse.
func Differences(c gen.Change) (found []Difference) {
	before, parsed := toolsIn(c.Old)
	after, _ := toolsIn(c.New)
	if !parsed {
		return nil
	}
	eachKey(before, after, func(key string, oldValue, newValue *jsontree.Value) {
		_, tool, _ := strings.Cut(key, " ")
		compareJSON("", oldValue, newValue, func(d Difference) {
			d.Tool = tool
			found = append(found, d)
		})
	})
	return found
}

// eachKey visits each key of two objects, with nil for the side that lacks it.
func eachKey(before, after *jsontree.Value, visit func(key string, oldValue, newValue *jsontree.Value)) {
	unmatched := map[string]*jsontree.Value{}
	for _, m := range before.Members {
		unmatched[m.Key] = m.Value
	}
	for _, m := range after.Members {
		visit(m.Key, unmatched[m.Key], m.Value)
		delete(unmatched, m.Key)
	}
	for _, m := range before.Members {
		if unmatched[m.Key] != nil {
			visit(m.Key, m.Value, nil)
		}
	}
}

func compareJSON(field string, oldValue, newValue *jsontree.Value, report func(Difference)) {
	d := Difference{Field: strings.TrimPrefix(field, "/")}
	switch {
	case oldValue == nil:
		d.Kind = "added"
	case newValue == nil:
		d.Kind = "removed"
	case oldValue.Kind == jsontree.Object && newValue.Kind == jsontree.Object:
		eachKey(oldValue, newValue, func(key string, oldMember, newMember *jsontree.Value) {
			compareJSON(field+"/"+key, oldMember, newMember, report)
		})
		return
	case oldValue.String() == newValue.String():
		return
	default:
		d.Kind = "changed"
	}
	if oldValue != nil && field != "" {
		d.Old = oldValue.String()
	}
	if newValue != nil && field != "" {
		d.New = newValue.String()
	}
	report(d)
}

// toolsIn reads the runtime.Tool literals of a generated file back, as an object
// whose keys are a receiver's type, a space and a tool's name.
func toolsIn(src []byte) (tools *jsontree.Value, ok bool) {
	tools = jsontree.NewObject()
	if src == nil {
		return tools, true
	}
	file, err := parser.ParseFile(token.NewFileSet(), "", src, parser.SkipObjectResolution)
	if err != nil {
		return tools, false
	}
	// A schema that several tools have is a constant.
	constants := map[string]ast.Expr{}
	for node := range ast.Preorder(file) {
		if spec, ok := node.(*ast.ValueSpec); ok && len(spec.Values) == 1 {
			constants[spec.Names[0].Name] = spec.Values[0]
		}
	}
	for _, decl := range file.Decls {
		fn, ok := decl.(*ast.FuncDecl)
		if !ok || fn.Body == nil || len(fn.Body.List) == 0 {
			continue
		}
		ret, ok := fn.Body.List[len(fn.Body.List)-1].(*ast.ReturnStmt) // the type of its parameters may come first
		if !ok || len(ret.Results) != 1 {
			continue
		}
		fields := fieldsOf(ret.Results[0], constants)
		if fields.Get("name") == nil {
			continue
		}
		var receiver string
		for _, param := range fn.Type.Params.List {
			receiver = strings.TrimPrefix(types.ExprString(param.Type), "*")
		}
		tools.Members = append(tools.Members, jsontree.Member{Key: receiver + " " + fields.Get("name").Text, Value: fields})
	}
	return tools, true
}

// fieldNames has the fields of runtime.Tool that an author knows by another name than their own.
var fieldNames = map[string]string{"TTL": "ttl", "Overrides": "override", "Prepares": "prepare"}

// fieldsOf returns the fields of a struct literal, such as a runtime.Tool, as a JSON object.
func fieldsOf(expr ast.Expr, constants map[string]ast.Expr) *jsontree.Value {
	fields := jsontree.NewObject()
	literal, ok := expr.(*ast.CompositeLit)
	if !ok {
		return fields
	}
	for _, element := range literal.Elts {
		pair, ok := element.(*ast.KeyValueExpr)
		if !ok || types.ExprString(pair.Key) == "Generated" {
			continue
		}
		key := types.ExprString(pair.Key)
		name, renamed := fieldNames[key]
		if !renamed {
			name = strings.ToLower(key[:1]) + key[1:]
		}
		if conversion, ok := pair.Value.(*ast.CallExpr); ok && len(conversion.Args) == 1 {
			if text, isShared := constants[types.ExprString(conversion.Args[0])]; isShared {
				conversion.Args[0] = text
			}
		}
		fields.Set(name, valueOf(pair.Value))
	}
	return fields
}

// compositeValue returns a struct as an object, and a list as an array. A list of one hook is that hook.
func compositeValue(literal *ast.CompositeLit) *jsontree.Value {
	list, isList := literal.Type.(*ast.ArrayType)
	if !isList {
		return fieldsOf(literal, nil)
	}
	values := jsontree.NewArray()
	for _, element := range literal.Elts {
		values.Items = append(values.Items, valueOf(element))
	}
	if len(values.Items) == 1 && strings.HasSuffix(types.ExprString(list.Elt), ".Hook") {
		return values.Items[0]
	}
	return values
}

// valueOf returns JSON, such as a schema, as itself, and any other single value as a string.
func valueOf(expr ast.Expr) *jsontree.Value {
	if literal, ok := expr.(*ast.CompositeLit); ok {
		return compositeValue(literal)
	}
	if call, ok := expr.(*ast.CallExpr); ok && types.ExprString(call.Fun) == "new" && len(call.Args) == 1 {
		expr = call.Args[0]
	}
	var pieces []string
	for node := range ast.Preorder(expr) {
		if literal, ok := node.(*ast.BasicLit); ok && literal.Kind == token.STRING {
			piece, _ := strconv.Unquote(literal.Value)
			pieces = append(pieces, piece)
		}
	}
	text := strings.Join(pieces, "")
	if _, isConversion := expr.(*ast.CallExpr); isConversion {
		if schema, err := jsontree.Parse(text); err == nil {
			return schema
		}
	}
	if !slices.ContainsFunc(pieces, func(piece string) bool { return piece != "" }) {
		text = types.ExprString(expr)
	}
	return jsontree.NewString(text)
}
