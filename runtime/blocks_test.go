package runtime_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/toolgen/toolgen/runtime"
)

const (
	textBlock  = `{"type":"text","text":"a chart","annotations":{"audience":["user"]}}`
	imageBlock = `{"type":"image","mimeType":"image/png","data":"cG5n"}`
	linkBlock  = `{"type":"resource_link","uri":"file:///a.go","name":"a.go","mimeType":"text/x-go","size":7}`
	blobBlock  = `{"type":"resource","resource":{"uri":"repo://x/b.pdf","mimeType":"application/pdf","blob":"cGRm"}}`
	notesBlock = `{"type":"resource","resource":{"uri":"repo://x/notes","text":"notes"}}`
)

func blocksOf(more string, blocks ...string) runtime.Blocks {
	return runtime.Blocks(`{"content":[` + strings.Join(blocks, ",") + `]` + more + `}`)
}

func sameBlocks(t *testing.T, got, want runtime.Blocks) {
	t.Helper()
	if !bytes.Equal(got, want) {
		t.Errorf("got the blocks %s, want %s", got, want)
	}
}

// onlySuccesses is a store that keeps nothing after an error, as Store asks.
type onlySuccesses struct{ mapStore }

func (s onlySuccesses) Do(
	ctx context.Context, key runtime.Key, ttl time.Duration, run func(context.Context) ([]byte, error),
) (result []byte, cached bool, err error) {
	result, cached, err = s.mapStore.Do(ctx, key, ttl, run)
	if err != nil {
		delete(s.results, key)
	}
	return result, cached, err
}

// inBothCaches runs test with one tool, in memory and then with a store.
func inBothCaches(t *testing.T, tool runtime.Tool, test func(t *testing.T, r rig)) {
	tool.Idempotent, tool.Instance = runtime.Idempotent, "eu"
	test(t, newRig(t).with(tool))
	test(t, newRig(t, runtime.WithStore(onlySuccesses{mapStore{results: map[runtime.Key][]byte{}}})).with(tool))
}

func TestBlocksAsOthersReadThem(t *testing.T) {
	for _, c := range []struct {
		blocks      runtime.Blocks
		rest, files string
	}{
		{blocksOf(""), `""`, "[]"},
		{blocksOf("", textBlock, notesBlock), `"a chart\nnotes"`, "[]"},
		{
			blocksOf("", textBlock, imageBlock, linkBlock, blobBlock),
			`{"text":"a chart","files":[{"name":"image-1","media_type":"image/png"},{"name":"b.pdf","media_type":"application/pdf"}],` +
				`"links":[{"uri":"file:///a.go","name":"a.go","media_type":"text/x-go","size":7}]}`,
			"[{image-1 image/png png} {b.pdf application/pdf pdf}]",
		},
		{
			blocksOf(",\n"+`"structuredContent": {"n": 9007199254740993}`, textBlock, imageBlock, notesBlock),
			`{"n":9007199254740993}`, "[{image-1 image/png png} {notes text/plain notes}]",
		},
	} {
		inBothCaches(t, returning("t", c.blocks), func(t *testing.T, r rig) {
			for i := range 2 {
				res, err := r.as(withKey("not in the result")).call("t", `{}`)
				must(t, err)
				rest, files := split(res)
				if rest != c.rest || files != c.files || !bytes.Equal(res.Blocks(), c.blocks) || res.Cached != (i == 1) {
					t.Errorf("call %d of %s gave %s, %s and %s; cached: %v", i, c.blocks, rest, files, res.Blocks(), res.Cached)
				}
			}
		})
	}
}

func TestBlocksThatNoClientCouldRead(t *testing.T) {
	for blocks, want := range map[string]string{
		`[]`:                                 "must be an object",
		`{"content":[`:                       "invalid result",
		`{"content":"a"}`:                    "/content: must be a list",
		`{"content":[null]}`:                 "/content/0",
		`{"content":[{"type":"tool_use"}]}`:  `"tool_use"`,
		`{"content":[{"type":"resource"}]}`:  `"uri" must be a string`,
		`{"inputRequests":{"a":{"id":"1"}}}`: "cannot ask the client",
	} {
		says(t, newRig(t).with(returning("t", runtime.Blocks(blocks))).fails("t", `{}`, runtime.FailedInvalidResult), want)
	}
}

func TestStructuredContentMustFitTheOutputSchema(t *testing.T) {
	fits, differs := returning("fits", blocksOf(`,"structuredContent":{"n":1}`)), returning("differs", blocksOf("", textBlock))
	fits.OutputSchema = []byte(`{"type":"object","required":["n"]}`)
	differs.OutputSchema = fits.OutputSchema
	r := newRig(t).with(fits, differs)
	r.gives("fits", `{}`, `{"n":1}`)
	_ = r.fails("differs", `{}`, runtime.FailedInvalidResult)
}

