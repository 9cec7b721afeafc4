package loader

import (
	"cmp"
	"go/token"
	"maps"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/gen/internal/summary"
)

// isObject reports whether t is a struct whose fields can be the arguments.
func isObject(t *model.Type) bool { return t.Shape().Kind == model.Struct && !t.TakesNull() }

// hasField reports whether steps start with a field of the struct that t has the shape of.
func hasField(t *model.Type, steps []string) bool {
	fields, _ := lookup(t.Shape(), steps)
	return len(fields) > 0
}

// shareWithNamesake divides the directives of a lone struct parameter. If it has a field of
// its own name they mean that field, as a doc entry does, but for only= and omit=.
func (l *loader) shareWithNamesake(param *model.Field, m marks) (own marks, field []pathMarks) {
	own = marks{only: m.only, omit: m.omit}
	m.only, m.omit, m.flags = nil, nil, maps.Clone(m.flags)
	maps.DeleteFunc(m.flags, func(flag string, _ token.Position) bool { return slices.Contains(resultFlags, flag) })
	if findField(param.Type.Shape().Fields, param.GoName) != nil {
		if len(m.keywords)+len(m.enums)+len(m.flags) == 0 {
			return own, nil
		}
		return own, []pathMarks{{newPath(param.GoName, param.Pos), m}}
	}
	for flag, pos := range m.flags {
		if flag != "required" {
			l.diags.Errorf(pos, "%s has no effect, since the fields of %s become the arguments; add nested to keep it one argument", flag, param.GoName)
		}
	}
	own.keywords, own.enums = m.keywords, m.enums
	return own, nil
}

// flatten makes the lone struct parameter the arguments object.
func flatten(fn *function, p *model.Param) {
	// The doc comment speaks of this tool alone, so it edits a copy.
	declared, object := p.Type.Deref(), *p.Type.Shape()
	object.Fields = copies(object.Fields)
	if declared.As != nil {
		object.Doc, object.Keywords = cmp.Or(declared.Doc, object.Doc), slices.Concat(object.Keywords, declared.Keywords)
		object.GoType = declared.GoType
	}
	if !declared.StatedDoc {
		goName := declared.Written[strings.LastIndex(declared.Written, ".")+1:]
		object.Doc = summary.AtRoot(object.Doc, goName)
	}
	whole := fn.Input.Type.Fields[0].Value
	whole.Type = &object
	fn.Input, fn.Flattened = &whole, p
}
