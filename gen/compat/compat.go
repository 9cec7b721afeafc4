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
	"reflect"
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

	listedByServer bool // it was read from an answer to tools/list, so its schemas are as MCP shows them
}

// ToolsOf returns the tools of the packages, in order.
func ToolsOf(pkgs []*gen.Package) (tools []Tool) {
	for _, p := range pkgs {
		for _, t := range p.Tools {
			tools = append(tools, Tool{Tool: t, Package: p.Path})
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
	successors := match(before, after)
	label := labeller(before, after)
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
	func(t Tool) string { return t.Name + " " + schemasOf(t) },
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
		// A renamed function keeps its comment, but for the first word, which is its name.
		_, rest, _ := strings.Cut(t.Description, " ")
		if rest == "" {
			return ""
		}
		return t.Owner() + " " + rest + schemasOf(t)
	},
}

// schemasOf returns a text that two tools share if their schemas are equal.
func schemasOf(t Tool) string {
	// compareTools reports a schema that is not JSON.
	input, _ := jsontree.Parse(string(t.InputSchema))
	output, _ := jsontree.Parse(string(t.OutputSchema))
	return input.Canonical() + output.Canonical()
}

// match returns, for each old tool, the index of the new one that it became, or -1.
func match(before, after []Tool) []int {
	successors := slices.Repeat([]int{-1}, len(before))
	taken := make([]bool, len(after))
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
				successors[i] = free[key][0]
				free[key] = free[key][1:]
				taken[successors[i]] = true
			}
		}
	}
	return successors
}

// labeller returns a function that names a tool in messages: with its owner, if a set has several of that name.
func labeller(sets ...[]Tool) func(Tool) string {
	repeated := map[string]bool{}
	for _, set := range sets {
		seen := map[string]bool{}
		for _, t := range set {
			repeated[t.Name] = repeated[t.Name] || seen[t.Name]
			seen[t.Name] = true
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
	was, is := before.Annotations, after.Annotations
	note(was.ReadOnly != is.ReadOnly, false, fmt.Sprint("readOnly is now ", is.ReadOnly))
	note(was.Idempotent != is.Idempotent, false, fmt.Sprint("idempotent is now ", is.Idempotent))
	note(isOn(was.Destructive) != isOn(is.Destructive), false, fmt.Sprint("destructive is now ", isOn(is.Destructive)))
	note(isOn(was.OpenWorld) != isOn(is.OpenWorld), false, fmt.Sprint("openWorld is now ", isOn(is.OpenWorld)))
	note(!reflect.DeepEqual(before.Icons, after.Icons), false, "the icons changed")
	note(metaOf(before) != metaOf(after), false, "_meta changed")
	note(before.OutputSchema != nil && after.OutputSchema == nil, true, lostResultMessage(after))
	note(before.OutputSchema == nil && after.OutputSchema != nil, false, newResultMessage(before, after))

	for _, output := range []bool{false, true} {
		oldText, newText, position := before.InputSchema, after.InputSchema, after.InputPos
		if output {
			oldText, newText, position = before.OutputSchema, after.OutputSchema, after.OutputPos
		}
		if oldText == nil || newText == nil {
			continue
		}
		oldSchema, errOld := jsontree.Parse(string(oldText))
		newSchema, errNew := jsontree.Parse(string(newText))
		if err := cmp.Or(errOld, errNew); err != nil {
			return nil, fmt.Errorf("a schema is not JSON: %w", err)
		}
		if before.Func == "" && after.Func != "" && !output {
			dropRepairedNulls(oldSchema)
		}
		if output {
			var wrapping string
			oldSchema, wrapping = alignResults(before, after, oldSchema, newSchema)
			note(wrapping != "", true, wrapping)
		}
		for _, f := range compareSchemas(oldSchema, newSchema, output) {
			changes = append(changes, Change{Pos: position(f.path), Message: subject(f.path, output) + " " + f.text, Breaking: f.breaking})
		}
	}
	return changes, nil
}

// isOn returns the value of a hint that is true unless it is set.
func isOn(hint *bool) bool { return hint == nil || *hint }

// metaOf returns a text that two tools share if their _meta is equal.
func metaOf(t Tool) string {
	meta, _ := jsontree.Parse(string(t.Meta)) // it is absent or JSON
	if meta != nil && t.listedByServer {
		meta.Delete("tags") // our own server puts them there
	}
	if len(meta.Entries()) == 0 {
		return ""
	}
	return meta.Canonical()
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
	quoted := jsontext.Quote(text) // a line break in a name must not start a line
	text = quoted[1 : len(quoted)-1]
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
