package loader

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"reflect"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
)

// The schemas of messages are read from the tags, maps and wrappers that protoc-gen-go
// writes, so that the generator need not link protobuf or run the user's code.

// isMessage reports whether t is a generated protobuf message, and does not only embed one.
func isMessage(t types.Type) bool {
	st, isStruct := t.Underlying().(*types.Struct)
	if !isStruct || st.NumFields() == 0 || st.Field(0).Name() != "state" {
		return false
	}
	through, ok := methodPath(t, "ProtoReflect")
	return ok && len(through) == 0
}

// fillMessage models a message as protojson has it.
func (l *loader) fillMessage(out *model.Type, named *types.Named, dir direction, use token.Pos) {
	out.Kind = model.Message
	if row := findKnown(named); row != nil {
		row.applyTo(out, dir)
		return
	}
	st := named.Underlying().(*types.Struct)
	object := &model.Type{Kind: model.Struct, DisplayName: out.DisplayName}
	out.As = object
	for i := range st.NumFields() {
		v, tag := st.Field(i), reflect.StructTag(st.Tag(i))
		switch {
		case v.Name() == "extensionFields":
			object.Extensible = true
		case tag.Get("protobuf") != "":
			object.Fields = append(object.Fields, l.protoField(v.Name(), v.Type(), tag, l.fieldDecl(named, v), dir, use))
		case tag.Get("protobuf_oneof") != "":
			object.Fields = append(object.Fields, l.oneofFields(named, v, tag.Get("protobuf_oneof"), dir, use)...)
		}
	}
	if named.Obj().Pkg().Path() == protoTypes+"wrapperspb" {
		out.As, out.Doc = object.Fields[0].Type, ""
	}
}

// opaquePrefix starts the fields of a message with the opaque API.
const opaquePrefix = "xxx_hidden_"

// fieldDecl returns where a message's field has its comment, which with the opaque API is in its builder.
func (l *loader) fieldDecl(message *types.Named, v *types.Var) decl {
	name, isOpaque := strings.CutPrefix(v.Name(), opaquePrefix)
	builder := message.Obj().Pkg().Scope().Lookup(message.Obj().Name() + "_builder")
	if isOpaque && builder != nil {
		if field, _, _ := types.LookupFieldOrMethod(builder.Type(), false, nil, name); field != nil {
			return l.declOf(field)
		}
	}
	return l.declOf(v)
}

func (l *loader) protoField(goName string, t types.Type, tag reflect.StructTag, d decl, dir direction, use token.Pos) *model.Field {
	f := &model.Field{GoName: strings.TrimPrefix(goName, opaquePrefix), Optional: true, Borrowed: !d.editable}
	f.Value = model.Value{Type: l.protoValue(t, dir, use), Label: f.GoName, Pos: l.position(d.pos), Doc: d.description(dir)}
	f.Written = []model.Test{{Kind: model.NotNil}} // protojson leaves out what is not set
	// A default comes last, and may hold commas.
	options, _, _ := strings.Cut(tag.Get("protobuf"), ",def=")
	for option := range strings.SplitSeq(options, ",") {
		key, value, _ := strings.Cut(option, "=")
		switch key {
		case "req":
			f.Optional = false
		case "name", "json":
			f.Name = value
		}
	}
	return f
}

// oneofFields returns the fields of a oneof. Their wrappers are found in the source, since
// those of the opaque API are not exported, and their types from the message's getters.
func (l *loader) oneofFields(message *types.Named, v *types.Var, name string, dir direction, use token.Pos) (fields []*model.Field) {
	iface, ok := types.Unalias(v.Type()).(*types.Named)
	if !ok {
		return nil
	}
	src := l.sourceOf(v)
	for _, wrapper := range wrappersIn(src.file, iface.Obj().Name()) {
		goName := wrapper.Names[0].Name
		getter, _, _ := types.LookupFieldOrMethod(message, true, nil, "Get"+goName)
		method, ok := getter.(*types.Func)
		if !ok || method.Signature().Results().Len() != 1 {
			continue
		}
		tag, _ := strconv.Unquote(wrapper.Tag.Value)
		d := decl{pos: wrapper.Pos(), doc: wrapper.Doc, comment: wrapper.Comment, editable: src.editable, foreign: l.isForeign(v.Pkg())}
		f := l.protoField(goName, method.Signature().Results().At(0).Type(), reflect.StructTag(tag), d, dir, use)
		f.OneOf = name
		fields = append(fields, f)
	}
	return fields
}

