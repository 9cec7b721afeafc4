package main

import (
	"fmt"
	"reflect"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/codec/rule"
)

// compareRules lists where the rules in generated code differ from those that the tools' schemas compile to
// at run time. copiesJSON says that some result writes its own JSON, in which the encoder follows no rule.
func compareRules(tools []runtime.Tool, copiesJSON bool) (differences []string) {
	for _, t := range tools {
		in, out := string(t.InputSchema), string(t.OutputSchema)
		if t.Generated.SchemaSum != schema.Checksum(in, out) {
			differences = append(differences, t.Name+": the checksum is not that of the schemas")
		}
		input := ruleComparison{}
		output := ruleComparison{mayLeaveOut: !t.Generated.OpaqueOutput, copiesJSON: copiesJSON}
		differences = append(differences, input.run(t.Name+" input", in, t.Generated.Input)...)
		if out != "" {
			differences = append(differences, output.run(t.Name+" output", out, t.Generated.Output)...)
		}
	}
	return differences
}

// A ruleComparison compares two graphs of rules field by field, derived and unexported ones too.
type ruleComparison struct {
	mayLeaveOut, copiesJSON bool
	compared                map[[2]uintptr]bool
	differences             []string
}

func (c *ruleComparison) run(path, text string, generated func() rule.Rule) []string {
	root := jsontree.MustParse(text)
	if generated == nil {
		if _, _, ok := schema.CompileStatic(root); ok {
			return []string{path + ": there are no generated rules"}
		}
		return nil
	}
	early, late := schema.Static(generated()).Build(), schema.CompileAll(root)
	c.mayLeaveOut = c.mayLeaveOut && !late.Partial && !late.Branching
	c.compared = map[[2]uintptr]bool{}
	c.compare(path, reflect.ValueOf(early), reflect.ValueOf(late))
	return c.differences
}

var anything = reflect.ValueOf(schema.Anything)

func (c *ruleComparison) isLeftOut(early reflect.Value) bool {
	return c.mayLeaveOut && early.Pointer() == anything.Pointer()
}

func (c *ruleComparison) compare(path string, early, late reflect.Value) {
	same := true
	switch early.Kind() {
	case reflect.Func: // a check, which the message beside it stands for
		same = early.IsNil() == late.IsNil()
	case reflect.Interface:
		same = early.Elem().Type() == late.Elem().Type()
		if same {
			c.compare(path, early.Elem(), late.Elem())
		}
	case reflect.Pointer:
		pair := [2]uintptr{early.Pointer(), late.Pointer()}
		switch {
		case early.IsNil() || late.IsNil():
			same = early.IsNil() == late.IsNil()
		case c.isLeftOut(early):
			same = c.copiesJSON || !hasChecks(late, map[uintptr]bool{})
		case !c.compared[pair]:
			c.compared[pair] = true
			c.compare(path, early.Elem(), late.Elem())
		}
	case reflect.Struct:
		c.compareFields(path, early, late)
	case reflect.Slice, reflect.Array:
		same = early.Len() == late.Len()
		for i := 0; same && i < early.Len(); i++ {
			c.compare(fmt.Sprintf("%s[%d]", path, i), early.Index(i), late.Index(i))
		}
	case reflect.Map:
		same = early.Len() == late.Len()
		for key, value := range early.Seq2() {
			same = same && late.MapIndex(key).IsValid()
			if same {
				c.compare(fmt.Sprintf("%s[%v]", path, key), value, late.MapIndex(key))
			}
		}
	default:
		same = early.Equal(late)
	}
	if !same {
		c.differences = append(c.differences, fmt.Sprintf("%s: generated %v, compiled %v", path, early, late))
	}
}

func (c *ruleComparison) compareFields(path string, early, late reflect.Value) {
	isProperty := early.Type() == reflect.TypeFor[schema.Property]()
	for i := range early.NumField() {
		switch name := early.Type().Field(i).Name; {
		case name == "Offset": // in the schema's text
		case c.mayLeaveOut && (name == "Unconstrained" || name == "RequiredOrDefault" || name == "HasDefaults"):
		case isProperty && c.isLeftOut(early.FieldByName("Rule")) && (name == "Required" || name == "Default"):
		default:
			c.compare(path+"."+name, early.Field(i), late.Field(i))
		}
	}
}

// hasChecks reports whether a rule, or one inside it, asks for more than types and keys.
func hasChecks(pointer reflect.Value, seen map[uintptr]bool) bool {
	if pointer.IsNil() || seen[pointer.Pointer()] {
		return false
	}
	seen[pointer.Pointer()] = true
	r := pointer.Elem()
	if restatesGoType(r) {
		return false
	}
	for _, name := range []string{"sizeChecks", "stringChecks", "numberChecks", "valueChecks", "Unique", "Base64", "Names", "Exclusive", "Alternatives", "Conditions"} {
		if !r.FieldByName(name).IsZero() {
			return true
		}
	}
	for _, p := range r.FieldByName("Properties").Seq2() {
		if hasChecks(p.FieldByName("Rule"), seen) {
			return true
		}
	}
	return hasChecks(r.FieldByName("Items"), seen) || hasChecks(r.FieldByName("Extra"), seen)
}

// restatesGoType reports whether a rule asks for just what every time.Time, or every value of a small integer type, has.
func restatesGoType(r reflect.Value) bool {
	least, greatest := r.FieldByName("Ints").FieldByName("Min").Int(), r.FieldByName("Ints").FieldByName("Max").Int()
	for _, bits := range []int{8, 16, 32} {
		if least == 0 && greatest == 1<<bits-1 || least == -1<<(bits-1) && greatest == 1<<(bits-1)-1 {
			return true
		}
	}
	return r.FieldByName("AnyDateTime").Bool()
}
