package paging_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/internal/mcpcontent"
	"github.com/toolgen/toolgen/internal/resultjson"
	"github.com/toolgen/toolgen/internal/tokens"
	"github.com/toolgen/toolgen/runtime"
)

var longText = strings.Repeat("a line of text\n", 2000) + "the end"

var handleSyntax = regexp.MustCompile(`handle\\*":\\*"(\w+)`)

func textBlock(text string) string {
	return `{"type":"text","text":` + string(must(json.Marshal(text))) + `}`
}

func TestBlocksAreHeldToTheBudget(t *testing.T) {
	image := `{"type":"image","mimeType":"image/png","data":"` + strings.Repeat("cG5n", 5000) + `"}`
	structure := string(must(json.Marshal(map[string]string{"log": longText})))
	links := slices.Repeat([]string{`{"type":"resource_link","uri":"a:1","name":"n"}`}, 1000)
	for name, c := range map[string]struct{ blocks, structured, pointer string }{
		"text":                     {textBlock(longText), "null", ""},
		"a resource":               {`{"type":"resource","resource":{"uri":"a:1","text":` + string(must(json.Marshal(longText))) + `}}`, "null", ""},
		"links":                    {strings.Join(links, ",") + `,{"type":"resource_link","uri":"a:2","name":"the end"}`, "{}", ""},
		"text beside a structure":  {textBlock(longText), `{"ok":true}`, ""},
		"a structure and its JSON": {textBlock(structure), structure, "/log"},
		"a structure and a title":  {textBlock("a log"), structure, "/log"},
	} {
		blocks := runtime.Blocks(`{"content":[` + c.blocks + `,` + image + `],"structuredContent":` + c.structured + `,"_meta":{"a":1}}`)
		reg := paged(500, constant("t", "", blocks))
		res := must(reg.Call(t.Context(), "t", nil))
		rest, files := res.SplitFiles(func(runtime.File) bool { return true })
		sent := must(mcpcontent.Parse(string(res.Blocks())))
		if tokens.Estimate(rest) > 500 || tokens.Estimate(sent.Text()) > 500 || bytes.Contains(res.Blocks(), []byte("the end")) {
			t.Errorf("%s: too much was sent: %.300s", name, res.Blocks())
		}
		if len(files) != 1 || sent.Content[len(sent.Content)-1].String() != image || sent.Meta == nil {
			t.Errorf("%s: the image or the _meta was lost", name)
		}

		handle := string(handleSyntax.FindSubmatch(res.Blocks())[1])
		var page answer
		must(0, json.Unmarshal(must(readResult(t.Context(), reg, handle, `"pointer":"`+c.pointer+`"`)).JSON, &page))
		last := must(readResult(t.Context(), reg, handle, fmt.Sprintf(`"pointer":%q,"start":%d`, c.pointer, page.Total-20)))
		if !bytes.Contains(last.JSON, []byte("the end")) {
			t.Errorf("%s: the last page is %s", name, last.JSON)
		}
	}
}

func TestTextAndStructureShareTheBudget(t *testing.T) {
	short := tokens.Prefix(longText, 350)
	structureOf := func(text string) string { return string(must(json.Marshal(map[string]string{"log": text}))) }
	for name, c := range map[string]struct {
		text, structured string
		staysWhole       bool
	}{
		"each fits alone": {"Log: " + short, structureOf(short), false},
		"neither fits":    {"Log: " + longText, structureOf(longText), false},
		"a long copy":     {longText, structureOf(longText), false},
		"a short copy":    {structureOf(short), structureOf(short), true},
		"a title":         {"a log", structureOf(short), true},
	} {
		blocks := runtime.Blocks(`{"content":[` + textBlock(c.text) + `],"structuredContent":` + c.structured + `}`)
		res := must(paged(500, constant("t", "", blocks)).Call(t.Context(), "t", nil))
		beside, _ := resultjson.Beside(res)
		if sent := tokens.Estimate(res.JSON) + tokens.Estimate(beside); sent > 500 || bytes.Equal(res.Blocks(), blocks) != c.staysWhole {
			t.Errorf("%s: %d tokens in %.300s", name, sent, res.Blocks())
		}
	}
}

func TestTheBlocksOfAnErrorAreHeldToTheBudget(t *testing.T) {
	structure := string(must(json.Marshal(map[string]string{"log": longText})))
	links := strings.Repeat(`,{"type":"resource_link","uri":"a:1","name":"the end"}`, 1000)
	image := `,{"type":"image","data":"` + strings.Repeat("cG5n", 5000) + `"}`
	for name, c := range map[string]struct {
		more, structured string
		isWhole          bool
	}{
		"a structure": {"", structure, false},
		"links":       {links, "null", false},
		"an image":    {image, "{}", true},
	} {
		blocks := runtime.Blocks(`{"content":[` + textBlock("no disk") + c.more + `],"structuredContent":` + c.structured + `,"isError":true}`)
		reg := paged(500, constant("t", "", blocks))
		_, err := reg.Call(t.Context(), "t", nil)
		isWhole := runtime.ErrorBlocks(err) != nil
		if isWhole != c.isWhole || !strings.HasPrefix(err.Error(), "no disk") || tokens.Estimate(err.Error()) > 500 {
			t.Fatalf("%s: got %.300s, with the blocks %.300s", name, err, runtime.ErrorBlocks(err))
		}
		if !isWhole {
			must(readResult(t.Context(), reg, handleSyntax.FindStringSubmatch(err.Error())[1], `"start":5000`))
		}
	}
}

func TestBlocksThatOnlyAnImageMakesLongAreLeftAlone(t *testing.T) {
	blocks := runtime.Blocks(`{"content":[` + textBlock("a") + `,{"type":"image","data":"` + strings.Repeat("cG5n", 5000) + `"}]}`)
	if res := must(paged(500, constant("t", "", blocks)).Call(t.Context(), "t", nil)); !bytes.Equal(res.Blocks(), blocks) {
		t.Errorf("got %.200s", res.Blocks())
	}
}

func TestATextFileCountsAsItsText(t *testing.T) {
	const schema = `{"type":"array","items":{"type":"object","required":["data"]}}`
	picture := runtime.File{Name: "a.png", MediaType: "image/png", Data: make([]byte, 20_000)}
	result := func(text string) []runtime.File {
		return []runtime.File{picture, {Name: "log.txt", MediaType: "Text/Plain; charset=utf-8", Data: []byte(text)}}
	}
	reg := paged(500, constant("short", schema, result(longText[:1000])), constant("long", schema, result(longText)))
	all := func(runtime.File) bool { return true }
	if _, files := must(reg.Call(t.Context(), "short", nil)).SplitFiles(all); len(files) != 2 {
		t.Errorf("a short file did not stay one: there are %d", len(files))
	}

	res := must(reg.Call(t.Context(), "long", nil))
	rest, files := res.SplitFiles(all)
	if len(files) != 1 || files[0].Name != "a.png" || tokens.Estimate(rest) > 500 || !bytes.Contains(rest, []byte("a line of text")) {
		t.Errorf("got %d files, beside %s", len(files), rest)
	}
	must(0, validator(must(reg.Definition(t.Context(), "long")).OutputSchema)(res.JSON))
	last := must(readResult(t.Context(), reg, handleOf(t.Context(), reg, "long"), fmt.Sprint(`"pointer":"/1/text","start":`, len(longText)-7)))
	if !bytes.Contains(last.JSON, []byte(`"the end"`)) {
		t.Errorf("the last page is %s", last.JSON)
	}
}