func TestTheErrorFlagIsAToolErrorAndIsNeverCached(t *testing.T) {
	blocks := blocksOf(`,"isError":true`, textBlock, imageBlock)
	runs := 0
	tool := doing("t", func(context.Context) (any, error) {
		runs++
		return blocks, nil
	})
	inBothCaches(t, tool, func(t *testing.T, r rig) {
		runs = 0
		for range 2 {
			err := r.as(withKey("not in the result")).fails("t", `{}`, runtime.FailedTool)
			if err.Error() != "a chart" || !bytes.Equal(runtime.ErrorBlocks(err), blocks) {
				t.Errorf("got %q with %s", err, runtime.ErrorBlocks(err))
			}
			if reworded := fmt.Errorf("withheld%.0w", err); runtime.ErrorBlocks(reworded) != nil {
				t.Error("an error that was reworded still has its blocks")
			}
		}
		if runs != 2 {
			t.Errorf("the function ran %d times", runs)
		}
	})
}

func TestNoBlockHoldsACredential(t *testing.T) {
	const key = "key-of-ann"
	places := []string{
		`{"type":"text","text":"KEY","_meta":{"KEY":"KEY"}}`,
		`{"type":"image","mimeType":"image/svg+xml","data":"` + basic("<a>"+key+"</a>") + `"}`,
		`{"type":"resource","resource":{"uri":"a:KEY","text":"KEY"}}`,
		`{"type":"resource_link","uri":"https://example.com/?key=KEY","name":"KEY"}`,
	}
	for _, place := range places {
		for _, more := range []string{``, `,"structuredContent":{"n":1}`, `,"isError":true`, `,"_meta":{"a":"KEY"},"isError":true`} {
			blocks := runtime.Blocks(bytes.ReplaceAll(blocksOf(more, place), []byte("KEY"), []byte(key)))
			inBothCaches(t, returning("t", blocks), func(t *testing.T, r rig) {
				for range 2 {
					res, err := r.as(withKey(key)).call("t", `{}`)
					sent := append(res.Blocks(), runtime.ErrorBlocks(err)...)
					rest, files := split(res)
					all := fmt.Sprint(string(sent), rest, files, err)
					if len(sent) == 0 || strings.Contains(all, key) || strings.Contains(all, basic(key[:9])) {
						t.Errorf("%s gave %s", blocks, all)
					}
				}
			})
		}
	}
}

func TestBlocksDoNotOutliveAnEditOfTheJSON(t *testing.T) {
	blocks := blocksOf(`,"structuredContent":{"pin":1234}`, `{"type":"text","text":"1234"}`, imageBlock)
	for name, edit := range map[string]func(runtime.Result) runtime.Result{
		"in place": func(res runtime.Result) runtime.Result {
			copy(res.JSON, `{"pin":"**"}`)
			return res
		},
		"replaced": func(res runtime.Result) runtime.Result {
			res.JSON = []byte(`{}`)
			return res
		},
		"with the same JSON": func(res runtime.Result) runtime.Result { return res.WithJSON(res.JSON, nil) },
	} {
		res := edit(newRig(t).with(returning("t", blocks)).gives("t", `{}`, `{"pin":1234}`))
		passedOn, err := runtime.NewResult(res)
		must(t, err)
		if _, files := split(res); res.Blocks() != nil || passedOn.Blocks() != nil || files != "[]" {
			t.Errorf("%s: there are still %s and %s", name, res.Blocks(), files)
		}
	}
}

func TestAToolPassesOnTheBlocksOfAnother(t *testing.T) {
	works, fails := blocksOf("", textBlock), blocksOf(`,"isError":true`, textBlock)
	inner := newRig(t).with(returning("works", works), returning("fails", fails))
	outer := newRig(t).with(
		doing("works", func(context.Context) (any, error) { return inner.call("works", `{}`) }),
		doing("fails", func(context.Context) (any, error) { return inner.call("fails", `{}`) }),
	)
	sameBlocks(t, outer.gives("works", `{}`, `"a chart"`).Blocks(), works)
	sameBlocks(t, runtime.ErrorBlocks(outer.fails("fails", `{}`, runtime.FailedTool)), fails)

	_, err := runtime.NewResult(fails)
	if _, ok := errors.AsType[*runtime.ToolError](err); !ok {
		t.Errorf("NewResult gave %v", err)
	}
}
