// Package compat finds the changes between two sets of tools that would break
// their callers.
//
// The old set comes from a saved snapshot ([ReadSnapshot]) or a git commit
// ([LoadRef]). A change to a schema is breaking unless it can be shown to be harmless.
package compat

import (
	"cmp"
	"fmt"
	"go/token"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/gen"
	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
)

// A Tool is a tool and the import path of its package, which may be unknown.
type Tool struct {
	gen.Tool
	Package string
}

// ToolsOf returns the tools of the packages, in order.
func ToolsOf(pkgs []*gen.Package) (tools []Tool) {
	for _, p := range pkgs {
		for _, t := range p.Tools {
			tools = append(tools, Tool{t, p.Path})
		}
	}
	return tools
}

// Owner returns the tool's package, and after a dot its receiver if it has one.
func (t Tool) Owner() string { return strings.Trim(t.Package+"."+t.Receiver, ".") }

// A Change is one difference between two sets of tools.
type Change struct {
	// Pos is that of the parameter or field, or of the nearest thing around it
	// that is still there. For a removed tool it is in the old set's source.
	Pos token.Position
	// Tool is the tool's name, with its owner where several have that name.
	Tool     string
	Message  string
	Breaking bool
}

func (c Change) String() string { return fmt.Sprintf("%s: %s: %s", c.Pos, c.Tool, c.Message) }

// Compare lists the changes from before to after. The error is for a schema that is not JSON.
func Compare(before, after []Tool) (changes []Change, err error) {
	successors, label := match(before, after), labeller(before, after)
	kept := make([]bool, len(after))
	for i, old := range before {
		j := successors[i]
		if j < 0 {
			changes = append(changes, Change{old.Pos, label(old), "the tool was removed", true})
			continue
		}
		kept[j] = true
		found, err := compareTools(old, after[j])
		if err != nil {
			return nil, fmt.Errorf("%s: %w", label(old), err)
		}
		for _, c := range found {
			c.Tool = label(after[j])
			changes = append(changes, c)
		}
	}
	for j, t := range after {
		if !kept[j] {
			message := "the tool is new"
			if strings.Contains(t.Func, ".") {
				message += ", and exposes " + t.Func
			}
			changes = append(changes, Change{t.Pos, label(t), message, false})
		}
	}
	return changes, nil
}

// identities are the ways in which two tools may be the same one, surest first. "" matches nothing.
var identities = []func(Tool) string{
	func(t Tool) string { return t.Owner() + " " + t.Name },
	func(t Tool) string { return t.Name + " " + compact(t.InputSchema) + compact(t.OutputSchema) },
	func(t Tool) string { return t.Package + " " + t.Name },
	func(t Tool) string { return t.Receiver + " " + t.Name },
	func(t Tool) string { return t.Name },
	func(t Tool) string {
		if t.Func == "" {
			return ""
		}
		return t.Owner() + " " + t.Func
	},
	func(t Tool) string {
		// Go doc comments start with the name.
		_, rest, _ := strings.Cut(t.Description, " ")
		if rest == "" {
			return ""
		}
		return t.Owner() + " " + rest + compact(t.InputSchema) + compact(t.OutputSchema)
	},
}

func compact(text []byte) string {
	v, _ := jsontree.Parse(string(text)) // compareTools reports it
	return v.Canonical()
}

// match returns, for each old tool, the index of the new one that it became, or -1.
func match(before, after []Tool) []int {
	successors, taken := slices.Repeat([]int{-1}, len(before)), make([]bool, len(after))
	for _, identity := range identities {
		free := map[string][]int{}
		for j, t := range after {
			if !taken[j] {
				key := identity(t)
				free[key] = append(free[key], j)
			}
		}
		for i, t := range before {
			if successors[i] >= 0 {
				continue
			}
			if key := identity(t); key != "" && len(free[key]) > 0 {
				successors[i], free[key] = free[key][0], free[key][1:]
				taken[successors[i]] = true
			}
		}
	}
	return successors
}

