package compat_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/toolgen/toolgen/gen/compat"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/mcpserver"
)

const (
	nowWrapped      = `!over MCP the result is now wrapped in {"result":…}`
	noLongerWrapped = `!over MCP the result is no longer wrapped in {"result":…}`
	board           = `{"type":"object","properties":{"title":{"type":"string"}},"required":["title"]}`
	optionalBoard   = `{"type":["object","null"],"properties":{"title":{"type":"string"}},"required":["title"]}`
)

func fromList(t *testing.T, list string) []compat.Tool {
	t.Helper()
	tools, err := compat.ReadSnapshot("old.json", []byte(list))
	if err != nil {
		t.Fatal(err)
	}
	return tools
}

func TestAChangeOfWrappingIsBreaking(t *testing.T) {
	for _, c := range []struct {
		before, after string
		want          bool
	}{
		{`{}`, board, true},
		{`{"type":["object","string"]}`, `{"type":"object"}`, true},
		{optionalBoard, board, false},
		{`{}`, text, false},
	} {
		got := strings.Join(compare(t, []compat.Tool{tool(closed(""), c.before)}, []compat.Tool{tool(closed(""), c.after)}), "\n")
		if strings.Contains(got, noLongerWrapped) != c.want || strings.Contains(got, "!") != c.want {
			t.Errorf("%s to %s: %s", c.before, c.after, got)
		}
	}
}

func TestAServersOwnListShowsNoChange(t *testing.T) {
	for _, output := range []string{board, optionalBoard, text, `{"type":"array","items":{"$ref":"#"}}`, closed(`"result":`+text, "result")} {
		now := tool(closed(""), output)
		list, err := mcpserver.Export([]runtime.Definition{now.Definition})
		if err != nil {
			t.Fatal(err)
		}
		if got := compare(t, fromList(t, string(list)), []compat.Tool{now}); got != nil {
			t.Errorf("%s: %q", output, got)
		}
	}
}

func TestWrappingAgainstAnotherServersList(t *testing.T) {
	for _, c := range []struct{ listed, now, want string }{
		{closed(`"result":`+board, "result"), board, noLongerWrapped},
		{board, `{}`, nowWrapped},
		{`null`, integer, `the result is new, and over MCP its text is wrapped in {"result":…}`},
		{`null`, text, `the result is new`},
	} {
		old := fromList(t, `{"tools":[{"name":"t","inputSchema":`+closed("")+`,"outputSchema":`+c.listed+`}]}`)
		if got := compare(t, old, []compat.Tool{tool(closed(""), c.now)}); len(got) == 0 || got[0] != c.want {
			t.Errorf("%s to %s: %q", c.listed, c.now, got)
		}
	}
}

func TestADefaultThatTheDescriptionStatedIsNoChange(t *testing.T) {
	const added = "!parameter x means something else when it is left out: default %s was added"
	property := func(description, more string) string {
		quoted, _ := json.Marshal(description)
		return closed(`"x":{"description":` + string(quoted) + more + `}`)
	}
	for _, c := range []struct {
		description, value string
		breaking           bool
	}{
		{"How many (default 30).", `30`, false},
		{"How many. Defaults to 30.", `30.0`, false},
		{`The unit (default: "km")`, `"km"`, false},
		{"The unit (default: km)", `"km"`, false},
		{"How many (default 30).", `20`, true},
		{"How many.", `30`, true},
	} {
		before, after := tool(property(c.description, ""), ""), tool(property(c.description, `,"default":`+c.value), "")
		var want []string
		if c.breaking {
			want = say(strings.Replace(added, "%s", c.value, 1))
		}
		if diff := cmp.Diff(want, compare(t, []compat.Tool{before}, []compat.Tool{after})); diff != "" {
			t.Errorf("%s: %s", c.description, diff)
		}
	}
}

func TestASnapshotKeepsHintsIconsAndMeta(t *testing.T) {
	plain := tool(closed(""), "")
	plain.Func = "T"
	for _, meta := range []string{`{"a/b":{"n":9007199254740993}}`, `{"toolgen":{"version":9}}`} {
		hinted := plain
		hinted.Annotations = runtime.Annotations{Destructive: new(false), OpenWorld: new(true)}
		hinted.Icons, hinted.Meta = []runtime.Icon{{Source: "https://example.com/a.png"}}, json.RawMessage(meta)
		var snapshot strings.Builder
		if err := compat.WriteSnapshot(&snapshot, []compat.Tool{hinted}); err != nil {
			t.Fatal(err)
		}
		saved := fromList(t, snapshot.String())
		if diff := cmp.Diff(hinted.Definition, saved[0].Definition); diff != "" {
			t.Error(diff)
		}
		want := say("destructive is now true", "the icons changed", "_meta changed")
		if diff := cmp.Diff(want, compare(t, saved, []compat.Tool{plain})); diff != "" {
			t.Error(diff)
		}
	}
}

func TestATitleMayStandAmongTheAnnotations(t *testing.T) {
	titled := func(title string) []compat.Tool {
		return fromList(t, `{"tools":[{"name":"a","inputSchema":{"type":"object"},`+title+`}]}`)
	}
	old := titled(`"annotations":{"title":"Find"}`)
	if got := compare(t, old, titled(`"title":"Find"`)); got != nil {
		t.Errorf("the same title gives %q", got)
	}
	if diff := cmp.Diff(say("the title changed"), compare(t, old, titled(`"title":"Seek"`))); diff != "" {
		t.Error(diff)
	}
}
