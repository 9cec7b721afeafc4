// Package shapes makes tools and their arguments from a seed, so that nothing can be tuned to them.
//
// Every seed has the same mix of sizes, styles and kinds of bulk, which keeps the
// figures of two seeds comparable. All else is drawn at random.
package shapes

import (
	"fmt"
	"math/rand/v2"
)

// A Tool has types for its arguments and its result, and the cases that it is timed on.
type Tool struct {
	Name         string
	Cases        []Case
	args, result *goType
}

// A Case is a tool's arguments at one size and in one style.
type Case struct {
	Size string
	// About names the style, and what makes up most of the bytes.
	About string
	// Args are called in turn, so that neither a cache nor the processor learns one by heart.
	Args []string
	// Result is what the function returns, as JSON.
	Result string
	// Mistakes are arguments that each break one rule.
	Mistakes []string
}

// A size says how much of a type is filled in.
type size struct {
	optional float64 // the chance that an optional field is there
	bulk     int     // bytes in the one field that can grow
}

var (
	small  = size{optional: 0.3}
	medium = size{optional: 0.6, bulk: 700}
	large  = size{optional: 0.6, bulk: 40_000}
)

const variants = 8

// Tools returns the same tools whenever it is given the same seed.
func Tools(seed uint64) []Tool {
	r := rand.New(rand.NewPCG(seed, 0))
	argBulks, resultBulks := shuffled(r, bulks), shuffled(r, bulks)
	// There are as many styles as cases with arguments of the three sizes, so each comes up once.
	argStyles, resultStyles := shuffled(r, styles()), shuffled(r, styles())
	tools := make([]Tool, len(bulks))
	for i := range tools {
		naming := pick(r, namings)
		t := Tool{
			Name:   fmt.Sprint("seeded_", i+1),
			args:   newDesigner(r, naming, fmt.Sprint("Args", i+1)).root(argBulks[i]),
			result: newDesigner(r, naming, fmt.Sprint("Result", i+1)).root(resultBulks[i]),
		}
		t.Cases = []Case{
			t.newCase(r, "small", argBulks[i], argStyles[3*i], small, small),
			t.newCase(r, "medium", argBulks[i], argStyles[3*i+1], medium, small),
			t.newCase(r, "large", argBulks[i], argStyles[3*i+2], large, small),
			t.newCase(r, "result", resultBulks[i], resultStyles[i], small, []size{medium, large}[i%2]),
		}
		tools[i] = t
	}
	return tools
}

func (t Tool) newCase(r *rand.Rand, name string, b bulk, s style, args, result size) Case {
	c := Case{Size: name, About: fmt.Sprintf("%s, %s", b.name, s)}
	for range variants {
		c.Args = append(c.Args, (&writer{r: r, style: s, size: args}).text(t.args))
	}
	c.Result = (&writer{r: r, style: s, size: result}).text(t.result)
	for _, part := range t.args.parts() {
		if part.writeWrong != nil {
			w := &writer{r: r, style: s, size: size{optional: 1}, spoil: part}
			c.Mistakes = append(c.Mistakes, w.text(t.args))
		}
	}
	return c
}

func pick[T any](r *rand.Rand, from []T) T { return from[r.IntN(len(from))] }

// between includes both ends.
func between(r *rand.Rand, low, high int) int { return low + r.IntN(high-low+1) }

func shuffled[T any](r *rand.Rand, all []T) []T {
	mixed := make([]T, len(all))
	for i, from := range r.Perm(len(all)) {
		mixed[i] = all[from]
	}
	return mixed
}
