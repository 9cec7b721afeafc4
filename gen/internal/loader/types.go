package loader

import (
	"cmp"
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/toolgen/toolgen/gen/internal/model"
)

// A direction is the way that a value travels.
type direction uint8

const (
	inward direction = iota
	outward
)

// A reading is one of the ways in which a type is modelled.
type reading struct {
	dir        direction
	handedOver bool
}

// cache returns the named types that have been modelled for the current reading.
func (l *loader) cache(dir direction) *typeutil.Map {
	key := reading{dir, l.handedOver}
	if l.named[key] == nil {
		l.named[key] = &typeutil.Map{}
	}
	return l.named[key]
}

// modelling runs fill for values that go through encoding/json, and so have none of toolgen's own forms, or for those that do not.
func (l *loader) modelling(handedOver bool, fill func()) {
	outer := l.handedOver
	l.handedOver = handedOver
	fill()
	l.handedOver = outer
}

// maxNesting stops a generic type that grows with each instance.
const maxNesting = 500

// interfaceFault starts the Why of an interface that is no union.
const interfaceFault = "has the interface type"

// typeOf returns the model of t. use is where it is written.
func (l *loader) typeOf(t types.Type, dir direction, use token.Pos) *model.Type {
	named, isNamed := types.Unalias(t).(*types.Named)
	if isNamed {
		if known, ok := l.cache(dir).At(named).(*model.Type); ok {
			return known
		}
	}
	out := &model.Type{}
	if l.depth++; l.depth > maxNesting {
		out.Why = "is nested without end"
	} else if isNamed {
		out.Name, out.GoType = identifier(named), l.spell(named)
		out.ID, out.Written = named.String(), l.written(named.Obj())
		out.Foreign = l.isForeign(named.Obj().Pkg())
		if out.GoType == nil {
			out.GoType = l.spell(t) // an alias can name what is not exported
		}
		l.cache(dir).Set(named, out)
		// encoding/json leaves a type with methods to them.
		hasMethod := hasCodec(named, dir, "JSON") || hasCodec(named, dir, "Text")
		l.modelling(l.handedOver && !hasMethod, func() { l.fillNamed(out, named, dir, use) })
	} else {
		l.fill(out, types.Unalias(t), dir, use)
	}
	if alias, ok := t.(*types.Alias); ok {
		l.uses(alias.Obj())
		if !isNamed {
			out.Doc = cmp.Or(l.declOf(alias.Obj()).description(dir), out.Doc)
		}
	}
	l.depth--
	return out
}

func (l *loader) fill(out *model.Type, t types.Type, dir direction, use token.Pos) {
	if out.Kind = ownKind(t, dir); out.Kind == model.Invalid {
		l.fillByStructure(out, t, dir, use)
	}
}

// fillByStructure models t by its underlying type, whatever methods it has.
func (l *loader) fillByStructure(out *model.Type, t types.Type, dir direction, use token.Pos) {
	switch u := t.Underlying().(type) {
	case *types.Basic:
		l.basic(out, u, use)
	case *types.Pointer:
		out.Elem = l.typeOf(u.Elem(), dir, use)
		if end := out.Elem.Deref(); end == out {
			out.Elem, out.Why = nil, "points only at itself"
			return
		}
		if _, isLeaf := model.Leaves[out.Elem.Kind]; out.Elem.Name == "" && !isLeaf {
			out.Elem.Name = out.Name // a cycle needs a name, and schemas look through pointers
		}
		out.Kind = model.Pointer
	case *types.Slice:
		if out.Kind = model.Bytes; !isByte(u.Elem()) {
			out.Kind = model.Slice
			out.Elem = l.typeOf(u.Elem(), dir, use)
		}
	case *types.Array:
		out.Kind, out.Len = model.Array, u.Len()
		out.Elem = l.typeOf(u.Elem(), dir, use)
	case *types.Map:
		if out.Key = l.keyOf(u.Key(), dir, use); out.Key == nil {
			out.Why = fmt.Sprintf("has keys of type %s; a key must be a string, an integer or have text methods", l.describe(u.Key()))
			return
		}
		out.Kind = model.Map
		out.Elem = l.typeOf(u.Elem(), dir, use)
	case *types.Struct:
		out.Kind = model.Struct
		l.fields(out, t, dir)
	case *types.Interface:
		if u.Empty() {
			out.Kind = model.Any
			return
		}
		mend := "mark the interface //toolgen:union, or a parameter inject"
		if named, ok := t.(*types.Named); ok && named.Obj().Pkg() != nil && !l.inOwnModule(named.Obj().Pkg()) {
			mend = "mark a parameter inject, or leave a field out with omit="
			if dir == outward && isStream(t) {
				mend = "leave a field out with omit=, or make a tool of a function that reads it"
			} else if dir == outward {
				mend = "to send whatever it holds, write //toolgen:type " + out.Written + " as=any"
			}
		}
		out.Why = fmt.Sprintf(interfaceFault+" %s, which JSON cannot carry; %s", l.describe(t), mend)
	}
	if out.Kind == model.Invalid && out.Why == "" {
		out.Why = fmt.Sprintf("has the type %s, which JSON cannot carry", l.describe(t))
	}
}

