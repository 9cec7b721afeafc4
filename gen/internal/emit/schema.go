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
		return jen.Index().Byte().Parens(em.schemaLiteral(root))
	}
	name := em.constant(Tag+"Schema"+v.Type.Deref().Name, text, func() jen.Code { return em.schemaLiteral(root) })
	return jen.Index().Byte().Parens(jen.Id(name))
}

// constant returns the name of the constant for a JSON text, which is declared once, after the tools.
func (em *emitter) constant(want, text string, value func() jen.Code) string {
	if em.constants[text] == "" {
		name := em.declare(want)
		em.constants[text] = name
		em.pending = append(em.pending, func() { em.file.Const().Id(name).Op("=").Add(value()).Line() })
	}
	return em.constants[text]
}

// schemaLiteral writes a schema as one constant, with a line for each top-level
// property so that a change is easy to review.
func (em *emitter) schemaLiteral(root *jsontree.Value) jen.Code {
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
		pieces[i] = em.withSharedEnums(piece)
	}
	return jen.Op(strings.Join(pieces, " +\n"))
}

// minSharedEnumBytes is the size from which an enum's values are written once, for both the schema and the rule.
const minSharedEnumBytes = 256

// shareEnum returns the name of a constant that holds the values as JSON.
func (em *emitter) shareEnum(values *jsontree.Value, name string) string {
	text := values.String()
	return em.constant(Tag+"Enum"+model.Capitalized(name), text, func() jen.Code { return jen.Op(rawString(text)) })
}

// withSharedEnums returns a piece of a schema as a Go string, with constants in place of the enums that have one.
func (em *emitter) withSharedEnums(piece string) string {
	var operands []string
	var literal strings.Builder
	for part := range strings.SplitAfterSeq(piece, `"enum":`) {
		end, _, _ := jsontext.ValueEnd(part, 0)
		isList := strings.HasPrefix(part, "[") // and not the whole schema, which may have a constant too
		if constant := em.constants[part[:end]]; isList && constant != "" {
			operands = append(operands, rawString(literal.String()), constant)
			literal.Reset()
			part = part[end:]
		}
		literal.WriteString(part)
	}
	return strings.Join(append(operands, rawString(literal.String())), " + ")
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
