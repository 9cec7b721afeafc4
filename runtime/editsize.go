package runtime

import (
	"regexp/syntax"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/jsontree"
)

// What edited tools take, in bytes, with their rules compiled. BenchmarkKeptByHooks checks these.
const (
	editOverhead   = 1 << 10
	bytesPerSchema = 900 // an object in a schema, and its rule
	bytesPerValue  = 450 // any other value
	copiesOfText   = 5   // of keys and strings: in edits, trees, rules and what is shown
	// A compiled pattern has a step for each character that it matches, and a table for each range in it.
	bytesPerStep, bytesPerRange = 300, 24
	// bytesPerTextByte is for a tool whose schemas have not been parsed yet.
	bytesPerTextByte = 50
)

// bytes estimates the memory that t keeps alive.
func (t *editedTool) bytes() int {
	if t == nil {
		return 0
	}
	input, output := t.schemas()
	return len(t.description) + treeSize(input, t.entry.declared.inputText) + treeSize(output, t.entry.declared.outputText)
}

// treeSize estimates the memory of a schema and its rules. It leaves out the patterns of the tool's own schema,
// declared, which all of its edited copies share.
func treeSize(v *jsontree.Value, declared string) int {
	if v == nil {
		return 0
	}
	size := bytesPerValue + copiesOfText*len(v.Text)
	if v.Kind == jsontree.Object {
		size = bytesPerSchema
	}
	for _, item := range v.Items {
		size += treeSize(item, declared)
	}
	for _, m := range v.Members {
		size += copiesOfText*len(m.Key) + treeSize(m.Value, declared)
	}
	if expr := v.Get("pattern").Str(); expr != "" && !strings.Contains(declared, jsontext.Quote(expr)) {
		if re, err := syntax.Parse(expr, syntax.Perl); err == nil {
			size += patternSize(re)
		}
	}
	return size
}

func patternSize(re *syntax.Regexp) int {
	size := bytesPerStep + bytesPerRange*len(re.Rune)/2
	if re.Op == syntax.OpLiteral {
		size = bytesPerStep * len(re.Rune)
	}
	for _, part := range re.Sub {
		size += patternSize(part)
	}
	if re.Op == syntax.OpRepeat {
		size *= max(re.Min, re.Max, 1)
	}
	return size
}
