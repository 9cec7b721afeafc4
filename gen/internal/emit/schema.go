package emit

import (
	"slices"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/jsontree"
)

// minSharedBytes is the size from which a schema that several tools have is written once.
const minSharedBytes = 2048

// countSchemas returns how many tools have each large schema.
func countSchemas(pkg *model.Package) map[string]int {
	counts := map[string]int{}
	for _, set := range pkg.Sets {
		for _, t := range set.Tools {
			for _, root := range []*jsontree.Value{t.InputSchema, t.OutputSchema} {
				if text := root.String(); len(text) >= minSharedBytes {
					counts[text]++
				}
			}
		}
	}
	return counts
}

// schema returns the bytes of v's schema.
func (em *emitter) schema(root *jsontree.Value, v *model.Value) jen.Code {
	text := root.String()
	if em.schemaCounts[text] < 2 {
		return jen.Index().Byte().Parens(schemaLiteral(root))
	}
	if em.schemaNames[text] == "" {
		name := em.declare(Tag + "Schema" + v.Type.Deref().Name)
		em.schemaNames[text] = name
		em.pending = append(em.pending, func() { em.file.Const().Id(name).Op("=").Add(schemaLiteral(root)).Line() })
	}
	return jen.Index().Byte().Parens(jen.Id(em.schemaNames[text]))
}

// schemaLiteral writes a schema as one constant, with a line for each top-level
// property so that a change is easy to review.
func schemaLiteral(root *jsontree.Value) jen.Code {
	text := root.String()
	var pieces []string
	if properties := root.Get("properties"); len(properties.Entries()) > 0 {
		start := len("{") + len(`"properties":{`)
		for _, m := range root.Members[:slices.IndexFunc(root.Members, func(m jsontree.Member) bool { return m.Value == properties })] {
			start += len(jsontext.Quote(m.Key)) + len(m.Value.String()) + len(":,")
		}
		pieces, text = append(pieces, text[:start]), text[start:]
		for _, m := range properties.Members {
			end := len(jsontext.Quote(m.Key)) + len(m.Value.String()) + len(":,")
			pieces, text = append(pieces, text[:end]), text[end:]
		}
	}
	pieces = append(pieces, text)
	for i, piece := range pieces {
		pieces[i] = rawString(piece)
	}
	return jen.Op(strings.Join(pieces, " +\n"))
}

// rawString returns text as a Go string in backquotes. If a reader could not see some of it,
// or it would reorder what is shown, it is escaped instead.
func rawString(text string) string {
	isHidden := func(r rune) bool { return !strconv.IsPrint(r) }
	if !strconv.CanBackquote(text) || strings.ContainsFunc(text, isHidden) {
		return strconv.Quote(text)
	}
	return "`" + text + "`"
}
