package loader

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	pathpkg "path"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/directive"
	"github.com/toolgen/toolgen/gen/internal/model"
)

// An overrule is a //toolgen:type line that names its type, and so holds for this package's tools alone.
type overrule struct {
	line
	file    *ast.File
	subject string
	pos     token.Position
	// qualifier is the package as written, by a name or by the end of its path.
	qualifier, name string
	// target is known at once if the file imports its package, and otherwise once a tool uses it.
	target types.Object
	used   bool
}

// namesItsType reports whether ln is a //toolgen:type line that starts with a type's name.
func (l *loader) namesItsType(ln line) bool {
	if ln.Verb != "type" || len(ln.Words) == 0 || ln.Words[0].Value != nil || isKeyword(ln.Words[0].Key) {
		return false
	}
	_, word := splitKey(ln.Words[0].Key)
	_, isOwn := l.Types.Scope().Lookup(word).(*types.TypeName)
	return isOwn || strings.Contains(word, ".")
}

func (l *loader) findOverrules(file *ast.File) {
	for _, ln := range l.allDirectives(file.Comments...) {
		if !l.namesItsType(ln) {
			continue
		}
		o := &overrule{line: ln, file: file, subject: ln.Words[0].Key, pos: ln.at(ln.Words[0].Offset)}
		o.Words = ln.Words[1:]
		l.readSettings([]line{o.line}, typeFlags) // for its mistakes, even if no tool uses the type
		if l.resolveOverrule(o) {
			l.overrules = append(l.overrules, o)
		}
	}
}

// resolveOverrule finds the type if its package is known by now. It reports false after a mistake.
func (l *loader) resolveOverrule(o *overrule) bool {
	if len(o.Words) == 0 {
		l.diags.Errorf(o.pos, "//toolgen:type %s says nothing of it; add keywords, such as as=string", o.subject)
		return false
	}
	if generic, _, hasArguments := strings.Cut(o.subject, "["); hasArguments {
		l.diags.Errorf(o.pos, "write %s without type arguments: the line covers each instance", generic)
		return false
	}
	dot := strings.LastIndex(o.subject, ".")
	o.qualifier, o.name = o.subject[:max(dot, 0)], o.subject[dot+1:]
	pkg := l.imported(o)
	if dot < 0 {
		pkg = l.Types
	}
	if pkg == nil {
		return true
	}
	obj, ok := pkg.Scope().Lookup(o.name).(*types.TypeName)
	if !ok {
		at := model.Advance(o.pos, dot+1)
		l.diags.Misspelt(at, fmt.Sprintf("package %s has no type %s", pkg.Name(), o.name), o.name, pkg.Scope().Names())
		return false
	}
	named, ok := types.Unalias(obj.Type()).(*types.Named)
	if !ok {
		l.diags.Errorf(o.pos, "%s is an alias of %s, which is no type of its own", o.subject, l.typeString(types.Unalias(obj.Type())))
		return false
	}
	o.target = named.Obj()
	return true
}

// isQualifier reports whether text is a package's name, its path, the end of its path, or the
// name that a versioned one is usually imported by, such as corev1.
func isQualifier(text string, pkg *types.Package) bool {
	if pkg == nil {
		return false
	}
	alias := pathpkg.Base(pathpkg.Dir(pkg.Path())) + pkg.Name()
	return text == pkg.Name() || text == alias || strings.HasSuffix("/"+pkg.Path(), "/"+text)
}

// imported returns the package that o's qualifier means in its own file, or else in another of the package.
func (l *loader) imported(o *overrule) *types.Package {
	pkg := importedAs(o.qualifier, o.file, l.Types)
	for _, file := range l.Files {
		pkg = cmp.Or(pkg, importedAs(o.qualifier, file, l.Types))
	}
	return pkg
}

// covers reports whether o is about a type. It sets o.target at the first type that fits.
func (l *loader) covers(o *overrule, obj *types.TypeName) bool {
	if o.target == obj {
		return true
	}
	if obj.Name() != o.name || !isQualifier(o.qualifier, obj.Pkg()) || l.imported(o) != nil {
		return false
	}
	if o.target != nil {
		l.diags.Errorf(o.pos, "%s may be of %s or of %s; write the path, as in //toolgen:type %[3]s.%s",
			o.subject, o.target.Pkg().Path(), obj.Pkg().Path(), o.name)
		return false
	}
	o.target = obj
	return true
}

// readTypeSettings reads a type's own lines, and over them those that name it. scope is that of the line with the as=.
func (l *loader) readTypeSettings(named *types.Named, d decl) (given settings, scope *typeScope) {
	given = l.readSettings(l.directives("type", d), typeFlags)
	scope = &typeScope{subject: named, file: d.file, pkg: named.Obj().Pkg()}
	var lines []line
	for _, o := range l.overrules {
		if !l.covers(o, named.Obj()) {
			continue
		}
		o.used = true
		lines = append(lines, o.line)
		if slices.ContainsFunc(o.Words, func(w directive.Word) bool { return w.Key == "as" }) {
			scope.file, scope.pkg = o.file, l.Types
		}
	}
	later := l.readSettings(lines, typeFlags)
	given.keywords = overrideKeywords(given.keywords, later.keywords)
	given.enums = append(given.enums, later.enums...)
	given.as = cmp.Or(later.as, given.as)
	maps.Copy(given.flags, later.flags)
	return given, scope
}

// checkOverrules reports the lines whose type no tool uses.
func (l *loader) checkOverrules() {
	var known []string
	for _, cache := range l.named {
		cache.Iterate(func(_ types.Type, t any) { known = append(known, t.(*model.Type).DisplayName) })
	}
	slices.Sort(known)
	for _, o := range l.overrules {
		namesake := slices.IndexFunc(known, func(written string) bool { return strings.HasSuffix(written, "."+o.name) })
		switch {
		case o.target == nil && namesake >= 0:
			l.diags.Errorf(o.pos, "no tool of this package uses a type %s; did you mean %s?", o.subject, known[namesake])
		case o.target == nil:
			l.diags.Misspelt(o.pos, "no tool of this package uses a type "+o.subject, o.subject, known)
		case !o.used:
			l.diags.Warnf(o.pos, "this line has no effect, as no tool of this package uses %s", o.subject)
		}
	}
}
