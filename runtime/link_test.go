package runtime_test

import (
	"fmt"
	"testing"

	"github.com/toolgen/toolgen/runtime"
)

func TestLinksAreFoundByTheirMarks(t *testing.T) {
	const key = "key-of-ann"
	type page struct {
		Note  string
		Like  map[string]string
		Links map[string][]runtime.Link
	}
	value := page{key, map[string]string{"uri": "a:1", "name": "only has the shape"}, map[string][]runtime.Link{
		"found": {{URI: "a:1", Name: "one", Size: 3}, {URI: "a:2?" + key, Name: "two"}, {URI: "a:1", Name: "one", Size: 3}},
	}}
	inBothCaches(t, returning("t", value), func(t *testing.T, r rig) {
		for range 2 {
			res, err := r.as(withKey(key)).call("t", `{}`)
			must(t, err)
			if got := fmt.Sprint(res.Links()); got != "[{a:1 one    3} {a:2?[redacted] two    0}]" {
				t.Errorf("cached: %v, gave %s", res.Cached, got)
			}
			res.JSON = []byte(`[{"uri":"a:2?[redacted]","name":"renamed"}]`)
			if got := fmt.Sprint(res.Links()); got != "[{a:2?[redacted] renamed    0}]" {
				t.Errorf("after an edit: %s", got)
			}
		}
	})
}
