package loader

import (
	"slices"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/schema"
)

var (
	pagingWords = []string{"page", "pages", "pagination", "paging", "cursor", "offset", "before", "after", "next", "total"}
	// A link may repeat the request's query, and a token in it.
	linkWords = []string{"link", "links", "url", "uri"}
)

func hasWord(name string, words []string) bool {
	return slices.ContainsFunc(strings.Split(model.SnakeCase(name), "_"), func(word string) bool { return slices.Contains(words, word) })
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
	setTests := map[model.Kind]model.TestKind{model.Int: model.NotZeroNumber, model.String: model.NotEmptyString, model.Pointer: model.NotNil}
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

// withPaging returns an object of a list and the paging fields of the response that came with it,
// or the list itself if there are none.
func (l *loader) withPaging(fn *function, list *model.Field, data output, responses []output) *model.Field {
	key := "items"
	if list.Type.Types() != schema.Array {
		// A struct around a list is a page too, if the caller can ask for another.
		takesPage := slices.ContainsFunc(fn.Input.Type.Fields, isPaging)
		hasList := slices.ContainsFunc(list.Type.AllFields(), func(f *model.Field) bool { return f.Type.Types() == schema.Array })
		if !takesPage || !hasList {
			return list
		}
		key = "result"
	}
	object := &model.Type{Kind: model.Struct, Fields: []*model.Field{list}}
	for i, out := range responses {
		name := "response" + strings.Repeat("_", i+1) // a key of its own among the results; the variable has no underscore
		for _, f := range pagingFields(l.typeOf(out.v.Type(), outward, out.v.Pos()), name) {
			if findField(object.Fields, f.Name) == nil {
				out.Name, object.Fields = name, append(object.Fields, f)
			}
		}
	}
	if len(object.Fields) == 1 {
		return list
	}
	list.Name, list.GoName, fn.Whole = key, data.Name, nil
	return &model.Field{Value: model.Value{Type: object, Label: list.Label, Pos: list.Pos}}
}
