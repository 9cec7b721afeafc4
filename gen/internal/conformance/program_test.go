package conformance

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// A program is random Go source: types with tags and keywords, and tools that return their argument.
type program struct {
	*rand.Rand
	types, unions, twinUnions strings.Builder
	tools, subjects           strings.Builder

	declared   []use    // the named types so far
	embeddable []string // those structs among them that have no open map
	count      int
}

// A use is a type with the keywords that it is given in one place.
type use struct {
	goType   string
	keywords []string
	sample   string // JSON that meets them, or ""
	quotable bool   // ",string" applies
}

func newProgram(seed uint64) *program {
	p := &program{Rand: rand.New(rand.NewPCG(seed, 0))}
	for range 14 {
		switch p.IntN(8) {
		case 0:
			p.union()
		case 1:
			p.named()
		default:
			p.structure(p.name("S"), true)
		}
	}
	for _, u := range p.declared {
		p.tool(u)
	}
	for range 8 {
		p.tool(p.use(2))
	}
	return p
}

func pick[T any](p *program, choices ...T) T { return choices[p.IntN(len(choices))] }

func (p *program) oneIn(n int) bool { return p.IntN(n) == 0 }

func (p *program) name(prefix string) string {
	p.count++
	return fmt.Sprint(prefix, p.count)
}

// some keeps each keyword with a chance of one in three.
func (p *program) some(keywords ...string) (kept []string) {
	for _, k := range keywords {
		if p.oneIn(3) {
			kept = append(kept, k)
		}
	}
	return kept
}

// bounds returns keywords that 30 meets. fraction is appended to each bound.
func (p *program) bounds(fraction string, steps ...string) []string {
	return p.some(
		fmt.Sprint(pick(p, "minimum=", "exclusiveMinimum="), p.IntN(40)-11, fraction),
		fmt.Sprint(pick(p, "maximum=", "exclusiveMaximum="), 31+p.IntN(200), fraction),
		pick(p, "multipleOf="+pick(p, steps...), "multipleOf="+pick(p, steps...), `not={"enum":[0,31]}`),
	)
}

func (p *program) leaf() use {
	switch p.IntN(10) {
	case 0, 1:
		goType := pick(p, "int", "int8", "int16", "int32", "int64", "uint", "uint16", "uint32", "uint64", "uintptr", "rune")
		return use{goType, pick(p, p.bounds(pick(p, "", "", ".5"), "2", "3", "10", "1.5"), p.some("enum=30,0,127"), p.some("const=30")), "30", true}
	case 2:
		return use{pick(p, "float32", "float64", "float64", "json.Number"), pick(p, p.bounds(pick(p, "", ".1", ".25"), "0.1", "0.25", "2"), p.some("enum=30,0.1,1e2")), "30", true}
	case 3, 4:
		lengths := p.some(fmt.Sprint("minLength=", p.IntN(4)), fmt.Sprint("maxLength=", 3+p.IntN(6)), "pattern="+pick(p, `^[a-z]+$`, `b`, `^\pL*$`, `^.{3}$`), `not={"const":"b"}`)
		return use{"string", pick(p, lengths, lengths, p.some("enum=abc,ABC,é,5"), p.some("const=abc")), `"abc"`, true}
	case 5:
		format := "format=" + pick(p, "date-time", "date", "time", "duration", "email", "hostname", "ipv4", "ipv6", "uri", "uuid")
		return use{goType: pick(p, "string", "string", "Code"), keywords: []string{pick(p, format, format, format, "contentEncoding=base64")}}
	case 6:
		return use{"bool", p.some("const=true"), "true", true}
	case 7:
		return use{goType: pick(p, "any", "json.RawMessage", "Opaque"), sample: "30", keywords: pick(p,
			nil, nil, []string{"type=integer,string" + pick(p, "", ",null")}, []string{"type=number", "minimum=1"}, []string{`enum=[30,"abc",null,[1],{"a":true}]`}, []string{"minLength=2", "maximum=40", "maxItems=1"})}
	}
	return pick(p,
		use{"Color", nil, `"red"`, true}, use{"Level", nil, "2", true}, use{"Percent", p.some("minimum=5"), "30", false}, use{"uint8", nil, "30", true},
		use{"time.Time", nil, `"2026-03-01T08:00:00Z"`, false}, use{"Day", []string{"format=date"}, `"2026-03-01"`, false}, use{"Span", nil, `"90s"`, false},
		use{"Link", nil, `"https://example.com/a"`, false}, use{"netip.Addr", []string{"format=ipv4"}, `"192.0.2.1"`, false}, use{"Code", p.some("maxLength=4"), `"abc"`, false},
		use{"[]byte", p.some("maxLength=4"), `"aGk="`, false}, use{"Blob", nil, `"aGk="`, false}, use{"*big.Int", p.bounds("", "3"), "30", false}, use{goType: "runtime.File"}, use{goType: "struct{}"},
	)
}

