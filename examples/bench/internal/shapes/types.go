package shapes

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// A goType is a type at one place in a tool, with its rules there.
type goType struct {
	spelling string
	// The same rules, as toolgen's keywords and as go-playground/validator's tags.
	keywords, tags []string
	fields         []field // of a struct
	element        *goType // of a list or a map
	// write writes a value that keeps the rules. writeWrong breaks one, and is nil if there are none.
	write, writeWrong func(*writer)
}

type field struct {
	key               string
	typ               *goType
	optional, pointer bool
}

// parts returns t and every type within it.
func (t *goType) parts() []*goType {
	all := []*goType{t}
	for _, f := range t.fields {
		all = append(all, f.typ.parts()...)
	}
	if t.element != nil {
		all = append(all, t.element.parts()...)
	}
	return all
}

func (t *goType) hasRules() bool {
	return slices.ContainsFunc(t.parts(), func(part *goType) bool { return len(part.tags) > 0 })
}

// A bulk is a kind of field that makes a value medium or large.
type bulk struct {
	name   string
	design func(*designer) *goType
}

var (
	records = bulk{"records", func(d *designer) *goType { return listOf(d.object(8, 1), (*writer).untilFull) }}
	scalars = bulk{"scalars", func(d *designer) *goType { return listOf(d.scalar(), (*writer).untilFull) }}
	entries = bulk{"a map", func(d *designer) *goType { return mapOf(d.element(1), (*writer).untilFull) }}
	prose   = bulk{"text", func(*designer) *goType { return &goType{spelling: "string", write: (*writer).document} }}

	// bulks has one entry for each tool.
	bulks = []bulk{records, records, records, records, records, records, records, records, scalars, scalars, entries, prose}
)

// A designer draws the types of one tool's arguments or result.
type designer struct {
	r       *rand.Rand
	naming  naming
	name    string
	structs int
}

func newDesigner(r *rand.Rand, n naming, name string) *designer {
	return &designer{r: r, naming: n, name: name}
}

// root is usually narrow, and now and then has dozens of options.
func (d *designer) root(b bulk) *goType {
	t := d.object(pick(d.r, []int{4, 6, 6, 10, 10, 30}), 2)
	grower := field{key: d.newKey(t), typ: b.design(d)}
	t.fields = slices.Insert(t.fields, d.r.IntN(len(t.fields)+1), grower)
	return t
}

// object has from two to most fields, and up to depth levels of structs below it.
func (d *designer) object(most, depth int) *goType {
	d.structs++
	t := &goType{spelling: fmt.Sprintf("%sPart%d", d.name, d.structs)}
	t.write = func(w *writer) { w.object(t.fields) }
	for i := range between(d.r, 2, most) {
		f := field{key: d.newKey(t), typ: d.member(depth)}
		f.optional = i > 5 || i > 0 && d.r.IntN(2) == 0
		switch {
		case !f.optional || f.typ.element != nil:
		case f.typ.fields != nil || f.typ.spelling == "time.Time":
			f.pointer = true // omitempty leaves out no struct
		default:
			f.pointer = d.r.IntN(3) == 0
		}
		t.fields = append(t.fields, f)
	}
	return t
}

func (d *designer) member(depth int) *goType {
	switch n := d.r.IntN(100); {
	case n < 10 && depth > 0:
		return d.object(6, depth-1)
	case n < 20:
		return d.shortList(depth)
	case n < 23:
		return mapOf(d.scalar(), (*writer).few)
	default:
		return d.scalar()
	}
}

func (d *designer) element(depth int) *goType {
	if depth > 0 && d.r.IntN(3) == 0 {
		return d.object(5, depth-1)
	}
	return d.scalar()
}

func (d *designer) shortList(depth int) *goType {
	t := listOf(d.element(depth), (*writer).few)
	if d.r.IntN(2) == 0 {
		most := between(d.r, 5, 20)
		t.keywords = append(t.keywords, fmt.Sprint("maxItems=", most))
		t.tags = slices.Insert(t.tags, 0, fmt.Sprint("max=", most))
		t.writeWrong = func(w *writer) { w.list(t.element, upTo(most+1)) }
	}
	return t
}

func listOf(element *goType, length func(*writer) more) *goType {
	t := container("[]", "items.", element)
	t.write = func(w *writer) { w.list(element, length(w)) }
	return t
}

func mapOf(element *goType, length func(*writer) more) *goType {
	t := container("map[string]", "values.", element)
	t.write = func(w *writer) { w.entries(element, length(w)) }
	return t
}

// container carries its element's rules. The validator is only sent into elements that have some.
func container(spelling, keywordPrefix string, element *goType) *goType {
	t := &goType{spelling: spelling + element.spelling, element: element}
	for _, keyword := range element.keywords {
		t.keywords = append(t.keywords, keywordPrefix+keyword)
	}
	if element.hasRules() {
		t.tags = append([]string{"dive"}, element.tags...)
	}
	return t
}

// A naming joins words into a key.
type naming func(words []string) string

var namings = []naming{snakeCase, snakeCase, snakeCase, camelCase, camelCase, pascalCase, kebabCase}

func snakeCase(words []string) string { return strings.Join(words, "_") }
func kebabCase(words []string) string { return strings.Join(words, "-") }
func camelCase(words []string) string { return words[0] + pascalCase(words[1:]) }

func pascalCase(words []string) string {
	var key strings.Builder
	for _, word := range words {
		key.WriteString(strings.ToUpper(word[:1]) + word[1:])
	}
	return key.String()
}

// newKey differs from the keys of t in more than letter case, which the peers ignore.
func (d *designer) newKey(t *goType) string {
	for {
		count := pick(d.r, []int{1, 1, 1, 2, 2, 2, 3, 4})
		key := d.naming(shuffled(d.r, keyWords)[:count])
		if !slices.ContainsFunc(t.fields, func(f field) bool { return strings.EqualFold(f.key, key) }) {
			return key
		}
	}
}
