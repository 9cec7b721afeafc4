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

// A direction says whether a value is read from arguments or written to a result.
type direction uint8

const (
	inArguments direction = iota
	inResults
)

// A cacheKey tells apart the models that one Go type can have.
type cacheKey struct {
	dir             direction
	viaEncodingJSON bool
}

// cache returns the named types that have been modelled for the current reading.
func (l *loader) cache(dir direction) *typeutil.Map {
	key := cacheKey{dir, l.viaEncodingJSON}
	if l.named[key] == nil {
		l.named[key] = &typeutil.Map{}
	}
	return l.named[key]
}

// withEncodingJSON runs fill with l.viaEncodingJSON set as given. A value that encoding/json converts has
// none of toolgen's own forms: a time.Duration is a number there, not "1m".
func (l *loader) withEncodingJSON(handedOver bool, fill func()) {
	outer := l.viaEncodingJSON
	l.viaEncodingJSON = handedOver
	fill()
	l.viaEncodingJSON = outer
}

// maxNesting stops a generic type that grows with each instance.
const maxNesting = 500

// interfaceProblem starts the Problem of an interface that is no union.
const interfaceProblem = "has the interface type"

// typeOf returns the model of t. use is where it is written.
func (l *loader) typeOf(t types.Type, dir direction, use token.Pos) *model.Type {
	named, isNamed := types.Unalias(t).(*types.Named)
	if isNamed {
		if known, ok := l.cache(dir).At(named).(*model.Type); ok {
			return known
		}
	}
	out := &model.Type{}
	l.depth++
	switch {
	case l.depth > maxNesting:
		out.Problem = "is nested without end"
	case isNamed:
		out.Name, out.GoType = identifier(named), l.spell(named)
		out.ID, out.DisplayName = named.String(), l.displayName(named.Obj())
		out.Foreign = l.isForeign(named.Obj().Pkg())
		if out.GoType == nil {
			out.GoType = l.spell(t) // an alias can name what is not exported
		}
		l.cache(dir).Set(named, out) // before it is filled, as it may hold itself
		// encoding/json leaves a type with methods to them.
		hasMethod := hasCodec(named, dir, "JSON") || hasCodec(named, dir, "Text")
		l.withEncodingJSON(l.viaEncodingJSON && !hasMethod, func() { l.fillNamed(out, named, dir, use) })
	default:
		l.fill(out, types.Unalias(t), dir, use)
	}
	if alias, ok := t.(*types.Alias); ok {
		l.recordUse(alias.Obj())
		if !isNamed {
			out.Doc = cmp.Or(l.declOf(alias.Obj()).description(dir), out.Doc)
		}
	}
	l.depth--
	return out
}

// fill models t by its JSON or text methods, or else by its structure.
func (l *loader) fill(out *model.Type, t types.Type, dir direction, use token.Pos) {
	out.Kind = leafKind(t, dir)
	if out.Kind == model.Invalid {
		l.fillByStructure(out, t, dir, use)
	}
}

// fillByStructure models t by its underlying type, whatever methods it has.
func (l *loader) fillByStructure(out *model.Type, t types.Type, dir direction, use token.Pos) {
	switch u := t.Underlying().(type) {
	case *types.Basic:
		l.fillBasic(out, u, use)
	case *types.Pointer:
		out.Elem = l.typeOf(u.Elem(), dir, use)
		if end := out.Elem.Deref(); end == out {
			out.Elem, out.Problem = nil, "points only at itself"
			return
		}
		if _, isLeaf := model.Leaves[out.Elem.Kind]; out.Elem.Name == "" && !isLeaf {
			out.Elem.Name = out.Name // a cycle needs a name, and schemas look through pointers
		}
		out.Kind = model.Pointer
	case *types.Slice:
		if isByte(u.Elem()) {
			out.Kind = model.Bytes
			return
		}
		out.Kind = model.Slice
		out.Elem = l.typeOf(u.Elem(), dir, use)
	case *types.Array:
		out.Kind, out.Len = model.Array, u.Len()
		out.Elem = l.typeOf(u.Elem(), dir, use)
	case *types.Map:
		out.Key = l.keyOf(u.Key(), dir, use)
		if out.Key == nil {
			out.Problem = fmt.Sprintf("has keys of type %s; a key must be a string, an integer or have text methods", l.typeString(u.Key()))
			return
		}
		out.Kind = model.Map
		out.Elem = l.typeOf(u.Elem(), dir, use)
	case *types.Struct:
		out.Kind = model.Struct
		l.fillFields(out, t, dir)
	case *types.Interface:
		if u.Empty() {
			out.Kind = model.Any
			return
		}
		mend := "mark the interface //toolgen:union, or a parameter inject"
		if named, ok := t.(*types.Named); ok && named.Obj().Pkg() != nil && !l.inOwnModule(named.Obj().Pkg()) {
			mend = "mark a parameter inject, or leave a field out with omit="
			if dir == inResults && isStream(t) {
				mend = "leave a field out with omit=, or make a tool of a function that reads it"
			} else if dir == inResults {
				mend = "to send whatever it holds, write //toolgen:type " + out.DisplayName + " as=any"
			}
		}
		out.Problem = fmt.Sprintf(interfaceProblem+" %s, which JSON cannot carry; %s", l.typeString(t), mend)
	}
	if out.Kind == model.Invalid && out.Problem == "" {
		out.Problem = fmt.Sprintf("has the type %s, which JSON cannot carry", l.typeString(t))
	}
}

// leafKind returns the kind of a type that is in model.Leaves or has JSON or text methods, and Invalid for any other.
func leafKind(t types.Type, dir direction) model.Kind {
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

func (l *loader) fillBasic(out *model.Type, b *types.Basic, use token.Pos) {
	info := b.Info()
	switch {
	case b.Kind() == types.Invalid:
		out.Problem = l.compileError(use)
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

// compileError returns the message for a type at use that does not compile, with the compiler's error.
func (l *loader) compileError(use token.Pos) string {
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
		l.fillBasic(key, b, use)
	}
	hasText := hasCodec(t, dir, "Text") && (dir == inArguments || hasMethod(t, "MarshalText", marshalSignature))
	switch {
	case hasText && (dir == inArguments || key.Kind != model.String):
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
	return ok && b.Kind() == types.Uint8 && leafKind(t, inArguments) == model.Invalid && leafKind(t, inResults) == model.Invalid
}
