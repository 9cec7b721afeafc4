package emit

import (
	"slices"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/jsontree"
)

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
		// Text that a reader could not see, or that reorders what is shown, is escaped.
		if strconv.CanBackquote(piece) && !strings.ContainsFunc(piece, func(r rune) bool { return !strconv.IsPrint(r) }) {
			pieces[i] = "`" + piece + "`"
		} else {
			pieces[i] = strconv.Quote(piece)
		}
	}
	return jen.Index().Byte().Parens(jen.Op(strings.Join(pieces, " +\n")))
}
