package runtime_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/fixture"
)

func split(res runtime.Result) (rest, files string) {
	text, taken := res.SplitFiles(func(runtime.File) bool { return true })
	return string(text), fmt.Sprintf("%s", taken)
}

const reportFiles = "[{a text/plain text of a} {b text/plain text of b} {c text/plain text of c}]"

func TestFilesAreFoundByTheirMarks(t *testing.T) {
	const want = `{"note":"[redacted]","asset":{"name":"x","media_type":"text/plain","data":"eA=="},` +
		`"cover":{"name":"a","media_type":"text/plain"},"figures":[{"name":"b","media_type":"text/plain","caption":"B"}],` +
		`"more":{"key":[{"name":"c","media_type":"text/plain","caption":"C"}]}}`
	const key = "a key that is longer than its placeholder"
	bothCaches(t, func(t *testing.T, r rig) {
		for _, name := range []string{"publish", "publish", "by_hand", "by_hand"} {
			res, err := r.as(withKey(key)).call(name, `{"note":"`+key+`"}`)
			must(t, err)
			if rest, files := split(res); rest != want || files != reportFiles {
				t.Errorf("%s, cached: %v, gave %s and %s", name, res.Cached, rest, files)
			}
		}
	}, func() []runtime.Tool {
		byHand := returning("by_hand", fixture.NewReport(key))
		byHand.Idempotent = runtime.Idempotent
		return []runtime.Tool{generated(t, "publish"), byHand}
	})
}

func TestOnlyTakenFilesLoseTheirData(t *testing.T) {
	res, err := runtime.NewResult([]runtime.File{{Name: "a", Data: []byte("a")}, {Name: "b", Data: []byte{}}})
	must(t, err)
	rest, files := res.SplitFiles(func(f runtime.File) bool { return f.Name == "b" })
	if string(rest) != `[{"name":"a","media_type":"","data":"YQ=="},{"name":"b","media_type":""}]` || len(files) != 1 {
		t.Errorf("got %s and %v", rest, files)
	}
}

func TestFilesThroughMiddlewareThatEditsTheJSON(t *testing.T) {
	for _, c := range []struct {
		edit func([]byte) []byte
		want string
	}{
		{func(text []byte) []byte { return fmt.Appendf(nil, `{"result": %s}`, text) }, reportFiles},
		{func([]byte) []byte { return []byte(`"withheld"`) }, "[]"},
		{func(text []byte) []byte { return text[:len(text)/2] }, "[]"},
		{func(text []byte) []byte {
			return bytes.Replace(text, []byte(`"name":"a"`), []byte(`"name":"renamed"`), 1)
		}, strings.Replace(reportFiles, "{a", "{renamed", 1)},
		{func(text []byte) []byte {
			var report map[string]any
			must(t, json.Unmarshal(text, &report))
			delete(report, "cover")
			text, err := json.MarshalIndent(report, "", " ")
			must(t, err)
			return text
		}, "[{b text/plain text of b} {c text/plain text of c}]"},
	} {
		r := newRig(t, runtime.WithMiddleware(func(next runtime.Handler) runtime.Handler {
			return func(ctx context.Context, req runtime.Request) (runtime.Result, error) {
				res, err := next(ctx, req)
				res.JSON = c.edit(res.JSON)
				return res, err
			}
		})).with(generated(t, "publish"))
		res, err := r.call("publish", `{"note":""}`)
		must(t, err)
		if rest, files := split(res); files != c.want {
			t.Errorf("got %s and %s, want %s", rest, files, c.want)
		}
	}
}

func TestAFileHoldsNoCredential(t *testing.T) {
	file := runtime.File{Name: "key-of-ann.env", MediaType: "text/plain", Data: []byte("KEY=key-of-ann")}
	res, err := newRig(t).with(returning("t", file)).as(withKey("key-of-ann")).call("t", `{}`)
	must(t, err)
	if _, files := split(res); files != "[{[redacted].env text/plain KEY=[redacted]}]" {
		t.Error(files)
	}
}
