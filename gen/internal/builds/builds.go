// Package builds reasons about build constraints: which a file has, and how a
// set of them divides all the ways that a package can be built.
package builds

import (
	"go/ast"
	"go/build"
	"go/build/constraint"
	"go/version"
	"io"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/emit"
)

// A Build is a platform and the tags that are set, cgo and Go releases among them.
type Build struct {
	OS, Arch string
	Tags     []string
}

func (b Build) String() string { return b.OS + "/" + b.Arch + " " + strings.Join(b.Tags, ",") }

// oldestGo is the release that the runtime needs, so every build has its tag.
const oldestGo = "go1.26"

var (
	notUnix = []string{"windows", "plan9", "js", "wasip1"}
	// alsoHas gives the second OS tag that some systems have.
	alsoHas = map[string]string{"android": "linux", "ios": "darwin", "illumos": "solaris"}
)

// platforms is what go tool dist list prints, with the commonest first.
var platforms = func() (all []Build) {
	for _, line := range []string{
		"linux amd64 arm64 386 arm loong64 mips mips64 mips64le mipsle ppc64 ppc64le riscv64 s390x",
		"windows amd64 arm64 386", "darwin arm64 amd64", "freebsd amd64 arm64 386 arm", "netbsd amd64 arm64 386 arm",
		"openbsd amd64 arm64 386 arm ppc64 riscv64", "dragonfly amd64", "solaris amd64", "illumos amd64", "aix ppc64",
		"plan9 amd64 386 arm", "wasip1 wasm", "js wasm", "android arm64 amd64 386 arm", "ios arm64 amd64",
	} {
		words := strings.Fields(line)
		for _, arch := range words[1:] {
			all = append(all, Build{OS: words[0], Arch: arch})
		}
	}
	return all
}()

// Has reports whether the tag is set while toolgen loads this build.
func (b Build) Has(tag string) bool {
	switch tag {
	case b.OS, b.Arch, alsoHas[b.OS]:
		return true
	case "unix":
		return !slices.Contains(notUnix, b.OS)
	}
	return slices.Contains(b.Tags, tag) || isAlwaysSet(tag)
}

// isAlwaysSet reports whether every build that toolgen loads has the tag.
func isAlwaysSet(tag string) bool {
	return tag == "gc" || tag == emit.Tag || version.IsValid(tag) && version.Compare(tag, oldestGo) <= 0
}

// Meets reports whether a file with the constraint, which may be nil, is part of the build.
func (b Build) Meets(x constraint.Expr) bool { return x == nil || x.Eval(b.Has) }

// isOptional reports whether a tag can be on or off on any platform.
func isOptional(tag string) bool {
	return tag != "ignore" && tag != "gccgo" && !slices.ContainsFunc(platforms, func(b Build) bool { return b.Has(tag) })
}

// Of returns all that constrains a file: its build line, its name and its use
// of cgo. It is nil for a file that every build has.
func Of(name string, file *ast.File) (constraint.Expr, error) {
	x, err := buildLine(file)
	for _, tag := range suffixes(name) {
		x = withTag(x, tag)
	}
	if slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool { return spec.Path.Value == `"C"` }) {
		x = withTag(x, "cgo")
	}
	return x, err
}

// buildLine returns the //go:build line, or else what the older // +build lines say together.
func buildLine(file *ast.File) (constraint.Expr, error) {
	var plusBuild constraint.Expr
	for _, group := range file.Comments {
		if file.Package.IsValid() && group.Pos() > file.Package {
			break
		}
		for _, c := range group.List {
			if constraint.IsGoBuild(c.Text) {
				return constraint.Parse(c.Text)
			}
			if x, err := constraint.Parse(c.Text); err == nil && group != file.Doc {
				plusBuild = both(plusBuild, x)
			}
		}
	}
	return plusBuild, nil
}

// suffixes returns the tags that a file's name demands, as linux and arm for a_linux_arm.go.
// Only go/build knows which words count, so it tries the name with none, one and two of the last words as tags.
func suffixes(name string) []string {
	stem, _, _ := strings.Cut(name, ".")
	words := strings.Split(strings.TrimSuffix(stem, "_test"), "_")
	ctx := build.Context{GOOS: "none", GOARCH: "none", OpenFile: func(string) (io.ReadCloser, error) {
		return io.NopCloser(strings.NewReader("package p")), nil
	}}
	for n := range min(len(words), 3) {
		ctx.BuildTags = words[len(words)-n:]
		if ok, _ := ctx.MatchFile("", name); ok {
			return ctx.BuildTags
		}
	}
	return nil
}

// Implied reports whether a file's name alone keeps it out of some builds.
func Implied(name string) bool { return len(suffixes(name)) > 0 }

// Tags returns the tags that a constraint names.
func Tags(x constraint.Expr) (tags []string) {
	if x != nil {
		x.Eval(func(tag string) bool { // Eval asks for every tag
			tags = append(tags, tag)
			return false
		})
	}
	return tags
}

// Possible reports whether any build meets the constraint.
func Possible(x constraint.Expr) bool {
	if x == nil {
		return true
	}
	p, err := Split([]constraint.Expr{x})
	return err != nil || slices.ContainsFunc(p.Classes, func(c *Class) bool { return c.meets[0] })
}

// Either returns x || y. x may be nil.
func Either(x, y constraint.Expr) constraint.Expr {
	if x == nil {
		return y
	}
	return &constraint.OrExpr{X: x, Y: y}
}

// both returns x && y. x may be nil.
func both(x, y constraint.Expr) constraint.Expr {
	if x == nil {
		return y
	}
	return &constraint.AndExpr{X: x, Y: y}
}

// withTag adds a tag to x, unless x demands it already.
func withTag(x constraint.Expr, tag string) constraint.Expr {
	if x != nil && slices.Contains(strings.Split(x.String(), " && "), tag) && !strings.ContainsAny(x.String(), "|(") {
		return x
	}
	return both(x, &constraint.TagExpr{Tag: tag})
}

func not(x constraint.Expr) constraint.Expr {
	if negation, ok := x.(*constraint.NotExpr); ok {
		return negation.X
	}
	return &constraint.NotExpr{X: x}
}
