package toolsearch_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/toolsearch"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// tool returns one that answers with its arguments.
func tool(name, description string) runtime.Tool {
	return withSchema(name, description, `{"type":"object"}`)
}

func withSchema(name, description, schema string) runtime.Tool {
	echo := func(_ context.Context, args json.RawMessage) (any, error) { return args, nil }
	return runtime.NewTool(name, description, json.RawMessage(schema), echo)
}

func hide(context.Context, *runtime.Spec) error { return runtime.ErrHidden }

func registryOf(tools ...runtime.Tool) *runtime.Registry {
	reg := runtime.NewRegistry()
	must(0, reg.Register(tools...))
	return reg
}

func namesOf(defs []runtime.Definition) []string {
	names := []string{}
	for _, def := range defs {
		names = append(names, def.Name)
	}
	return names
}

func find(ctx context.Context, reg *runtime.Registry, query string) []string {
	return namesOf(must(toolsearch.Find(ctx, reg, query, 5)))
}

func TestFindRanksTheRightToolFirst(t *testing.T) {
	tagged, titled := tool("book_room", "Reserves a room."), tool("op_17", "Does it.")
	tagged.Tags, titled.Title = []string{"travel"}, "Defragment a disk"
	reg := registryOf(
		tagged, titled,
		tool("list_invoices", "Shows what a customer owes."),
		tool("getHTTPResponse", "Fetches."),
		tool("shortenURLs", "Makes them brief."),
		tool("stars", "Counts a GitHub repository's stars."),
		tool("merge_pdf", "Joins documents."),
		tool("airqualityindex", "Reports it."),
		tool("translate", "Translates between languages."),
		tool("lights_on", "Switches the lights."),
		tool("lights_off", "Switches the lights."),
		tool("calendar", "Shows events, and can send a reminder by mail."),
		tool("send_mail", "Delivers a message to its recipients."),
		tool("t1", "查询指定城市的天气预报"),
		tool("t2", "查询两个城市之间的火车票"),
		tool("t3", "ファイルをサーバーにアップロードします"),
		tool("t4", "주문을 취소합니다"),
		tool("t5", "ค้นหาร้านอาหารใกล้เคียง"),
		tool("t6", "Calcula el crédito."),
		tool("t7", "Отправляет сообщение."),
		withSchema("convert", "Converts.", `{"type":"object","properties":{"unit":{"enum":["celsius","kelvin"]},
			"options":{"type":"object","properties":{"roundingMode":{"type":"string","description":"How ties are broken."}}}}}`),
	)
	for query, want := range map[string]string{
		"my unpaid invoice":    "list_invoices",
		"listInvoices":         "list_invoices",
		"http response":        "getHTTPResponse",
		"url":                  "shortenURLs",
		"github":               "stars",
		"repositories":         "stars",
		"PDFs":                 "merge_pdf",
		"ＰＤＦ":                  "merge_pdf",
		"quality of the air":   "airqualityindex",
		"translating":          "translate",
		"calender":             "calendar",
		"turn the lights on":   "lights_on",
		"turn the lights off":  "lights_off",
		"please send mail":     "send_mail",
		"travel":               "book_room",
		"defragment":           "op_17",
		"北京明天天气怎么样":            "t1",
		"买火车票":                 "t2",
		"アップロード":               "t3",
		"주문 취소":                "t4",
		"ร้านอาหาร":            "t5",
		"creditos":             "t6",
		"отправить сообщения":  "t7",
		"kelvin":               "convert",
		"rounding":             "convert",
		"what about the ties?": "convert",
	} {
		if got := find(t.Context(), reg, query); len(got) == 0 || got[0] != want {
			t.Errorf("%q finds %q, want %s first", query, got, want)
		}
	}
	for _, query := range []string{"", " ?! ", "zebra", "properties type object", "\xff"} {
		if got := find(t.Context(), reg, query); len(got) > 0 {
			t.Errorf("%q finds %q", query, got)
		}
	}
}

func TestExactNameComesFirst(t *testing.T) {
	reg := registryOf(tool("file_read", "Reads a file. Read any file."), tool("read_file", "Gives its text."))
	if got := find(t.Context(), reg, "read_file"); !slices.Equal(got, []string{"read_file", "file_read"}) {
		t.Errorf("got %q", got)
	}
}

func TestFindGivesAtMostN(t *testing.T) {
	reg := registryOf(tool("c", "Same."), tool("b", "Same same."), tool("e", "Equal."), tool("d", "Equal."), tool("f", "Equal."))
	if got := namesOf(must(toolsearch.Find(t.Context(), reg, "equal", 2))); !slices.Equal(got, []string{"d", "e"}) {
		t.Errorf("got %q, want equal tools in the order of their names", got)
	}
}

