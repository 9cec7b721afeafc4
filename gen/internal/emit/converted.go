package emit

import (
	"github.com/dave/jennifer/jen"

	"github.com/toolgen/toolgen/gen/internal/model"
)

// Only generated code imports protobuf, and only in a module that has it already.
const (
	protoPath     = "google.golang.org/protobuf/proto"
	protojsonPath = "google.golang.org/protobuf/encoding/protojson"
)

// forMessage instantiates a function of package codec for protobuf messages.
func (em *emitter) forMessage(name string) *jen.Statement {
	return em.codec(name).Types(em.qual(protoPath, "Message"))
}

// marshalMessage returns protojson's writer. A result is delivered even if it lacks a required field.
func (em *emitter) marshalMessage() jen.Code {
	return em.qual(protojsonPath, "MarshalOptions").Values(jen.Id("AllowPartial").Op(":").True()).Dot("Marshal")
}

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