// labeller returns what names a tool in messages.
func labeller(sets ...[]Tool) func(Tool) string {
	repeated := map[string]bool{}
	for _, set := range sets {
		seen := map[string]bool{}
		for _, t := range set {
			repeated[t.Name], seen[t.Name] = repeated[t.Name] || seen[t.Name], true
		}
	}
	return func(t Tool) string {
		if repeated[t.Name] && t.Owner() != "" {
			return t.Name + " (" + t.Owner() + ")"
		}
		return t.Name
	}
}

func compareTools(before, after Tool) (changes []Change, err error) {
	note := func(changed, breaking bool, message string) {
		if changed {
			changes = append(changes, Change{Pos: after.Pos, Message: message, Breaking: breaking})
		}
	}
	note(before.Name != after.Name, true, "the tool was renamed from "+before.Name)
	note(before.Package != "" && before.Owner() != after.Owner(), false, "the tool moved from "+before.Owner())
	// A bare definition names no function, and does not say whether it needs approval.
	note(after.Confirm && !before.Confirm && before.Func != "", true, "a call now needs approval")
	note(before.Confirm && !after.Confirm, false, "a call no longer needs approval")
	note(before.Title != after.Title, false, "the title changed")
	note(before.Description != after.Description, false, "the description changed")
	note(before.Annotations.ReadOnly != after.Annotations.ReadOnly, false, fmt.Sprint("readOnly is now ", after.Annotations.ReadOnly))
	note(before.Annotations.Idempotent != after.Annotations.Idempotent, false, fmt.Sprint("idempotent is now ", after.Annotations.Idempotent))
	note(before.OutputSchema != nil && after.OutputSchema == nil, true, "the result was removed")
	note(before.OutputSchema == nil && after.OutputSchema != nil, false, "the result is new")

	for _, side := range []struct {
		before, after []byte
		output        bool
		position      func([]gen.Step) token.Position
	}{{before.InputSchema, after.InputSchema, false, after.InputPos}, {before.OutputSchema, after.OutputSchema, true, after.OutputPos}} {
		if side.before == nil || side.after == nil {
			continue
		}
		old, errOld := jsontree.Parse(string(side.before))
		now, errNow := jsontree.Parse(string(side.after))
		if err := cmp.Or(errOld, errNow); err != nil {
			return nil, fmt.Errorf("a schema is not JSON: %w", err)
		}
		if before.Func == "" && after.Func != "" && !side.output {
			dropRepairedNulls(old)
		}
		for _, f := range compareSchemas(old, now, side.output) {
			changes = append(changes, Change{Pos: side.position(f.path), Message: subject(f.path, side.output) + " " + f.text, Breaking: f.breaking})
		}
	}
	return changes, nil
}

// dropRepairedNulls takes null out of the optional properties of another library's input schema.
// Such a library means "absent" by it, and so does toolgen's repair.
func dropRepairedNulls(root *jsontree.Value) {
	schema.Walk(root, func(_ string, object *jsontree.Value) {
		for _, p := range object.Get("properties").Entries() {
			types := schema.TypesOf(p.Value)
			if types&schema.Null != 0 && types != schema.Any && types != schema.Null && !schema.IsRequired(object, p.Key) {
				p.Value.Set("type", (types &^ schema.Null).Value())
			}
		}
	})
}

// subject names the value at path, as in "parameter shapes[*](circle).radius".
func subject(path []gen.Step, output bool) string {
	var text, of string
	for _, step := range path {
		switch step.Kind {
		case gen.PropertyStep:
			text += "." + step.Name
		case gen.ElementStep:
			text += "[*]"
		case gen.VariantStep:
			text += "(" + step.Name + ")"
		case gen.KeyStep:
			of = "a key of "
		}
	}
	if quoted := jsontext.Quote(text); quoted[1:len(quoted)-1] != text {
		text = quoted[1 : len(quoted)-1] // a line break in a name must not start a line
	}
	switch {
	case output && text == "":
		return of + "the result"
	case output:
		return of + "result" + text
	case text == "":
		return of + "the input"
	}
	return of + "parameter " + strings.TrimPrefix(text, ".")
}
