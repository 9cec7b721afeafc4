package markdown

import (
	"strings"
	"testing"

	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/schema"
)

func TestMarkdownWordsEachRule(t *testing.T) {
	input := `{"type":"object","allOf":[{"not":{"required":["state","size"]}}],"properties":{
		"state":{"type":["string","null"],"examples":["open","closed"]},
		"size":{"type":["integer","string"],"pattern":"^1"},
		"limits":{"type":"object","propertyNames":{"examples":["cpu"]}},
		"value":{"not":{"const":null}},
		"repo":{"type":"string","not":{"type":"string","pattern":` + jsontext.Quote(schema.DotDotPattern) + `}}}}`
	want := `
### Parameters

Set at most one of "state", "size".

| Name | Type | Required | Description |
|---|---|---|---|
| 'state' | string or null | no | Examples: '["open","closed"]' |
| 'size' | integer or string | no | If a string, must match the pattern ^1. |
| 'limits' | object | no | Each key: Examples: '["cpu"]' |
| 'value' | any | no | Must not be null. |
| 'repo' | string | no | Must have no .. path segment. |
`
	var page strings.Builder
	if err := section(&page, "Parameters", []byte(input), false); err != nil {
		t.Fatal(err)
	}
	if got := strings.ReplaceAll(page.String(), "`", "'"); got != want {
		t.Errorf("got%s", got)
	}
}
