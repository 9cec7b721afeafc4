package engine

import (
	"testing"
	"time"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
)

// A plain date-time takes a shortcut in each direction, which any further keyword must turn off.
func TestTimesAreHeldToEveryKeyword(t *testing.T) {
	moment := time.Date(2026, 3, 1, 8, 0, 0, 0, time.UTC)
	for keywords, valid := range map[string]bool{
		`"format":"date-time"`:                                 true,
		`"format":"date-time","pattern":"^2026"`:               true,
		`"format":"date-time","pattern":"^2025"`:               false,
		`"format":"date-time","maxLength":19`:                  false,
		`"format":"date-time","enum":["2025-03-01T08:00:00Z"]`: false,
		`"allOf":[{"format":"date"},{"format":"date-time"}]`:   false,
	} {
		tree, err := jsontree.Parse(`{"type":"string",` + keywords + `}`)
		if err != nil {
			t.Fatal(err)
		}
		r := schema.Compile(tree)
		var got time.Time
		problems := decoded(`"2026-03-01T08:00:00Z"`, r, func(d *Decoder) { Time(d, &got) })
		if (problems == "") != valid || valid && !got.Equal(moment) {
			t.Errorf("%s: read %v, with the problems %q", keywords, got, problems)
		}
		var e Encoder
		e.start(r)
		WriteTime(&e, moment)
		if text, err := e.finish(r); (err == nil) != valid {
			t.Errorf("%s: wrote %s, %v", keywords, text, err)
		}
	}
}
