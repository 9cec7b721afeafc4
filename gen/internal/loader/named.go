package loader

import (
	"fmt"
	"go/token"
	"go/types"
	"regexp"
	"slices"

	"github.com/toolgen/toolgen/gen/internal/model"
)

// fillNamed models a named type: by what directives say of it, or else by what can be inferred.
func (l *loader) fillNamed(out *model.Type, named *types.Named, dir direction, use token.Pos) {
	l.uses(named.Obj())
	d := l.declOf(named.Obj())
	m := l.typeMarks(named, d)
	out.Doc = d.description(dir)
	switch {
	case qualifiedName(named) == model.RuntimePath+".Run":
		out.Why = "is a runtime.Run, which is never part of the JSON; take a *runtime.Run as a parameter of its own"
	case isMCPMessage(named):
		out.Why = "is the request or the result of another MCP library's handler; take the arguments and return the data themselves"
	case isHTTP(named):
		out.Why = fmt.Sprintf("is an %s, which may carry a token and so is never part of the JSON", out.Written)
	case m.as != "":
		l.fillAs(out, named, dir, use, m)
	default:
		l.infer(out, named, dir, use, m.marks)
	}
	if out.Promoter = l.promoter(out, named, dir); out.Promoter != nil && dir == outward {
		out.Nullable = true
	}
	if unions := l.lines("union", d.doc, d.comment); unions != nil {
		l.union(out, named, dir, unions[0])
	}
	if m.has("optionalFields") {
		l.makeFieldsOptional(out, m.flags["optionalFields"])
	}
	before := len(l.diags)
	markers, markedEnum := l.typeMarkers(d, out, dir)
	if !d.editable {
		out.Advice = append(out.Advice, l.demote(before, markers)...)
	}
	out.Keywords = replaced(markers, m.keywords)
	l.takeOwnKeywords(out)
	l.enum(out, named, dir, m.marks, markedEnum)
	if len(m.keywords) == 0 && m.as == "" {
		adviseOfSchemaMethod(out, named)
	}
}

// mcpMessages are what the handlers of other MCP libraries take and return. As data they would be wrapped twice.
var mcpMessages = regexp.MustCompile(`^github\.com/(modelcontextprotocol/go-sdk/mcp|mark3labs/mcp-go/mcp|metoro-io/mcp-golang)\.` +
	`(CallToolRequest|ServerRequest|CallToolResult|ToolResponse)$`)

func isMCPMessage(t types.Type) bool { return mcpMessages.MatchString(qualifiedName(t)) }

// infer models a type that has no as=.
func (l *loader) infer(out *model.Type, named *types.Named, dir direction, use token.Pos, m marks) {
	says := func(names ...string) bool {
		return slices.ContainsFunc(m.keywords, func(k model.Keyword) bool { return k.Within == nil && slices.Contains(names, k.Name) })
	}
	switch {
	case l.handedOver && ownKind(named, dir) != model.Number:
		l.fillByStructure(out, named, dir, use)
		if ownKind(named, dir) == model.Duration {
			out.Doc = "In nanoseconds."
		}
	case isMessage(named):
		l.message(out, named, dir, use)
	case l.namedEnum(out, named, dir):
	case !says("type") && l.wellKnown(out, named, dir, use):
	case ownKind(named, inward) == model.Invalid && ownKind(named, outward) == model.Invalid && isNullStruct(named):
		l.nullStruct(out, named, dir, use)
	case out.Foreign && l.sealed(out, named, dir):
	default:
		l.fill(out, named, dir, use)
		if !says("type", "enum", "const", "format", "pattern") {
			l.inherit(out, named, dir, use)
			out.Example = l.example(out, named, dir)
		}
	}
}

// makeFieldsOptional leaves only the fields that are marked required so.
func (l *loader) makeFieldsOptional(t *model.Type, pos token.Position) {
	if t.As != nil && t.As.Name == "" {
		t = t.As
	}
	if t.Kind != model.Struct {
		l.diags.Errorf(pos, "optionalFields is for a struct, and %s is none", t.Written)
	}
	for _, f := range t.Fields {
		f.Optional = true
	}
}

// takeOwnKeywords moves the keywords that are about the type itself, and not its schema, into it.
func (l *loader) takeOwnKeywords(out *model.Type) {
	out.Keywords = slices.DeleteFunc(out.Keywords, func(k model.Keyword) bool {
		switch {
		case k.Within != nil:
			return false
		case k.Name == "description" && k.Value != nil:
			out.Doc, out.StatedDoc = k.Value.Text(), true
		case k.Name == "nullable":
			out.Nullable = k.IsOn()
		default:
			return false
		}
		return true
	})
	if out.Kind == model.Pointer && len(out.Keywords) > 0 {
		l.diags.Errorf(out.Keywords[0].Pos, "%s is a pointer; put //toolgen:type on the type that it points at", out.Name)
	}
}

// adviseOfSchemaMethod warns of the methods by which invopop/jsonschema lets a type state its schema.
func adviseOfSchemaMethod(out *model.Type, named *types.Named) {
	for _, name := range []string{"JSONSchema", "JSONSchemaExtend", "JSONSchemaAlias", "JSONSchemaProperty"} {
		if through, ok := methodPath(named, name); ok && len(through) == 0 {
			const format = "the method %s of %s is never called, as schemas are made when generating; state what it says with //toolgen:type %[2]s KEYWORDS"
			out.Advice = append(out.Advice, fmt.Sprintf(format, name, out.Written))
		}
	}
}