// ownKind returns the kind of a type that is not taken by its structure.
func ownKind(t types.Type, dir direction) model.Kind {
	if name := qualifiedName(t); name != "" {
		for kind, leaf := range model.Leaves {
			if slices.Contains(leaf.GoTypes, name) {
				return kind
			}
		}
	}
	switch {
	case hasCodec(t, dir, "JSON"):
		return model.JSON
	case hasCodec(t, dir, "Text"):
		return model.Text
	}
	return model.Invalid
}

func (l *loader) basic(out *model.Type, b *types.Basic, use token.Pos) {
	switch info := b.Info(); {
	case b.Kind() == types.Invalid:
		out.Why = l.broken(use)
	case info&types.IsString != 0:
		out.Kind = model.String
	case info&types.IsBoolean != 0:
		out.Kind = model.Bool
	case info&types.IsInteger != 0:
		out.Kind, out.Bits, out.Unsigned = model.Int, bitsOf(b), info&types.IsUnsigned != 0
	case info&types.IsFloat != 0:
		out.Kind, out.Bits = model.Float, bitsOf(b)
	}
}

// bitsOf takes int as 64 bits, so that output is the same from any machine.
func bitsOf(b *types.Basic) int { return 8 * int(types.SizesFor("gc", "amd64").Sizeof(b)) }

// broken words the compile error that spoiled the type written at use.
func (l *loader) broken(use token.Pos) string {
	at, why := l.position(use), ""
	for _, err := range l.Errors {
		pos := l.position(err.Pos)
		if pos.Filename == at.Filename && (pos.Line == at.Line || why == "" && strings.HasPrefix(err.Msg, "could not import")) {
			why = ": " + err.Msg
		}
	}
	return "has a type that does not compile" + why
}

// keyOf returns the model of a map's key, or nil if encoding/json has none for it.
func (l *loader) keyOf(t types.Type, dir direction, use token.Pos) *model.Type {
	key := &model.Type{}
	if b, ok := t.Underlying().(*types.Basic); ok {
		l.basic(key, b, use)
	}
	hasText := hasCodec(t, dir, "Text") && (dir == inward || hasMethod(t, "MarshalText", marshaler))
	switch {
	case hasText && (dir == inward || key.Kind != model.String):
		if full := l.typeOf(t, dir, use); full.Kind == model.Text && full.As != nil && full.Origin == model.Inferred {
			return &model.Type{Kind: model.Text, As: full.As}
		}
		return &model.Type{Kind: model.Text}
	case key.Kind != model.String && key.Kind != model.Int:
		return nil
	}
	if full := l.typeOf(t, dir, use); full.Kind == key.Kind {
		return full
	}
	return key
}

// isByte reports whether a slice of t travels as base64.
func isByte(t types.Type) bool {
	b, ok := t.Underlying().(*types.Basic)
	return ok && b.Kind() == types.Uint8 && ownKind(t, inward) == model.Invalid && ownKind(t, outward) == model.Invalid
}