func within(prefix string, keywords []string) (moved []string) {
	for _, k := range keywords {
		moved = append(moved, prefix+k)
	}
	return moved
}

// around puts a sample, if there is one, in a template.
func around(template, sample string) string {
	if sample == "" {
		return ""
	}
	return fmt.Sprintf(template, sample)
}

func (p *program) use(depth int) use {
	if depth == 0 || p.oneIn(3) {
		if len(p.declared) > 0 && p.oneIn(5) {
			return pick(p, p.declared...)
		}
		return p.leaf()
	}
	switch u := p.use(depth - 1); p.IntN(9) {
	case 0, 1:
		return use{"*" + u.goType, u.keywords, u.sample, u.quotable && u.goType[0] != '*'}
	case 2, 3:
		if u.isByte() {
			return u
		}
		own := p.some(fmt.Sprint("minItems=", p.IntN(2)), fmt.Sprint("maxItems=", 1+p.IntN(3)), "uniqueItems")
		return use{"[]" + u.goType, append(own, within("items.", u.keywords)...), around("[%s]", u.sample), false}
	case 4:
		return use{"[2]" + u.goType, within("items.", u.keywords), around("[%s,%[1]s]", u.sample), false}
	case 5, 6:
		key := pick(p, [2]string{"string", "k"}, [2]string{"string", ""}, [2]string{"int8", "-1"}, [2]string{"uint64", "1"}, [2]string{"Color", "red"}, [2]string{"Level", "2"}, [2]string{"Code", "k"})
		own := p.some("minProperties=1", fmt.Sprint("maxProperties=", 1+p.IntN(2)))
		return use{"map[" + key[0] + "]" + u.goType, append(own, within("values.", u.keywords)...), around(`{"`+key[1]+`":%s}`, u.sample), false}
	case 7:
		if !u.hasDate() {
			return use{goType: pick(p, "Page[", "Tree[") + u.goType + "]"}
		}
	}
	return p.leaf()
}

// isByte reports whether a slice of u would be base64, and take no items. keywords.
func (u use) isByte() bool { return u.goType == "uint8" || u.goType == "Percent" }

// hasDate reports whether u is another type without its keywords.
func (u use) hasDate() bool { return strings.Contains(u.goType, "Day") }

// directive returns a line that gives u its keywords, and at times a default.
func (p *program) directive(start string, u use) string {
	words := u.keywords
	if u.sample != "" && p.oneIn(4) {
		words = append([]string{"default=" + u.sample}, words...)
	} else {
		words = append(p.some(pick(p, "optional", "optional", "required")), words...)
	}
	if len(words) == 0 {
		return ""
	}
	return start + " " + strings.Join(words, " ") + "\n"
}

// field writes one field. Names come from a small set, so that embedded structs hide each other's.
func (p *program) field(body *strings.Builder, name string, u use) {
	tag := pick(p, "", "", strings.ToLower(name), name, name+" ~/é") + pick(p, "", "", ",omitempty", ",omitzero", ",omitempty,omitzero")
	rules := ""
	switch {
	case p.oneIn(20):
		fmt.Fprintf(body, "%s %s `json:\"-\"`\n%s int\n", name, u.goType, strings.ToLower(name))
		return
	case u.quotable && p.oneIn(4):
		tag, u = tag+",string", use{goType: u.goType}
	case (u.goType == "string" || u.goType == "int") && p.oneIn(2):
		rules, u = pick(p, ` validate:"min=2,max=40"`, ` validate:"oneof=5 30"`, ` validate:"ne=5"`, ` jsonschema:"enum=5,enum=30"`), use{goType: u.goType}
	}
	fmt.Fprintf(body, "%s%s %s `json:%q%s`\n", p.directive("//toolgen:field", u), name, u.goType, tag, rules)
}

func (p *program) structure(name string, standalone bool) {
	var body strings.Builder
	for _, i := range p.Perm(8)[:1+p.IntN(4)] {
		p.field(&body, string(rune('A'+i)), p.use(2))
	}
	for _, i := range p.Perm(len(p.embeddable))[:min(pick(p, 0, 0, 1, 2), len(p.embeddable))] {
		if standalone { // a variant's methods would be promoted
			fmt.Fprintf(&body, "%s%s %s\n", pick(p, "", "*"), p.embeddable[i], pick(p, "", "", "", "`json:\"in"+p.embeddable[i]+"\"`"))
		}
	}
	if p.oneIn(4) {
		fmt.Fprintf(&body, "%sSelf %s%s `json:\",omitempty\"`\n", pick(p, "", "//toolgen:field deprecated\n"), pick(p, "*", "[]", "map[string]*"), name)
	}
	if p.oneIn(5) {
		u := p.use(1)
		fmt.Fprintf(&body, "//toolgen:field open %s\nExtra map[string]%s\n", strings.Join(within("values.", u.keywords), " "), u.goType)
	} else if standalone {
		p.embeddable = append(p.embeddable, name)
	}
	fmt.Fprintf(&p.types, "type %s struct {\n%s}\n\n", name, &body)
	if standalone {
		p.declared = append(p.declared, use{goType: name})
	}
}

