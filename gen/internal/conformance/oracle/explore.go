package oracle

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/jsontree"
)

// A Report is what [Explore] saw.
type Report struct {
	Instances     int
	Outcomes      map[Outcome]int
	Disagreements []string // the first of each subject
}

// Explore checks at least n random arguments, shared among the subjects: ones
// built to fit the schema, and one-step mutations of those.
func Explore(seed uint64, n int, subjects []Subject) Report {
	report := Report{Outcomes: map[Outcome]int{}}
	for i, s := range subjects {
		j := NewJudge(s)
		r := newSampler(rand.New(rand.NewPCG(seed, uint64(i))), j.in)
		var base *jsontree.Value
		for k := range n/len(subjects) + 1 {
			if k%4 == 0 {
				base = r.sample("", 0)
			}
			args := base.Clone()
			if k%4 != 0 {
				r.mutate(args)
			}
			text := args.String()
			if r.IntN(2) == 0 {
				text = r.respell(args)
			}
			if r.IntN(40) == 0 {
				text = r.damage(text)
			}
			report.Instances++
			if err := j.Check([]byte(text)); err != nil {
				report.Disagreements = append(report.Disagreements, fmt.Sprintf("%s %s\n%v\n   in %s\n  out %s", s.Tool.Name, text, err, s.Tool.InputSchema, s.Tool.OutputSchema))
				break
			}
		}
		for outcome, count := range j.Outcomes {
			report.Outcomes[outcome] += count
		}
	}
	return report
}

// mutate changes one thing in v.
func (r *sampler) mutate(v *jsontree.Value) {
	all := []*jsontree.Value{v}
	for i := 0; i < len(all); i++ {
		all = append(all, all[i].Items...)
		for _, m := range all[i].Members {
			all = append(all, m.Value)
		}
	}
	at := pick(r, all)
	if at == v {
		at = pick(r, all)
	}
	switch op := r.IntN(8); {
	case op == 0:
		*at = *jsontree.NewNull()
	case op <= 2 && at.Kind != jsontree.String:
		*at = *jsontree.NewString(at.String())
	case op == 1:
		at.Text = strings.ToUpper(at.Text)
	case op <= 4 && len(at.Members) > 0:
		i := r.IntN(len(at.Members))
		at.Members = slices.Delete(at.Members, i, i+1)
	case op == 5 && len(at.Members) > 0:
		m := pick(r, at.Members)
		m.Key = pick(r, []string{m.Key, strings.ToUpper(m.Key), strings.ToLower(m.Key), m.Key + "x"})
		at.Members = append(at.Members, m)
	case op == 6 && at.Kind == jsontree.Object:
		at.Set(pick(r, r.keys), pick(r, []*jsontree.Value{jsontree.NewNull(), pick(r, r.pool).Clone()}))
	case op == 3 && len(at.Items) > 0:
		at.Items = at.Items[1:]
	case op <= 5 && len(at.Items) > 0:
		at.Items = append(at.Items, pick(r, at.Items).Clone())
	default:
		other := pick(r, r.pool)
		for range 3 { // mostly one of the same type
			if other.Kind != at.Kind {
				other = pick(r, r.pool)
			}
		}
		*at = *other.Clone()
	}
}

// respell writes v with other spacing, escapes and key order.
func (r *sampler) respell(v *jsontree.Value) string {
	space := func() string { return pick(r, []string{"", "", " ", "\n\t", "\r\n  "}) }
	var parts []string
	text := v.Text
	switch v.Kind {
	case jsontree.String:
		text = r.escape(v.Text)
	case jsontree.Array:
		for _, item := range v.Items {
			parts = append(parts, r.respell(item))
		}
		text = "[" + strings.Join(parts, ",") + space() + "]"
	case jsontree.Object:
		for _, i := range r.Perm(len(v.Members)) {
			parts = append(parts, space()+r.escape(v.Members[i].Key)+space()+":"+r.respell(v.Members[i].Value))
		}
		text = "{" + strings.Join(parts, ",") + space() + "}"
	}
	return space() + text + space()
}

func (r *sampler) escape(s string) string {
	var text strings.Builder
	for _, c := range s {
		if quoted := jsontext.Quote(string(c)); r.IntN(6) > 0 {
			text.WriteString(quoted[1 : len(quoted)-1])
			continue
		}
		for _, unit := range utf16.Encode([]rune{c}) {
			fmt.Fprintf(&text, pick(r, []string{`\u%04x`, `\u%04X`}), unit)
		}
	}
	return `"` + text.String() + `"`
}

// damage cuts text off, or drops or adds a character.
func (r *sampler) damage(text string) string {
	at := r.IntN(len(text))
	return text[:at] + pick(r, []string{"", text[at+1:], pick(r, []string{",", "}", "]", `"`, `\`, "\xff", `\ud800`, "0", "-", "."}) + text[at:]})
}