func TestFindRefuses(t *testing.T) {
	reg := registryOf(tool("a", "A."))
	if _, err := toolsearch.Find(t.Context(), reg, strings.Repeat("a", toolsearch.MaxQueryBytes+1), 1); err == nil {
		t.Error("a query over the limit was taken")
	}
	if _, err := toolsearch.Find(t.Context(), reg, "a", 0); err == nil {
		t.Error("n = 0 was taken")
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := toolsearch.Find(ctx, reg, "a", 1); !errors.Is(err, context.Canceled) {
		t.Errorf("an ended context gives %v", err)
	}
}

// If hidden tools counted, they would make "apple" common, and so change the order.
func TestHiddenToolsDoNotChangeTheRanking(t *testing.T) {
	visible := []runtime.Tool{tool("t1", "Apple."), tool("t2", "Pear."), tool("t3", "Pear.")}
	var secrets, guarded []runtime.Tool
	forAdmin := func(ctx context.Context, _ *runtime.Spec) error {
		if runtime.RunFrom(ctx) == nil {
			return runtime.ErrHidden
		}
		return nil
	}
	for i := range 10 {
		secrets = append(secrets, tool(fmt.Sprint("secret", i), "Apple."))
		guarded = append(guarded, secrets[i].WithPrepare(forAdmin))
	}
	byHook := registryOf(slices.Concat(visible, guarded)...)
	admin := runtime.WithRun(t.Context(), &runtime.Run{User: "admin"})
	if got := find(admin, byHook, "apple pear"); got[0] != "t2" || !slices.Contains(got, "secret0") {
		t.Fatalf("a caller who sees every tool finds %q", got)
	}
	bySubset := registryOf(slices.Concat(visible, secrets)...).Subset("t1", "t2", "t3")
	for _, reg := range []*runtime.Registry{byHook, bySubset} {
		if got := find(t.Context(), reg, "apple pear"); !slices.Equal(got, []string{"t1", "t2", "t3"}) {
			t.Errorf("got %q", got)
		}
		if got := find(t.Context(), reg, "secret0"); len(got) > 0 {
			t.Errorf("a hidden tool's name finds %q", got)
		}
	}
}

// describedByUser returns a tool whose description is the name of its caller.
func describedByUser() runtime.Tool {
	return tool("mine", "Original.").WithPrepare(func(ctx context.Context, spec *runtime.Spec) error {
		spec.Describe(runtime.RunFrom(ctx).User)
		return nil
	})
}

func TestEachCallerSearchesTheirOwnDefinitions(t *testing.T) {
	reg := registryOf(describedByUser())
	users := []string{"walrus", "giraffe"}
	for range 2 {
		for i, user := range users {
			ctx := runtime.WithRun(t.Context(), &runtime.Run{User: user})
			if found := must(toolsearch.Find(ctx, reg, user, 5)); len(found) != 1 || found[0].Description != user {
				t.Errorf("%s finds %+v", user, found)
			}
			if got := find(ctx, reg, users[1-i]+" original"); len(got) > 0 {
				t.Errorf("%s finds %q by a text that they are not shown", user, got)
			}
		}
	}
}

func TestFindFollowsChanges(t *testing.T) {
	reg := registryOf(tool("old", "Weather."))
	check := func(want ...string) {
		t.Helper()
		if got := find(t.Context(), reg, "weather"); !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	check("old")
	must(0, reg.Register(tool("new", "Weather.")))
	check("new", "old")
	must(0, reg.Remove("old"))
	check("new")
	must(0, reg.Register(tool("old", "Invoices.")))
	check("new")
}

func TestConcurrentSearchesAndChanges(t *testing.T) {
	reg := registryOf(describedByUser(), tool("steady", "Weather."))
	var group sync.WaitGroup
	for worker := range 4 {
		group.Go(func() {
			for i := range 50 {
				name := fmt.Sprintf("w%d_%d", worker, i)
				ctx := runtime.WithRun(t.Context(), &runtime.Run{User: name})
				if worker == 0 {
					must(0, reg.Register(tool(name, "Other.")))
					must(0, reg.Remove(name))
				}
				if got := find(ctx, reg, "weather "+name); !slices.Contains(got, "steady") || !slices.Contains(got, "mine") {
					t.Errorf("got %q", got)
				}
			}
		})
	}
	group.Wait()
}

func TestASharedEndingIsNoMatch(t *testing.T) {
	reg := registryOf(tool("get_air_quality", "Reports it for a city."))
	if got := find(t.Context(), reg, "security"); len(got) > 0 {
		t.Errorf("found %q", got)
	}
}