// named declares a slice type with keywords of its own, or an alias.
func (p *program) named() {
	name, u := p.name("N"), p.use(1)
	if u.isByte() || u.hasDate() {
		return
	}
	if p.oneIn(3) {
		fmt.Fprintf(&p.types, "type %s = %s\n\n", name, u.goType)
		p.declared = append(p.declared, use{name, u.keywords, u.sample, false})
		return
	}
	fmt.Fprintf(&p.types, "//toolgen:type maxItems=2 %s\ntype %s []%s\n\n", strings.Join(within("items.", u.keywords), " "), name, u.goType)
	p.declared = append(p.declared, use{goType: name, sample: around("[%s]", u.sample)})
}

func (p *program) union() {
	name, tags := p.name("U"), ""
	fmt.Fprintf(&p.unions, "//toolgen:union discriminator=kind\ntype %s interface{ is%[1]s() }\n\n", name)
	for i := range 1 + p.IntN(3) {
		variant := p.name("V")
		if i > 0 && p.oneIn(2) {
			fmt.Fprintf(&p.types, "type %s struct{ Inner []%s }\n\n", variant, name)
		} else {
			p.structure(variant, false)
		}
		pointer := pick(p, "", "*")
		fmt.Fprintf(&p.unions, "func (%s%s) is%s() {}\n\n", pointer, variant, name)
		tags += fmt.Sprintf("new(%s%s),", pointer, variant)
	}
	fmt.Fprintf(&p.twinUnions, "type %s = *twin%[1]s\ntype twin%[1]s struct{ oracle.Union }\nfunc (u *twin%[1]s) UnmarshalJSON(data []byte) error { return u.Choose(data, %s) }\n\n", name, tags)
	p.declared = append(p.declared, use{goType: name})
}

func (p *program) tool(u use) {
	name := p.name("T")
	fmt.Fprintf(&p.types, "type %sArgs = %s\n\n", name, u.goType)
	fmt.Fprintf(&p.tools, "// %s echoes.\n//\n//toolgen:tool\n", name)
	if len(u.keywords) > 0 {
		fmt.Fprintf(&p.tools, "//toolgen:result %s\n", strings.Join(u.keywords, " "))
	}
	if u.goType[0] == 'S' && u.goType != "Span" && p.oneIn(2) {
		fmt.Fprintf(&p.tools, "func %s(v %s) %[2]s { oracle.Receive(v); return v }\n\n", name, u.goType)
		fmt.Fprintf(&p.subjects, "reflect.TypeFor[twin.%sArgs](),\n", name)
		return
	}
	// A second parameter keeps a struct from being flattened.
	fmt.Fprintf(&p.tools, "%sfunc %s(v %s, rest ...int) %[3]s { oracle.Receive(oracle.Pair[%[3]s]{V: v, Rest: rest}); return v }\n\n", p.directive("//toolgen:param v", u), name, u.goType)
	fmt.Fprintf(&p.subjects, "reflect.TypeFor[oracle.Pair[twin.%sArgs]](),\n", name)
}

// source returns the package that toolgen is run on.
func (p *program) source(n uint64) string {
	return fmt.Sprintf("package p%d\n\nimport (\n\"net/url\"\n\"reflect\"\n\n\"%s/p%[1]d/twin\"\n)\n", n, scratchPath) + prelude +
		"type Day = time.Time\ntype Span = time.Duration\ntype Link = url.URL\n\n" + p.types.String() + p.unions.String() + p.tools.String() +
		"func Subjects() []oracle.Subject { return oracle.Subjects(Tools(),\n" + p.subjects.String() + ") }\n"
}

// twin returns the same types for encoding/json, with stand-ins for those that it lacks.
func (p *program) twin() string {
	return "package twin\n" + prelude + "type Day = oracle.Date\ntype Span = oracle.Duration\ntype Link = oracle.URL\n\n" + p.types.String() + p.twinUnions.String()
}

const prelude = `
import (
	"encoding/json"
	"math/big"
	"net/netip"
	"time"

	"` + project + `/gen/internal/conformance/oracle"
	"` + project + `/runtime"
)

var _ = []any{json.Number(""), big.Int{}, netip.Addr{}, time.Time{}, runtime.File{}}

type Color string

const (
	Red   Color = "red"
	Green Color = "green"
)

//toolgen:enum
type Level int8

const (
	Low Level = iota
	Mid
	High
)

//toolgen:type maximum=100
type Percent uint8

type Blob []byte

type Code = oracle.Code

type Opaque = oracle.Opaque

type Page[T any] struct {
	Items []T
	Next  *string ` + "`json:\"next,omitempty\"`" + `
}

type Tree[T any] struct {
	Value T
	Kids  []*Tree[T] ` + "`json:\"kids,omitzero\"`" + `
}

`
