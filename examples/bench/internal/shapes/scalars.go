package shapes

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"time"
)

// scalar draws a type about as often as tools use it.
func (d *designer) scalar() *goType {
	return pick(d.r, []func(*rand.Rand) *goType{
		freeText, freeText, boundedText, boundedText, boundedText, identifier, enum, enum, formatted, timestamp,
		boundedInt, boundedInt, boundedInt, longInt, decimal, preciseFloat, boolean, boolean,
	})(d.r)
}

func freeText(r *rand.Rand) *goType {
	longest := pick(r, []int{12, 30, 120})
	return &goType{spelling: "string", write: func(w *writer) { w.phrase(longest) }}
}

func boundedText(r *rand.Rand) *goType {
	longest := pick(r, []int{16, 32, 64, 100, 255})
	return &goType{
		spelling:   "string",
		keywords:   []string{"minLength=1", fmt.Sprint("maxLength=", longest)},
		tags:       []string{"min=1", fmt.Sprint("max=", longest)},
		write:      func(w *writer) { w.phrase(min(longest, 60)) },
		writeWrong: func(w *writer) { w.quote(strings.Repeat("é", longest+1)) },
	}
}

func identifier(r *rand.Rand) *goType {
	prefix, digits := pick(r, keyWords), between(r, 3, 12)
	return &goType{
		spelling:   "string",
		keywords:   []string{"minLength=3"},
		tags:       []string{"min=3"},
		write:      func(w *writer) { w.quote(prefix + "-" + hex(w.r, digits)) },
		writeWrong: func(w *writer) { w.quote("a") },
	}
}

func enum(r *rand.Rand) *goType {
	values := shuffled(r, enumWords)[:between(r, 2, 8)]
	return &goType{
		spelling:   "string",
		keywords:   []string{"enum=" + strings.Join(values, ",")},
		tags:       []string{"oneof=" + strings.Join(values, " ")},
		write:      func(w *writer) { w.quote(pick(w.r, values)) },
		writeWrong: func(w *writer) { w.quote("none of them") },
	}
}

type stringFormat struct {
	name, tag string
	value     func(*rand.Rand) string
}

var formats = []stringFormat{
	{"uuid", "uuid", func(r *rand.Rand) string {
		return fmt.Sprintf("%s-%s-4%s-a%s-%s", hex(r, 8), hex(r, 4), hex(r, 3), hex(r, 3), hex(r, 12))
	}},
	{"email", "email", func(r *rand.Rand) string {
		return fmt.Sprintf("%s.%s@example.com", pick(r, keyWords), pick(r, keyWords))
	}},
	{"uri", "url", func(r *rand.Rand) string {
		return fmt.Sprintf("https://example.org/%s/%d?tab=%s", pick(r, keyWords), r.IntN(10_000), pick(r, keyWords))
	}},
	{"date", "datetime=" + time.DateOnly, func(r *rand.Rand) string { return moment(r).Format(time.DateOnly) }},
}

func formatted(r *rand.Rand) *goType {
	f := pick(r, formats)
	return &goType{
		spelling:   "string",
		keywords:   []string{"format=" + f.name},
		tags:       []string{f.tag},
		write:      func(w *writer) { w.quote(f.value(w.r)) },
		writeWrong: func(w *writer) { w.quote("no such form") },
	}
}

func timestamp(*rand.Rand) *goType {
	return &goType{
		spelling:   "time.Time",
		write:      func(w *writer) { w.quote(moment(w.r).Format(time.RFC3339)) },
		writeWrong: func(w *writer) { w.quote("yesterday") },
	}
}

func boundedInt(r *rand.Rand) *goType {
	low, high := r.IntN(2), pick(r, []int{5, 50, 100, 1000, 65535})
	return &goType{
		spelling:   pick(r, []string{"int", "int", "int32", "uint32"}),
		keywords:   []string{fmt.Sprint("minimum=", low), fmt.Sprint("maximum=", high)},
		tags:       []string{fmt.Sprint("min=", low), fmt.Sprint("max=", high)},
		write:      func(w *writer) { w.raw(strconv.Itoa(between(w.r, low, high))) },
		writeWrong: func(w *writer) { w.raw(strconv.Itoa(high + 1)) },
	}
}

func longInt(r *rand.Rand) *goType {
	limit := pick(r, []int64{1e4, 1e9, 1e13})
	return &goType{spelling: "int64", write: func(w *writer) { w.raw(strconv.FormatInt(w.r.Int64N(limit), 10)) }}
}

func decimal(r *rand.Rand) *goType {
	places, limit := between(r, 1, 3), pick(r, []float64{1, 100, 10_000})
	return &goType{
		spelling:   "float64",
		keywords:   []string{"minimum=0"},
		tags:       []string{"min=0"},
		write:      func(w *writer) { w.raw(strconv.FormatFloat(limit*w.r.Float64(), 'f', places, 64)) },
		writeWrong: func(w *writer) { w.raw("-0.5") },
	}
}

// preciseFloat is a coordinate, or has every digit as a computed value does.
func preciseFloat(r *rand.Rand) *goType {
	places := pick(r, []int{6, -1})
	return &goType{spelling: "float64", write: func(w *writer) { w.raw(strconv.FormatFloat(40*w.r.NormFloat64(), 'f', places, 64)) }}
}

func boolean(*rand.Rand) *goType {
	return &goType{spelling: "bool", write: func(w *writer) { w.raw(strconv.FormatBool(w.r.IntN(2) == 0)) }}
}

func hex(r *rand.Rand, digits int) string { return fmt.Sprintf("%016x", r.Uint64())[:digits] }

func moment(r *rand.Rand) time.Time { return time.Unix(1_600_000_000+r.Int64N(300_000_000), 0).UTC() }
