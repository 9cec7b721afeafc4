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
	"github.com/toolgen/toolgen/gen/internal/source"
)

// A variant is one generated file, before it has its name and its constraint.
type variant struct {
	code    []byte
	classes []*builds.Class
}

// render sets p.Files. All the builds that give the same code share one file.
func (p *packageState) render() {
	p.addEmptySets()
	var variants []*variant
	allClasses := slices.Clone(p.emptyClasses)
	for _, c := range p.perBuild {
		allClasses = append(allClasses, c.class)
		if len(c.model.Sets) == 0 {
			continue
		}
		for name := range p.declared {
			c.model.Declared[name] = true
		}
		code, err := emit.File(c.model, p.Options.Func)
		if err != nil {
			p.diags.Errorf(c.model.Sets[0].Tools[0].Pos, "%v", err) // empty sets come last
			return
		}
		i := slices.IndexFunc(variants, func(v *variant) bool { return bytes.Equal(v.code, code) })
		if i < 0 {
			i = len(variants)
			variants = append(variants, &variant{code: code})
		}
		variants[i].classes = append(variants[i].classes, c.class)
	}
	taken := map[string]bool{}
	for _, v := range variants {
		name := p.Options.Output
		label := strings.Join(p.partition.Label(v.classes), "_")
		if len(variants) > 1 && label != "" {
			name = p.Options.variantName(label)
		}
		// Tags can differ in ways that file names cannot, such as letter case.
		for n := 2; taken[name]; n++ {
			name = p.Options.variantName(label + strconv.Itoa(n))
		}
		taken[name] = true
		others := filter(allClasses, func(c *builds.Class) bool { return !slices.Contains(v.classes, c) })
		content := emit.Constrain(v.code, p.partition.Constraint(v.classes, others))
		p.Files = append(p.Files, File{filepath.Join(p.Dir, name), content})
	}
}

// addEmptySets gives each build the Tools function and methods that any other
// has, so that code which calls them compiles everywhere.
func (p *packageState) addEmptySets() {
	var all []*model.Set
	for _, c := range p.perBuild {
		all = append(all, c.model.Sets...)
	}
	for _, c := range p.perBuild {
		has := map[string]bool{}
		for _, set := range c.model.Sets {
			has[receiverType(set.Receiver)] = true
		}
		for _, set := range all {
			receiver := receiverType(set.Receiver)
			if !has[receiver] && c.canDeclare(receiver, p.Options.Func) {
				has[receiver] = true
				c.model.Sets = append(c.model.Sets, &model.Set{Receiver: set.Receiver})
			}
		}
	}
}

// canDeclare reports whether the build can be given the method, or with no receiver,
// the function. An author may have written it by hand for the builds with no tools.
func (c *buildTools) canDeclare(receiver, name string) bool {
	if receiver == "" {
		return !c.model.Declared[name]
	}
	return c.model.Declared[receiver] && !slices.ContainsFunc(c.files, func(f *source.File) bool { return f.HasMethod(receiver, name) })
}

// receiverType returns "" for functions, which have no receiver.
func receiverType(r *model.Receiver) string {
	if r == nil {
		return ""
	}
	return r.Type
}
