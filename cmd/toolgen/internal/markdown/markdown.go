// Package markdown writes a reference page of tools, in GitHub's dialect of Markdown.
package markdown

import (
	"cmp"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/gen/compat"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
	"github.com/toolgen/toolgen/internal/wording"
)

// Write writes the page for the tools.
func Write(w io.Writer, tools []compat.Tool) error {
	var page strings.Builder
	page.WriteString("# Tools\n")
	for _, t := range tools {
		fmt.Fprintf(&page, "\n## %s\n\n", escape(t.Name))
		if t.Title != "" {
			fmt.Fprintf(&page, "Title: %s\n\n", escape(t.Title))
		}
		for paragraph := range strings.SplitSeq(t.Description, "\n\n") {
			fmt.Fprintf(&page, "%s\n\n", escape(paragraph))
		}
		fmt.Fprintf(&page, "From %s.%s\n", code(t.Owner()+"."+t.Func), traits(t))
		if err := section(&page, "Parameters", t.InputSchema, false); err != nil {
			return err
		}
		if t.OutputSchema != nil {
			if err := section(&page, "Result", t.OutputSchema, true); err != nil {
				return err
			}
		}
	}
	_, err := io.WriteString(w, page.String())
	return err
}

// traits returns a sentence for each of the tool's annotations.
func traits(t compat.Tool) (words string) {
	if t.Annotations.ReadOnly {
		words += " Read-only."
	}
	if t.Annotations.Idempotent {
		words += " Idempotent."
	}
	if hint := t.Annotations.Destructive; hint != nil && !*hint {
		words += " Not destructive."
	}
	if hint := t.Annotations.OpenWorld; hint != nil && !*hint {
		words += " Closed world."
	}
	if t.Confirm {
		words += " Needs approval."
	}
	return words
}

// section writes the table for the input or the output schema.
func section(page *strings.Builder, heading string, schemaText []byte, output bool) error {
	root, err := jsontree.Parse(string(schemaText))
	if err != nil {
		return err
	}
	t := &table{root: root, shown: map[*jsontree.Value]string{}}
	if output {
		t.addRow("result", root, "")
	} else {
		t.shown[root] = "the arguments"
		t.addInnerRows("", root)
	}
	fmt.Fprintf(page, "\n### %s\n\n", heading)
	if about := details(root); !output && about != "" {
		fmt.Fprintf(page, "%s\n\n", about)
	}
	if t.rows.Len() == 0 {
		page.WriteString("None.\n")
	} else {
		page.WriteString("| Name | Type | Required | Description |\n|---|---|---|---|\n" + t.rows.String())
	}
	return nil
}

// A table has a row for each value of a schema, however deep.
type table struct {
	root  *jsontree.Value
	rows  strings.Builder
	shown map[*jsontree.Value]string // where each definition is spelled out
}

// addRow adds the row of a value, and then those of the values inside it.
func (t *table) addRow(path string, node *jsontree.Value, required string) {
	inner := schema.NonNull(node)
	target := schema.Resolve(t.root, inner)
	types := t.types(target)
	if inner != node {
		types += " or null"
	}
	earlier, repeated := t.shown[target]
	var about []string
	for _, part := range slices.Compact([]*jsontree.Value{node, inner, target}) {
		if words := details(part); words != "" && !slices.Contains(about, words) && (part != target || !repeated) {
			about = append(about, words)
		}
	}
	if repeated {
		about = append(about, "Shaped like "+earlier+".")
	}
	fmt.Fprintf(&t.rows, "| %s | %s | %s | %s |\n", code(path), types, required, strings.Join(about, "<br>"))
	if !repeated {
		t.shown[target] = code(path)
		t.addInnerRows(path, target)
	}
}

