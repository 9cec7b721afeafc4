package loader

import (
	"slices"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/schema"
)

var (
	pagingWords = []string{
		"page", "pages", "pagination", "paging", "cursor", "offset", "before", "after", "next", "total",
		"start", "results", "more", "marker",
	}
	// A link may repeat the request's query, and a token in it.
	linkWords = []string{"link", "links", "url", "uri"}
)

func hasWord(name string, words []string) bool {
	return slices.ContainsFunc(model.Words(name), func(word string) bool { return slices.Contains(words, strings.ToLower(word)) })
}

// isPaging reports whether f says which page of a list is meant, or is a struct with a field that does.
func isPaging(f *model.Field) bool {
	names := func(f *model.Field) bool { return hasWord(f.GoName, pagingWords) }
	return names(f) || slices.ContainsFunc(f.Type.Deref().Fields, names)
}

// pagingFields returns the fields of a dropped response that lead to a list's other pages.
func pagingFields(response *model.Type, result string) (fields []*model.Field) {
	isUnsafe := func(t *model.Type) bool {
		return t.Kind == model.Invalid || slices.ContainsFunc(t.Fields, func(f *model.Field) bool { return hasWord(f.GoName, linkWords) })
	}
	setTests := map[model.Kind]model.TestKind{
		model.Int: model.NotZeroNumber, model.String: model.NotEmptyString, model.Pointer: model.NotNil,
	}
	for _, shared := range response.Deref().Fields {
		if !isPaging(shared) || hasWord(shared.GoName, linkWords) || shared.Type.Reaches(isUnsafe) {
			continue
		}
		f := *shared
		f.Name = model.SnakeCase(f.GoName)
		f.Through = slices.Concat([]model.Embedded{{Name: result, Pointer: response.Kind == model.Pointer}}, f.Through)
		if test, ok := setTests[f.Type.Kind]; ok {
			f.Written = []model.Test{{Kind: test}}
		}
		fields = append(fields, &f)
	}
	return fields
}

// withPaging adds to a result the paging fields of the responses that came with it, if it is a
// page of a list. A lone result then goes into an object beside them.
func (l *loader) withPaging(fn *function, whole *model.Field, data, responses []resultVar) *model.Field {
	isList := func(f *model.Field) bool { return f.Type.Types() == schema.Array }
	// A map, or a struct around a list, is a page too if the caller can ask for another.
	holdsList := whole.Type.Shape().Kind == model.Map || slices.ContainsFunc(whole.Type.AllFields(), isList)
	takesPage := slices.ContainsFunc(fn.Input.Type.Fields, isPaging)
	isPage := isList(whole) || holdsList && (takesPage || fn.Whole == nil)
	if !isPage {
		return whole
	}
	object := *whole.Type
	if fn.Whole != nil {
		list := *whole
		list.Name, list.GoName = "items", data[0].Name
		if whole.Type.Shape().Kind == model.Struct {
			list.Name = "result"
		}
		object = model.Type{Kind: model.Struct, Fields: []*model.Field{&list}}
	}
	before := len(object.Fields)
	for _, out := range responses {
		name := out.v.Name()
		for _, f := range pagingFields(l.typeOf(out.v.Type(), inResults, out.v.Pos()), name) {
			if findField(object.Fields, f.Name) == nil {
				out.Name = name
				object.Fields = append(slices.Clip(object.Fields), f)
			}
		}
	}
	if len(object.Fields) == before {
		return whole
	}
	paged := &model.Field{Value: model.Value{Type: &object, Label: whole.Label, Pos: whole.Pos}}
	if fn.Whole == nil {
		paged.Keywords = whole.Keywords
	}
	fn.Whole = nil
	return paged
}

// withinPage lets paths start with the key that withPaging puts a result under, as a caller sees them.
func withinPage(result *model.Type, paths []path) []path {
	for i, p := range paths {
		isKey := p.steps[0] == "items" || p.steps[0] == "result"
		if isKey && len(p.steps) > 1 && !hasFieldWithin(result, p.steps[0]) {
			paths[i].steps = p.steps[1:]
		}
	}
	return paths
}
