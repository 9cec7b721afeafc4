package paging_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/internal/tokens"
)

func TestRead(t *testing.T) {
	var wide []string
	for i := range 500 {
		wide = append(wide, fmt.Sprintf(`"k%d":%d`, 499-i, i))
	}
	whole := `{"rows":` + string(must(json.Marshal(rows(500)))) + `,"wide":{` + strings.Join(wide, ",") + `},` +
		`"text":"` + strings.Repeat(`é\n😀-`, 1000) + `","a/b":{"~":1.10},"none":null,"mixed":[1,{"a":1,"b":2},{"b":3}]}`
	reg := paged(300, constant("tool", "", json.RawMessage(whole)))
	handle := handleOf(t.Context(), reg, "tool")

	for args, want := range map[string]string{
		`"pointer":"/rows/499"`:                                                  `{"value":{"id":499,"text":"the row numbered 499"},"total":2}`,
		`"pointer":"/rows","start":31,"end":33,"fields":["id"]`:                  `{"value":[{"id":31},{"id":32}],"total":500}`,
		`"pointer":"/rows","start":499.0,"end":9,"fields":["id"]`:                `end 9 is before start 499: it is a position, and not a count`,
		`"pointer":"/rows","start":499,"end":900,"fields":["id"]`:                `{"value":[{"id":499}],"total":500}`,
		`"pointer":"/rows","start":500`:                                          `{"value":[],"total":500}`,
		`"pointer":"/rows","start":499,"end":500,"unit":"items","fields":["id"]`: `{"value":[{"id":499}],"total":500}`,
		`"pointer":"/mixed","fields":["a"]`:                                      `{"value":[1,{"a":1},{}],"total":3}`,
		`"pointer":"/wide","start":100,"end":102`:                                `{"value":{"k399":100,"k398":101},"total":500}`,
		`"pointer":"/wide/k7"`:                                                   `{"value":492}`,
		`"pointer":"/text","start":2049,"end":2053`:                              `{"value":"\n😀-é","total":4000}`,
		`"pointer":"/a~1b/~0"`:                                                   `{"value":1.10}`,
		`"pointer":"/a~1b/~0","start":2`:                                         `{"value":"10","total":4}`,
		`"pointer":"/none"`:                                                      `{"value":null}`,
		`"pointer":"/","fields":["none","a/b"]`:                                  `{"value":{"a/b":{"~":1.10},"none":null},"total":6}`,
		`"pointer":"@8/3/id"`:                                                    `{"value":3}`,

		`"pointer":"/row"`: `there is nothing at "/row": the result is an object with the keys "rows", "wide", "text", "a/b", "none", "mixed"`,

		`"pointer":"/rows/500"`:                               `there is nothing at "/rows/500": the value at "/rows" is a list of 500 items, numbered from 0`,
		`"pointer":"/rows/-1"`:                                `there is nothing at "/rows/-1": the value at "/rows" is a list of 500 items`,
		`"pointer":"/wide/x"`:                                 `there is nothing at "/wide/x": the value at "/wide" is an object with 500 keys, starting with "k499"`,
		`"pointer":"/text/0"`:                                 `there is nothing at "/text/0": the value at "/text" is a string of 4000 characters`,
		`"pointer":"/none/a"`:                                 `there is nothing at "/none/a": the value at "/none" is null`,
		`"pointer":"rows"`:                                    `a pointer is "" for the whole result, or starts with a slash, as in "/rows"`,
		`"pointer":"@3"`:                                      `there is nothing at "@3": copy a pointer`,
		`"pointer":"@-1"`:                                     `there is nothing at "@-1"`,
		`"pointer":"@99999999"`:                               `there is nothing at "@99999999"`,
		`"pointer":"/rows","start":501`:                       `start 501 is past the end: the value at "/rows" has 500 items`,
		`"pointer":"rows[3].text"`:                            `a pointer is "" for the whole result, or starts with a slash, as in "/rows/3/text"`,
		`"pointer":"/rows","start":498,"fields":["id","txt"]`: `there is no field "txt": the value at "/rows/0" is an object with the keys "id", "text"`,
		`"pointer":"/rows","fields":["txt"]`:                  `there is no field "txt": the value at "/rows/0" is an object with the keys "id", "text"`,
		`"pointer":"/a~1b","fields":["x"]`:                    `there is no field "x": the value at "/a~1b" is an object with the keys "~"`,
		`"pointer":"/text","fields":["x"]`:                    `fields are for an object or a list, but the value at "/text" is a string`,

		`"pointer":"/` + strings.Repeat("long ", 5000) + `"`: `there is nothing at "/long long`,
	} {
		res, err := readResult(t.Context(), reg, handle, args)
		got := string(res.JSON)
		if err != nil {
			got = err.Error()
		}
		if !strings.HasPrefix(got, want) || tokens.Estimate(got) > 300 {
			t.Errorf("%.100s:\ngot  %s\nwant %s", args, got, want)
		}
	}
}

func TestReadFieldsPageByPage(t *testing.T) {
	reg := paged(300, constant("rows", "", rows(1000)))
	handle := handleOf(t.Context(), reg, "rows")
	next := 0
	for more := true; more; {
		var a answer
		var page []row
		res := must(readResult(t.Context(), reg, handle, fmt.Sprintf(`"start":%d,"end":900,"fields":["id"]`, next)))
		must(0, json.Unmarshal(res.JSON, &a))
		must(0, json.Unmarshal(a.Value, &page))
		for _, got := range page {
			if got != (row{ID: next}) {
				t.Fatalf("row %d is %+v", next, got)
			}
			next++
		}
		more = len(a.Omitted) > 0
		if more && a.Omitted[0] != (omission{Start: next, End: 900, Unit: "items"}) || !tokens.Fits(res.JSON, 300) {
			t.Fatalf("after %d rows: %s", next, res.JSON)
		}
	}
	if next != 900 {
		t.Errorf("%d rows were read", next)
	}
}
