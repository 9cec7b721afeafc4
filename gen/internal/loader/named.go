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
	l.recordUse(named.Obj())
	d := l.declOf(named.Obj())
	given, scope := l.readTypeSettings(named, d)
	out.Doc = d.description(dir)
	switch {
	case qualifiedName(named) == model.RuntimePath+".Run":
		out.Problem = "is a runtime.Run, which is never part of the JSON; take a *runtime.Run as a parameter of its own"
	case qualifiedName(named) == mcpSDK+".ServerRequest":
		out.Problem = "is the MCP SDK's request, which a call by any other way lacks; take it away, or name it _ to be passed nil"
	case qualifiedName(named) == mcpSDK+".CallToolResult":
		out.Problem = "is the MCP SDK's CallToolResult, which can only be a function's first result"
	case isMCPMessage(named):
		out.Problem = "is the request or the result of another MCP library's handler; take the arguments and return the data themselves"
	case isHTTP(named):
		out.Problem = fmt.Sprintf("is an %s, which may carry a token and so is never part of the JSON", out.DisplayName)
	case given.as != "":
		l.fillAs(out, named, dir, use, given, scope)
	default:
		l.fillInferred(out, named, dir, use, given)
	}
	out.Promoter = l.promotionPath(out, named, dir)
	if out.Promoter != nil && dir == inResults {
		out.Nullable = true // a nil embedded pointer is written as null
	}
	if unions := l.directives("union", d); len(unions) > 0 {
		l.fillUnion(out, named, dir, unions[0])
	}
	if given.has("optionalFields") {
		l.makeFieldsOptional(out, given.flags["optionalFields"])
	}
	markers := l.readMarkers(d)
	if dir == inArguments && out.Kind != model.Pointer {
		out.Keywords = markerKeywords(markers, out)
	}
	if !d.editable {
		markInferred(out.Keywords)
	}
	out.Keywords = overrideKeywords(out.Keywords, given.keywords)
	l.takeOwnKeywords(out)
	l.fillEnum(out, named, dir, given, hasMarker(markers, "enum", "k8s:enum"))
	if len(given.keywords) == 0 && given.as == "" {
		adviseOfSchemaMethod(out, named)
	}
}

// mcpMessages are what the handlers of other MCP libraries take and return. As data they would be wrapped twice.
var mcpMessages = regexp.MustCompile(`^github\.com/(modelcontextprotocol/go-sdk/mcp|mark3labs/mcp-go/mcp|metoro-io/mcp-golang)\.` +
	`(CallToolRequest|ServerRequest|CallToolResult|ToolResponse)$`)

func isMCPMessage(t types.Type) bool { return mcpMessages.MatchString(qualifiedName(t)) }

// fillInferred models a type that has no as=. A case with no body is a function that fills out, and reports whether it did.
func (l *loader) fillInferred(out *model.Type, named *types.Named, dir direction, use token.Pos, given settings) {
	switch {
	case l.viaEncodingJSON && leafKind(named, dir) != model.Number:
		l.fillByStructure(out, named, dir, use)
		if leafKind(named, dir) == model.Duration {
			out.Doc = "In nanoseconds."
		}
	case isMessage(named):
		l.fillMessage(out, named, dir, use)
	case l.fillProtoEnum(out, named, dir):
	case !given.keywords.HasOwn("type") && l.fillWellKnown(out, named, dir, use):
	case leafKind(named, inArguments) == model.Invalid && leafKind(named, inResults) == model.Invalid && isNullStruct(named):
		l.fillNullStruct(out, named, dir, use)
	case out.Foreign && l.fillSealed(out, named, dir):
	default:
		l.fill(out, named, dir, use)
		if !given.keywords.HasOwn("type", "enum", "const", "format", "pattern") {
			l.inheritFromEmbedded(out, named, dir, use)
			out.Example = l.exampleHint(out, named, dir)
		}
	}
}

// makeFieldsOptional applies optionalFields: only the fields that are marked required stay required.
func (l *loader) makeFieldsOptional(t *model.Type, pos token.Position) {
	if t.As != nil && t.As.Name == "" {
		t = t.As
	}
	if t.Kind != model.Struct {
		l.diags.Errorf(pos, "optionalFields is for a struct, and %s is none", t.DisplayName)
	}
	for _, f := range t.Fields {
		f.Optional = true
	}
}

// takeOwnKeywords moves description= and nullable from out.Keywords to out.Doc and out.Nullable.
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
			const format = "the method %s of %s is never called, as schemas are made when generating; " +
				"state what it says with //toolgen:type %[2]s KEYWORDS"
			out.Advice = append(out.Advice, fmt.Sprintf(format, name, out.DisplayName))
		}
	}
}

// methodForms has the word that follows Marshal and Unmarshal, for the kinds with their own methods.
var methodForms = map[model.Kind]string{model.JSON: "JSON", model.Text: "Text"}

// promotionPath returns the embedded fields that t's method is promoted through, up to the last
// pointer among them. The method would panic where that is nil.
func (l *loader) promotionPath(t *model.Type, named *types.Named, dir direction) (steps []model.Embedded) {
	if methodForms[t.Kind] == "" {
		return nil
	}
	through, _ := methodPath(named, codecMethod(dir, methodForms[t.Kind]))
	owner, needed := types.Type(named), 0
	for _, i := range through {
		f := owner.Underlying().(*types.Struct).Field(i)
		if !l.canSee(f) {
			break
		}
		steps = append(steps, model.Embedded{Name: f.Name(), Pointer: isPointer(f.Type())})
		if isPointer(f.Type()) {
			needed = len(steps)
		}
		owner = pointee(f.Type())
	}
	if needed == 0 {
		return nil
	}
	return steps[:needed]
}

// inheritFromEmbedded gives a struct the schema of the embedded type that its JSON or text methods come from.
// A reader of its own is taken to accept what the promoted writer writes. A writer of its own may
// write anything, and a guess must not fail a result.
func (l *loader) inheritFromEmbedded(out *model.Type, named *types.Named, dir direction, use token.Pos) {
	form := methodForms[out.Kind]
	st, isStruct := named.Underlying().(*types.Struct)
	if form == "" || !isStruct {
		return
	}
	through, _ := methodPath(named, codecMethod(dir, form))
	if len(through) == 0 {
		through, _ = methodPath(named, codecMethod(inResults, form))
	}
	if len(through) == 0 {
		return
	}
	embedded := pointee(st.Field(through[0]).Type())
	if types.IsInterface(embedded) {
		return
	}
	if as := l.typeOf(embedded, dir, use); as.Kind != model.Struct && (as.As != nil || as.Kind != model.JSON || as.Keywords != nil) {
		out.As = as
	}
}
