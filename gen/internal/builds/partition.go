package builds

import (
	"fmt"
	"go/build/constraint"
	"go/version"
	"maps"
	"slices"
	"strings"
)

// MaxTags bounds the tags, other than platforms, that a partition tells apart.
// Each can double its classes.
const MaxTags = 8

// A Partition divides all builds by which of some conditions they meet.
type Partition struct {
	// Classes come in an order that no host changes: fewer tags, then commoner platforms.
	Classes []*Class

	conditions []constraint.Expr
	tags       []string // all that the conditions name
	optional   []string // those of them that no platform decides
}

// A Class is the builds that meet the same conditions.
type Class struct {
	builds []Build
	meets  []bool // for each of the conditions
}

// Split returns the partition that the conditions make, whatever their order.
func Split(conditions []constraint.Expr) (*Partition, error) {
	p, byText := &Partition{}, map[string]constraint.Expr{}
	for _, x := range conditions {
		byText[x.String()] = x
	}
	for _, text := range slices.Sorted(maps.Keys(byText)) {
		p.conditions = append(p.conditions, byText[text])
		p.tags = append(p.tags, Tags(byText[text])...)
	}
	p.tags = slices.Compact(slices.Sorted(slices.Values(p.tags)))
	p.optional = slices.DeleteFunc(slices.Clone(p.tags), func(tag string) bool { return !isOptional(tag) })
	if len(p.optional) > MaxTags {
		return nil, fmt.Errorf("the tools depend on %d build tags (%s), and the limit is %d; divide them among packages",
			len(p.optional), strings.Join(p.optional, ", "), MaxTags)
	}
	classes := map[string]*Class{}
	for _, tags := range subsets(p.optional) {
		for _, b := range platforms {
			b.Tags = tags
			meets := make([]bool, len(p.conditions))
			for i, x := range p.conditions {
				meets[i] = b.Meets(x)
			}
			key := fmt.Sprint(meets)
			if classes[key] == nil {
				classes[key] = &Class{meets: meets}
				p.Classes = append(p.Classes, classes[key])
			}
			classes[key].builds = append(classes[key].builds, b)
		}
	}
	return p, nil
}

// subsets returns the ways to set the tags, smallest first. A Go release has the tags of those before it.
func subsets(tags []string) [][]string {
	sets := [][]string{nil}
	for _, tag := range tags {
		for _, set := range sets {
			sets = append(sets, append(slices.Clip(set), tag))
		}
	}
	slices.SortStableFunc(sets, func(a, b []string) int { return len(a) - len(b) })
	for _, release := range tags {
		if version.IsValid(release) {
			isLater := func(tag string) bool { return version.Compare(release, tag) < 0 }
			sets = slices.DeleteFunc(sets, func(set []string) bool {
				return !slices.Contains(set, release) && slices.ContainsFunc(set, isLater)
			})
		}
	}
	return sets
}

// Nearest returns the build of a class that is most like the host's. It keeps
// those of the host's tags that no condition names.
func (p *Partition) Nearest(c *Class, host Build) Build {
	distance := func(b Build) (n int) {
		for _, tag := range p.optional {
			if b.Has(tag) != host.Has(tag) {
				n++
			}
		}
		if b.OS != host.OS || b.Arch != host.Arch {
			n += MaxTags + 1 // another platform is further than any tags
		}
		return n
	}
	b := slices.MinFunc(c.builds, func(a, b Build) int { return distance(a) - distance(b) })
	kept := slices.DeleteFunc(slices.Clone(host.Tags), func(tag string) bool { return slices.Contains(p.optional, tag) })
	b.Tags = slices.Concat(b.Tags, kept)
	slices.Sort(b.Tags)
	return b
}

// Holds reports whether a build is of the class.
func (p *Partition) Holds(c *Class, b Build) bool {
	return slices.EqualFunc(p.conditions, c.meets, func(x constraint.Expr, met bool) bool { return b.Meets(x) == met })
}

// Allows reports whether the class has a build, on any platform or release and
// with cgo or without, in which exactly the chosen tags are set.
func (p *Partition) Allows(c *Class, chosen []string) bool {
	return slices.ContainsFunc(c.builds, func(b Build) bool {
		return !slices.ContainsFunc(p.optional, func(tag string) bool {
			return tag != "cgo" && !version.IsValid(tag) && b.Has(tag) != slices.Contains(chosen, tag)
		})
	})
}

// Label returns the fewest tags that one build of the classes has. No other
// classes have the same label, and at most one has an empty one.
func (p *Partition) Label(classes []*Class) []string {
	var labels [][]string
	for _, c := range classes {
		for _, b := range c.builds {
			label := slices.DeleteFunc(slices.Clone(p.tags), func(tag string) bool { return !b.Has(tag) || isAlwaysSet(tag) })
			labels = append(labels, label)
		}
	}
	return slices.MinFunc(labels, func(a, b []string) int { return len(a) - len(b) })
}

// Constraint returns a short constraint that every class in wanted meets, and
// none in unwanted. It is nil if all builds may meet it.
func (p *Partition) Constraint(wanted, unwanted []*Class) constraint.Expr {
	// A term is a class, and those of the conditions that are needed to tell it from the unwanted.
	type term struct {
		class  *Class
		needed []bool
	}
	covers := func(t term, c *Class) bool {
		for i, needed := range t.needed {
			if needed && c.meets[i] != t.class.meets[i] {
				return false
			}
		}
		return true
	}
	var terms []term
	var anyTerm constraint.Expr
	for _, c := range wanted {
		if slices.ContainsFunc(terms, func(t term) bool { return covers(t, c) }) {
			continue
		}
		t := term{c, slices.Repeat([]bool{true}, len(p.conditions))}
		// Each condition is dropped if no unwanted class gets in without it. Negations are tried first, as they read worse.
		for _, met := range []bool{false, true} {
			for i := range t.needed {
				if c.meets[i] == met {
					t.needed[i] = false
					t.needed[i] = slices.ContainsFunc(unwanted, func(other *Class) bool { return covers(t, other) })
				}
			}
		}
		var conjunction constraint.Expr
		for i, x := range p.conditions {
			if t.needed[i] && c.meets[i] {
				conjunction = both(conjunction, x)
			} else if t.needed[i] {
				conjunction = both(conjunction, not(x))
			}
		}
		if conjunction == nil {
			return nil
		}
		terms = append(terms, t)
		anyTerm = Either(anyTerm, conjunction)
	}
	// An older release in a build line would lower the file's language version.
	if lowered := constraint.GoVersion(anyTerm); lowered != "" && version.Compare(lowered, oldestGo) < 0 {
		anyTerm = withTag(anyTerm, oldestGo)
	}
	return anyTerm
}
