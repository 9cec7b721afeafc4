package gen

import (
	"bytes"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/builds"
	"github.com/toolgen/toolgen/gen/internal/emit"
	"github.com/toolgen/toolgen/gen/internal/model"
)

// A variant is one generated file, before it has its name and its constraint.
type variant struct {
	content []byte
	classes []*builds.Class
}

// render writes one file for all the views that give the same code.
func (s *study) render() {
	s.addEmptySets()
	var variants []*variant
	all := slices.Clone(s.absent)
	for _, v := range s.views {
		if all = append(all, v.class); len(v.model.Sets) == 0 {
			continue
		}
		for name := range s.declared {
			v.model.Declared[name] = true
		}
		content := codeOf(v.model, s.Options, &s.diags)
		if content == nil {
			return
		}
		at := slices.IndexFunc(variants, func(other *variant) bool { return bytes.Equal(other.content, content) })
		if at < 0 {
			at, variants = len(variants), append(variants, &variant{content: content})
		}
		variants[at].classes = append(variants[at].classes, v.class)
	}
	taken := map[string]bool{}
	for _, v := range variants {
		name, label := s.Options.Output, strings.Join(s.partition.Label(v.classes), "_")
		if len(variants) > 1 && label != "" {
			name = s.Options.variantName(label)
		}
		// Tags can differ in ways that file names cannot.
		for n := 2; taken[name]; n++ {
			name = s.Options.variantName(label + strconv.Itoa(n))
		}
		taken[name] = true
		others := slices.DeleteFunc(slices.Clone(all), func(c *builds.Class) bool { return slices.Contains(v.classes, c) })
		s.Files = append(s.Files, File{filepath.Join(s.Dir, name), emit.Constrain(v.content, s.partition.Constraint(v.classes, others))})
	}
}

// codeOf returns a package's generated code, or else adds a mistake.
func codeOf(m *model.Package, o Options, diags *model.Diagnostics) []byte {
	code, err := emit.File(m, o.Func)
	if err != nil {
		diags.Errorf(m.Sets[0].Tools[0].Pos, "%v", err) // empty sets come last
	}
	return code
}

// addEmptySets gives each view the functions that any other has, so that code
// which calls them builds everywhere.
func (s *study) addEmptySets() {
	var sets []*model.Set
	like := func(set *model.Set) func(*model.Set) bool {
		return func(other *model.Set) bool {
			return set.Receiver == other.Receiver || set.Receiver != nil && other.Receiver != nil && set.Receiver.Type == other.Receiver.Type
		}
	}
	if len(s.views) < 2 {
		return
	}
	for _, v := range s.views {
		sets = append(sets, v.model.Sets...)
	}
	for _, v := range s.views {
		for _, set := range sets {
			// An author may have written the function by hand for the builds with no tools.
			possible := !v.model.Declared[s.Options.Func]
			if r := set.Receiver; r != nil {
				possible = v.model.Declared[r.Type] && !slices.ContainsFunc(v.files, func(f *file) bool { return f.hasMethod(r.Type, s.Options.Func) })
			}
			if possible && !slices.ContainsFunc(v.model.Sets, like(set)) {
				v.model.Sets = append(v.model.Sets, &model.Set{Receiver: set.Receiver})
			}
		}
	}
}
