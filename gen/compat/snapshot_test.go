package compat_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/toolgen/toolgen/gen/compat"
)

// Users have files like this one. It is never rewritten: a new version adds its own.
const firstVersion = "../../testdata/stored/snapshot-v1.json"

func TestFirstVersionOpens(t *testing.T) {
	stored, err := os.ReadFile(firstVersion)
	if err != nil {
		t.Fatal(err)
	}
	crlf := bytes.ReplaceAll(stored, []byte("\n"), []byte("\r\n"))
	utf16 := func(order unicode.Endianness) []byte {
		data, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().Bytes(crlf)
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	for name, data := range map[string][]byte{
		"as written": stored, "CRLF": crlf, "BOM": append([]byte("\ufeff"), stored...),
		"UTF-16LE": utf16(unicode.LittleEndian), "UTF-16BE": utf16(unicode.BigEndian),
		"unknown keys": bytes.ReplaceAll(stored, []byte(`"version": 1,`), []byte(`"version": 1, "later": [],`)),
	} {
		tools, err := compat.ReadSnapshot("tools.json", data)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		var got []string
		for _, tool := range tools {
			got = append(got, fmt.Sprintf("%s %s.%s %t", tool.Name, tool.Owner(), tool.Func, tool.Confirm))
		}
		want := []string{
			"draw example.com/m/odd.Draw false", "find example.com/m/shop.Find false", "tag example.com/m/shop.Tag true",
			"find example.com/m/twice.Books.Find false", "find example.com/m/twice.Films.Find false", "rate example.com/m/twice.Films.Rate false",
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
		var again strings.Builder
		if err := compat.WriteSnapshot(&again, tools); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(string(stored), again.String()); diff != "" {
			t.Errorf("%s: something was lost: %s", name, diff)
		}
	}
}

func TestBadSnapshot(t *testing.T) {
	const start = "[\n {\"name\":\"a\",\"inputSchema\":{}},\n "
	for text, want := range map[string]string{
		"":                                      "f.json:1:1: ",
		start:                                   "f.json:3:2: ",
		`{"tools":{}}`:                          "f.json:1:1: a snapshot is a JSON array",
		start + `null]`:                         `f.json:3:2: a definition needs`,
		start + `{"name":"a","parameters":{}}]`: `f.json:3:2: a definition needs`,
		start + `{"name":"a","inputSchema":{},"title":1}]`:         "f.json:3:2: title cannot be a JSON number",
		start + `{"name":"a","inputSchema":{"required":"x"}}]`:     `f.json:3:2: a: not a valid JSON Schema at "/required"`,
		start + `{"name":"a","inputSchema":{},"outputSchema":[]}]`: "f.json:3:2: a: not a valid JSON Schema",
		start + `{"_meta":{"toolgen":{"version":2}}}]`:             "f.json:3:2: this entry has version 2, and this toolgen reads up to 1",
	} {
		if _, err := compat.ReadSnapshot("f.json", []byte(text)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

// Another library shows an optional pointer as nullable. toolgen takes that null as the key's absence.
func TestAnotherServersList(t *testing.T) {
	list := `{"tools":[{"name":"t","inputSchema":` + closed(`"a":{"type":["null","string"]},"b":{"type":["null","string"]}`, "b") + `}]}`
	for _, text := range []string{list, `{"jsonrpc":"2.0","id":1,"result":` + list + `}`} {
		old, err := compat.ReadSnapshot("old.json", []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		now := tool(closed(`"a":{"type":"string"},"b":{"type":"string"}`, "b"), "")
		now.Func = "T"
		want := []string{"!parameter b changed type from a string or null to a string"}
		if got := compare(t, old, []compat.Tool{now}); !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestTagsAndExamplesAreNoPartOfASnapshot(t *testing.T) {
	plain := tool(closed(`"a":`+integer), "")
	tagged := plain
	tagged.Tags, tagged.Examples = []string{"shop"}, []json.RawMessage{[]byte(`{"a":1}`)}
	var want, got strings.Builder
	if err := errors.Join(compat.WriteSnapshot(&want, []compat.Tool{plain}), compat.WriteSnapshot(&got, []compat.Tool{tagged})); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want.String(), got.String()); diff != "" {
		t.Error(diff)
	}
	// Another server's list may have keys of these names, with values of any type.
	other := strings.Replace(got.String(), `"name"`, `"tags": {}, "examples": 1, "name"`, 1)
	old, err := compat.ReadSnapshot("old.json", []byte(other))
	if err != nil {
		t.Fatal(err)
	}
	now := []compat.Tool{tagged}
	if changes := slices.Concat(compare(t, old, now), compare(t, now, old)); changes != nil {
		t.Errorf("got %q", changes)
	}
}