// wrappersIn returns the one field of each struct in a file that has the method which seals a oneof.
func wrappersIn(file *ast.File, seal string) (fields []*ast.Field) {
	structs := map[string]*ast.StructType{}
	eachDecl(file, func(d decl) {
		switch node := d.node.(type) {
		case *ast.TypeSpec:
			structs[d.name], _ = node.Type.(*ast.StructType)
		case *ast.FuncDecl:
			if d.name != seal {
				return
			}
			st := structs[receiverName(node)]
			if st != nil && st.Fields.NumFields() == 1 && st.Fields.List[0].Tag != nil && st.Fields.List[0].Names != nil {
				fields = append(fields, st.Fields.List[0])
			}
		}
	})
	return fields
}

// protoValue models the value of a message's field. Only its schema is used.
func (l *loader) protoValue(t types.Type, dir direction, use token.Pos) *model.Type {
	switch t := types.Unalias(t).(type) {
	case *types.Pointer:
		return l.protoValue(t.Elem(), dir, use)
	case *types.Slice:
		if !isByte(t.Elem()) {
			return &model.Type{Kind: model.Slice, Elem: l.protoValue(t.Elem(), dir, use)}
		}
	case *types.Map:
		key := l.keyOf(t.Key(), dir, use)
		if key == nil { // the only other keys of protobuf are booleans
			key = statedType(`{"type":"string","enum":["true","false"]}`)
		}
		return &model.Type{Kind: model.Map, Key: key, Elem: l.protoValue(t.Elem(), dir, use)}
	case *types.Basic:
		if text := protoScalar(t, dir); text != "" {
			return statedType(text)
		}
	}
	return l.typeOf(t, dir, use)
}

// protoScalar returns the schema of a scalar that protojson spells otherwise than encoding/json, or "".
func protoScalar(t *types.Basic, dir direction) string {
	kind := t.Kind()
	switch {
	case kind == types.Int64 && dir == inArguments:
		return patternSchema(`["string","integer"]`, schema.IntegerPattern, "")
	case kind == types.Uint64 && dir == inArguments:
		return patternSchema(`["string","integer"]`, schema.UnsignedPattern, `,"minimum":0`)
	case kind == types.Int64 || kind == types.Uint64:
		return aString
	case t.Info()&types.IsFloat != 0 && dir == inResults:
		return `{"type":["string","number"]}` // NaN and the infinities are strings
	}
	return ""
}

// fillProtoEnum models a protobuf enum, and reports whether named is one.
func (l *loader) fillProtoEnum(out *model.Type, named *types.Named, dir direction) bool {
	if named.Underlying() != types.Typ[types.Int32] || !hasMethodNamed(named, "Descriptor") || !hasMethodNamed(named, "Number") {
		return false
	}
	pkg := named.Obj().Pkg()
	values, names := pkg.Scope().Lookup(named.Obj().Name()+"_value"), pkg.Scope().Lookup(named.Obj().Name()+"_name")
	if values == nil || names == nil {
		return false
	}
	out.Kind = model.NamedEnum
	if l.canImport(pkg) {
		out.Values, out.Names = l.spellObject(values), l.spellObject(names)
	}
	if row := findKnown(named); row != nil {
		row.applyTo(out, dir)
		return true
	}
	out.As = &model.Type{Kind: model.String}
	if dir == inResults {
		// A value that this build has no name for is written as its number.
		out.As = statedType(`{"type":["string","integer"]}`)
		out.As.OpenEnum = true
	}
	out.As.Enum = l.protoConstants(named, l.declOf(values))
	return true
}

// protoConstants reads an enum's names from its map, as the Go constants may have been given others.
func (l *loader) protoConstants(named *types.Named, values decl) (constants []model.Constant) {
	docs := map[string]string{}
	for _, c := range l.inSourceOrder(l.constantsOfType(named)) {
		number := c.(*types.Const).Val().ExactString()
		docs[number] = cmp.Or(docs[number], l.declOf(c).constantDescription())
	}
	spec, ok := values.node.(*ast.ValueSpec)
	if !ok {
		return nil
	}
	for node := range ast.Preorder(spec) {
		if entry, ok := node.(*ast.KeyValueExpr); ok {
			name, _ := strconv.Unquote(types.ExprString(entry.Key))
			number := types.ExprString(entry.Value)
			constants = append(constants, model.Constant{Name: name, Value: jsontree.NewString(name), Doc: docs[number]})
		}
	}
	return constants
}
