package builds

import (
	"go/build/constraint"
	"go/parser"
	"go/token"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestOf(t *testing.T) {
	for _, c := range []struct{ name, source, want string }{
		{"a.go", "package p", ""},
		{"linux.go", "package p", ""},
		{"a_unix.go", "package p", ""},
		{"a_linux_gen.go", "package p", ""},
		{"a_linux.pb.go", "package p", "linux"},
		{"a_b_arm64.go", "package p", "arm64"},
		{"a_windows_386_test.go", "package p", "windows && 386"},
		{"a_linux.go", "//go:build linux\n\npackage p", "linux"},
		{"a_linux.go", "\uFEFF// Licence.\r\n\r\n//go:build a || b\r\n\r\npackage p\r\nimport \"C\"", "(a || b) && linux && cgo"},
		{"a.go", "// +build a,b c\n// +build !d\n\npackage p", "((a && b) || c) && !d"},
		{"a.go", "// +build a\npackage p", ""},
		{"a.go", "package p\n\n//go:build a", ""},
	} {
		file, err := parser.ParseFile(token.NewFileSet(), c.name, c.source, parser.ParseComments)
		if err != nil {
			t.Fatal(err)
		}
		var got string
		x, err := Of(c.name, file)
		if x != nil {
			got = x.String()
		}
		if err != nil || got != c.want {
			t.Errorf("Of(%s, %q) = %q, %v; want %q", c.name, c.source, got, err, c.want)
		}
	}
}

func TestConstraintKeepsTheLanguageVersion(t *testing.T) {
	x, _ := constraint.Parse("//go:build go1.18 && linux")
	p, _ := Split([]constraint.Expr{x})
	if got := p.Constraint(p.Classes[:1], p.Classes[1:]); constraint.GoVersion(got) != oldestGo {
		t.Errorf("%s does not ask for %s", got, oldestGo)
	}
}

func randomExpr(random *rand.Rand, depth int) constraint.Expr {
	tags := []string{"linux", "android", "windows", "unix", "darwin", "arm64", "cgo", "a", "b", "go1.21", "go1.98", "go1.99"}
	switch choice := random.IntN(5); {
	case depth == 0 || choice < 2:
		return &constraint.TagExpr{Tag: tags[random.IntN(len(tags))]}
	case choice == 2:
		return not(randomExpr(random, depth-1))
	case choice == 3:
		return both(randomExpr(random, depth-1), randomExpr(random, depth-1))
	}
	return Either(randomExpr(random, depth-1), randomExpr(random, depth-1))
}

// However classes are grouped into files, each build gets its own group's file and no other.
func TestEachBuildMeetsOneConstraint(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		conditions := make([]constraint.Expr, 1+random.IntN(4))
		for i := range conditions {
			conditions[i] = randomExpr(random, 2)
		}
		p, err := Split(conditions)
		if err != nil {
			t.Fatal(err)
		}
		groups, labels := map[int][]*Class{}, map[string]bool{}
		for _, c := range p.Classes {
			n := random.IntN(3)
			groups[n] = append(groups[n], c)
		}
		for _, group := range groups {
			x := p.Constraint(group, slices.DeleteFunc(slices.Clone(p.Classes), func(c *Class) bool { return slices.Contains(group, c) }))
			if x != nil {
				if x, err = constraint.Parse("//go:build " + x.String()); err != nil {
					t.Fatal(err)
				}
			}
			for _, c := range p.Classes {
				host := Build{OS: "darwin", Arch: "arm64", Tags: []string{"cgo", "b", "other"}}
				for _, b := range append(slices.Clip(c.builds), p.Nearest(c, host)) {
					if b.Meets(x) != slices.Contains(group, c) {
						t.Fatalf("of %v, %v is wrong about %v", conditions, x, b)
					}
				}
			}
			labels[strings.Join(p.Label(group), " ")] = true
		}
		if len(labels) != len(groups) {
			t.Fatalf("of %v, %d groups have the labels %v", conditions, len(groups), labels)
		}
	}
}