func (t *table) addInnerRows(path string, node *jsontree.Value) {
	member := func(name string) string { return strings.TrimPrefix(path+".", ".") + name }
	for _, m := range node.Get("properties").Entries() {
		required := "no"
		if schema.IsRequired(node, m.Key) {
			required = "yes"
		}
		t.addRow(member(m.Key), m.Value, required)
	}
	for i, item := range node.Get("prefixItems").Elements() {
		t.addRow(fmt.Sprintf("%s[%d]", path, i), item, "")
	}
	// Items that have only a type need no row: the array's own row names it.
	if items := node.Get("items"); len(items.Entries()) > 1 || len(items.Entries()) == 1 && items.Get("type") == nil {
		t.addRow(path+"[*]", items, "")
	}
	for _, m := range node.Get("patternProperties").Entries() {
		t.addRow(member("/"+m.Key+"/"), m.Value, "no")
	}
	if values := node.Get("additionalProperties"); values.Is(jsontree.Object) {
		t.addRow(member("*"), values, "no")
	}
	branches := schema.Branches(node)
	_, tags := schema.Discriminator(t.root, branches)
	for i, branch := range branches {
		label := fmt.Sprint(i + 1)
		if tags != nil {
			label = tags[i]
		}
		t.addRow(path+"("+label+")", branch, "")
	}
	for _, part := range otherParts(node) {
		part = schema.Resolve(t.root, part)
		if t.shown[part] == "" {
			t.shown[part] = code(path)
			t.addInnerRows(path, part)
		}
	}
}

// otherParts returns the entries of node's allOf, but for groups of keys that exclude one another.
func otherParts(node *jsontree.Value) []*jsontree.Value {
	isGroup := func(part *jsontree.Value) bool { return schema.ExclusiveGroup(part) != nil }
	return slices.DeleteFunc(slices.Clone(node.Get("allOf").Elements()), isGroup)
}

func (t *table) types(node *jsontree.Value) string {
	if schema.Branches(node) != nil && node.Get("type") == nil {
		return "one of those below"
	}
	if node.IsFalse() {
		return "not allowed"
	}
	names := node.Get("type").Strings()
	if names == nil {
		names = []string{cmp.Or(node.Get("type").Str(), "any")}
	}
	if i := slices.Index(names, "array"); i >= 0 {
		if item := schema.Resolve(t.root, node.Get("items")).Get("type").Str(); item != "" {
			names[i] += " of " + item
		}
	}
	return strings.Join(names, " or ")
}

// details describes the keywords of node, in the words of the table of keywords.
func details(node *jsontree.Value) string {
	var lines []string
	for _, part := range append([]*jsontree.Value{node}, otherParts(node)...) {
		for _, k := range schema.Keywords {
			operand := part.Get(k.Name)
			switch {
			case operand == nil || operand.IsFalse() && k.Takes == schema.TakesFlag:
			case k.Constrains() && k.Check(operand) == nil:
				lines = append(lines, escape(wording.Must(schema.TypesOf(node), k)+k.Phrase(operand)+"."))
			case k.Takes == schema.TakesText && !k.Constrains():
				lines = append(lines, escape(operand.Str()))
			default:
				lines = append(lines, strings.ToUpper(k.Name[:1])+k.Name[1:]+": "+code(operand.String()))
			}
		}
	}
	for _, keys := range schema.ExclusiveKeys(node) {
		lines = append(lines, escape(wording.AtMostOne(keys)))
	}
	if names := node.Get("propertyNames"); names != nil && details(names) != "" {
		lines = append(lines, "Each key: "+details(names))
	}
	return strings.Join(lines, "<br>")
}

var (
	// markup matches what means something anywhere in a line, and what does at its start.
	markup     = regexp.MustCompile("[\\\\`*_\\[\\]<>&|~$#]|^[-+=]")
	listNumber = regexp.MustCompile(`^(\d+)([.)])`)
	lineBreak  = regexp.MustCompile(`\r\n?|\n`)
	backquotes = regexp.MustCompile("`+")
)

// escape makes s one line that is shown as it is, in a paragraph or a table's cell.
func escape(s string) string {
	s = markup.ReplaceAllString(strings.TrimSpace(s), `\$0`)
	return lineBreak.ReplaceAllString(listNumber.ReplaceAllString(s, `$1\$2`), "<br>")
}

// code makes s a code span that a table's cell can hold.
func code(s string) string {
	fence, pad := "`", ""
	for _, run := range backquotes.FindAllString(s, -1) {
		fence, pad = max(fence, run+"`"), " "
	}
	// A table takes \| for a bar, so a backslash before one cannot be in a span.
	if strings.Contains(s, `\|`) {
		return escape(s)
	}
	return fence + pad + strings.ReplaceAll(lineBreak.ReplaceAllString(s, " "), "|", `\|`) + pad + fence
}
