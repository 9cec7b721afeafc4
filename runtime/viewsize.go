package runtime

import (
	"regexp/syntax"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/jsontree"
)

// What views take, in bytes, with their rules compiled. BenchmarkKeptByHooks checks these.
const (
	viewOverhead   = 1 << 10
	bytesPerSchema = 900 // an object in a schema, and its rule
	bytesPerValue  = 450 // any other value
	copiesOfText   = 5   // of keys and strings: in edits, trees, rules and what is shown
	// A compiled pattern has a step for each character that it matches, and a table for each range in it.
	bytesPerStep, bytesPerRange = 300, 24
	// bytesPerTextByte is for a tool whose schemas have not been parsed yet.
	bytesPerTextByte = 50
)

// size estimates the memory that v keeps alive, in bytes.
func (v *view) size() int {
	if v == nil {
		return 0
	}
	input, output := v.trees()
	return len(v.description) + treeSize(input, v.entry.base.inputText) + treeSize(output, v.entry.base.outputText)
}

// treeSize leaves out the patterns of the tool's own schema, base, which all of its views share.
func treeSize(v *jsontree.Value, base string) int {
	if v == nil {
		return 0
	}
	size := bytesPerValue + copiesOfText*len(v.Text)
	if v.Kind == jsontree.Object {
		size = bytesPerSchema
	}
	for _, item := range v.Items {
		size += treeSize(item, base)
	}
	for _, m := range v.Members {
		size += copiesOfText*len(m.Key) + treeSize(m.Value, base)
	}
	if expr := v.Get("pattern").Str(); expr != "" && !strings.Contains(base, jsontext.Quote(expr)) {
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
