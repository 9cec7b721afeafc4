package resultjson_test

import (
	"testing"

	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/resultjson"
	"github.com/toolgen/toolgen/runtime"
)

func text(s string) string { return `{"type":"text","text":` + jsontext.Quote(s) + `}` }

func TestWhole(t *testing.T) {
	const link = `{"type":"resource_link","uri":"a:1","name":"n","mimeType":"text/csv","size":3}`
	for name, c := range map[string]struct{ blocks, structured, want string }{
		"a copy":                {text(`{ "b": 2, "a": 1 }`), `{"a":1,"b":2}`, `{"a":1,"b":2}`},
		"a wrapped string":      {text("hi"), `{"result":"hi"}`, `{"result":"hi"}`},
		"a wrapped list":        {text("x") + "," + text(`{"n":1}`), `{"result":["x",{"n":1}]}`, `{"result":["x",{"n":1}]}`},
		"a nil pointer":         {text("null"), `{}`, `{}`},
		"a warning":             {text("Stale.") + "," + text(`{"n":1}`), `{"n":1}`, `{"n":1,"_text":"Stale."}`},
		"other JSON":            {text(`{"n":2}`), `{"n":1}`, `{"n":1,"_text":"{\"n\":2}"}`},
		"a link":                {link, `{}`, `{"_links":[{"uri":"a:1","name":"n","media_type":"text/csv","size":3}]}`},
		"no object":             {text("Stale."), `[1]`, `{"result":[1],"_text":"Stale."}`},
		"a member that is used": {text("Stale."), `{"_text":1}`, `{"result":{"_text":1},"_text":"Stale."}`},
		"no structured content": {text("Stale."), `null`, `"Stale."`},
	} {
		res, err := runtime.NewResult(runtime.Blocks(`{"content":[` + c.blocks + `],"structuredContent":` + c.structured + `}`))
		if got := string(resultjson.Whole(res)); err != nil || got != c.want {
			t.Errorf("%s: got %s, %v, want %s", name, got, err, c.want)
		}
	}
}
