package emit

import (
	"github.com/dave/jennifer/jen"

	"github.com/toolgen/toolgen/gen/internal/model"
)

// Only generated code imports protobuf, and only in a module that has it already.
const (
	protobufPath  = "google.golang.org/protobuf"
	protoPath     = protobufPath + "/proto"
	protojsonPath = protobufPath + "/encoding/protojson"
)

// forMessage instantiates a function of package codec for protobuf messages.
func (em *emitter) forMessage(name string) *jen.Statement {
	return em.codec(name).Types(em.qual(protoPath, "Message"))
}

// marshalMessage returns the name of a function that is protojson's writer, made so that a result is
// delivered even if it lacks a required field, or has an Any of a type that is not linked in.
func (em *emitter) marshalMessage() jen.Code {
	return jen.Id(em.helper(function{t: messageHelper, verb: "Marshal"}, func(name string) {
		resolver := em.declare(Tag + "Resolver")
		m, url, found, err := em.name(scope{}, "m"), em.name(scope{}, "url"), em.name(scope{}, "found"), em.name(scope{}, "err")
		linked := em.qual(protobufPath+"/reflect/protoregistry", "GlobalTypes")
		options := em.qual(protojsonPath, "MarshalOptions").Values(
			jen.Id("AllowPartial").Op(":").True(),
			jen.Id("Resolver").Op(":").Id(resolver).Values(linked),
		)
		em.file.Func().Id(name).Params(jen.Id(m).Add(em.qual(protoPath, "Message"))).Params(jen.Index().Byte(), jen.Error()).Block(
			jen.Return(options.Dot("Marshal").Call(jen.Id(m))),
		).Line()

		em.file.Comment("// " + resolver + " has an Any of an unknown type written as its @type alone.")
		em.file.Type().Id(resolver).Struct(jen.Op("*").Add(em.qual(protobufPath+"/reflect/protoregistry", "Types"))).Line()
		messageType := em.qual(protobufPath+"/reflect/protoreflect", "MessageType")
		empty := jen.New(em.qual(protobufPath+"/types/known/emptypb", "Empty")).Dot("ProtoReflect").Call().Dot("Type").Call()
		find := linked.Clone().Dot("FindMessageByURL").Call(jen.Id(url))
		em.file.Func().Params(jen.Id(resolver)).Id("FindMessageByURL").Params(jen.Id(url).String()).Params(messageType, jen.Error()).Block(
			jen.If(jen.List(jen.Id(found), jen.Id(err)).Op(":=").Add(find), jen.Id(err).Op("==").Nil()).Block(
				jen.Return(jen.Id(found), jen.Nil()),
			),
			jen.Return(empty, jen.Nil()),
		).Line()
	}))
}

// messageHelper stands for all messages among the types that have helpers.
var messageHelper = &model.Type{Name: "Message"}

// keptKeys returns the body of a codec.Keys with what only= or omit= left of a
// value that writes itself, or nil if they took nothing away.
func keptKeys(t *model.Type) jen.Code {
	if t.Name != "" {
		return nil // only a copy can have been trimmed, and a copy has no name
	}
	switch {
	case t.As != nil:
		return keptKeys(t.As)
	case t.Kind == model.Map:
		if values := keptKeys(t.Elem); values != nil {
			return jen.Values(jen.Lit("*").Op(":").Add(values))
		}
		return nil
	case t.Elem != nil:
		return keptKeys(t.Elem)
	}
	trimmed := t.Trimmed
	var entries []jen.Code
	for _, f := range t.Fields {
		inner := keptKeys(f.Type)
		if inner == nil {
			inner = jen.Nil()
		} else {
			trimmed = true
		}
		entries = append(entries, jen.Lit(f.Name).Op(":").Add(inner))
	}
	if !trimmed {
		return nil
	}
	return jen.Values(entries...)
}
