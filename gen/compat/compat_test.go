package compat_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/toolgen/toolgen/gen/compat"
)

func tool(input, output string) compat.Tool {
	var t compat.Tool
	t.Name, t.InputSchema = "t", json.RawMessage(input)
	if output != "" {
		t.OutputSchema = json.RawMessage(output)
	}
	return t
}

// compare returns each message, after a "!" if it is breaking.
func compare(t *testing.T, before, after []compat.Tool) (messages []string) {
	t.Helper()
	changes, err := compat.Compare(before, after)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range changes {
		messages = append(messages, map[bool]string{true: "!"}[c.Breaking]+c.Message)
	}
	return messages
}

func closed(properties string, required ...string) string {
	list, _ := json.Marshal(append([]string{}, required...))
	return fmt.Sprintf(`{"type":"object","properties":{%s},"required":%s,"additionalProperties":false}`, properties, list)
}

func withDefs(root, defs string) string { return root[:len(root)-1] + `,"$defs":{` + defs + `}}` }

func variant(tag, rest string) string {
	return closed(`"kind":{"type":"string","const":"`+tag+`"}`+rest, "kind")
}

const (
	integer = `{"type":"integer"}`
	text    = `{"type":"string"}`
)

type schemaCase struct {
	before, after string
	want          []string
}

func check(t *testing.T, cases map[string]schemaCase, as func(string) compat.Tool) {
	t.Helper()
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			if diff := cmp.Diff(c.want, compare(t, []compat.Tool{as(c.before)}, []compat.Tool{as(c.after)})); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func say(messages ...string) []string { return messages }

func TestParameter(t *testing.T) {
	const unproven = "!parameter x changed in a way that cannot be shown to be harmless: "
	check(t, map[string]schemaCase{
		"same integers":       {`{"type":"integer","minimum":1}`, `{"type":"integer","exclusiveMinimum":0}`, nil},
		"same integers back":  {`{"type":"integer","exclusiveMaximum":9.5}`, `{"type":"integer","maximum":9}`, nil},
		"more numbers":        {`{"type":"number","minimum":1}`, `{"type":"number","exclusiveMinimum":0}`, say("parameter x is wider: minimum 1 was removed")},
		"fewer numbers":       {`{"type":"number","exclusiveMinimum":0}`, `{"type":"number","minimum":1}`, say("!parameter x is narrower: minimum 1 was added")},
		"wider int":           {`{"type":"integer","maximum":127}`, `{"type":"integer","maximum":32767}`, say("parameter x is wider: maximum went from 127 to 32767")},
		"64 bits":             {`{"type":"integer","maximum":9007199254740993}`, `{"type":"integer","maximum":9007199254740992}`, say("!parameter x is narrower: maximum went from 9007199254740993 to 9007199254740992")},
		"integer to number":   {integer, `{"type":"number"}`, say("parameter x changed type from an integer to a number")},
		"number to integer":   {`{"type":"number"}`, integer, say("!parameter x changed type from a number to an integer")},
		"another type":        {integer, text, say("!parameter x changed type from an integer to a string")},
		"rules of no effect":  {text, `{"type":"string","minLength":0,"minimum":3}`, nil},
		"whole steps":         {integer, `{"type":"integer","multipleOf":0.5}`, nil},
		"enum reordered":      {`{"enum":["a","b"]}`, `{"type":"string","enum":["b","a"]}`, nil},
		"enum value gone":     {`{"enum":["a","b"]}`, `{"enum":["a","c"]}`, say(`!parameter x is narrower: it can no longer be "b"`)},
		"enum value new":      {`{"const":"a"}`, `{"enum":["a","b"]}`, say(`parameter x is wider: it can now be "b"`)},
		"enum meets a rule":   {`{"enum":["a","b"]}`, `{"enum":["a","b"],"maxLength":1,"pattern":"^[ab]$"}`, nil},
		"range as enum":       {`{"type":"integer","minimum":1,"maximum":3}`, `{"enum":[3,2,1.0]}`, nil},
		"enum shared out":     {`{"enum":["a","b"]}`, `{"oneOf":[{"const":"a"},{"const":"b"}]}`, nil},
		"types shared out":    {`{"type":["string","null"]}`, `{"anyOf":[{"type":"null"},` + text + `]}`, nil},
		"pattern":             {`{"pattern":"a"}`, `{"pattern":"a+"}`, say(`!parameter x is narrower: pattern went from "a" to "a+"`)},
		"second pattern":      {`{"pattern":"a"}`, `{"pattern":"b","allOf":[{"pattern":"a"}]}`, say(`!parameter x is narrower: pattern went from "a" to "b"`)},
		"base64":              {`{"enum":["!"]}`, `{"enum":["!"],"contentEncoding":"base64"}`, say(`!parameter x is narrower: contentEncoding "base64" was added`)},
		"default":             {`{"default":1}`, `{"default":2}`, say("!parameter x means something else when it is left out: default went from 1 to 2")},
		"default respelled":   {`{"default":10}`, `{"default":1e1}`, nil},
		"default gone":        {`{"default":1}`, `{}`, say("!parameter x means something else when it is left out: default 1 was removed")},
		"description":         {`{"description":"a"}`, `{"description":"b"}`, say("parameter x has a change to its description")},
		"items":               {`{"type":"array","items":` + text + `}`, `{"type":"array","items":{"type":"string","maxLength":3}}`, say("!parameter x[*] is narrower: maxLength 3 was added")},
		"tuple":               {`{"items":` + text + `}`, `{"prefixItems":[` + integer + `],"items":` + text + `}`, say("!parameter x[*] changed type from a string to an integer")},
		"map values":          {`{"additionalProperties":` + text + `}`, `{"additionalProperties":` + integer + `}`, say("!parameter x[*] changed type from a string to an integer")},
		"map keys":            {`{"type":"object"}`, `{"type":"object","propertyNames":{"maxLength":3}}`, say("!a key of parameter x is narrower: maxLength 3 was added")},
		"map to struct":       {`{"type":"object"}`, closed(""), say("!parameter x can no longer have keys other than its properties")},
		"key taken from map":  {`{"additionalProperties":` + text + `}`, `{"properties":{"n":` + integer + `},"additionalProperties":` + text + `}`, say("parameter x.n is new", "!parameter x.n changed type from a string to an integer")},
		"removed into a map":  {closed(`"n":` + text), `{"type":"object"}`, say("!parameter x.n was removed", "parameter x can now have keys other than its properties")},
		"new optional":        {closed(""), closed(`"n":{"default":1}`), say("parameter x.n is new")},
		"new required":        {closed(""), closed(`"n":{}`, "n"), say("!parameter x.n is new, and required")},
		"now required":        {closed(`"n":{}`), closed(`"n":{}`, "n"), say("!parameter x.n is now required")},
		"given a default":     {closed(`"n":{}`, "n"), closed(`"n":{"default":1}`), say("parameter x.n is now optional")},
		"renamed":             {closed(`"a":`+text, "a"), closed(`"b":`+text, "b"), say(`!parameter x.b was renamed from "a"`)},
		"reordered":           {closed(`"a":{},"b":{}`, "a", "b"), closed(`"b":{},"a":{}`, "b", "a"), nil},
		"line break in name":  {closed(`"a\nb":{}`), closed(""), say(`!parameter x.a\nb was removed`)},
		"variant gone":        {`{"anyOf":[` + variant("a", "") + `,` + variant("b", "") + `]}`, `{"anyOf":[` + variant("a", "") + `]}`, say(`!parameter x lost the variant "b"`)},
		"variant new":         {`{"anyOf":[` + variant("a", "") + `]}`, `{"oneOf":[` + variant("b", "") + `,` + variant("a", "") + `]}`, say(`parameter x gained the variant "b"`)},
		"inside a variant":    {`{"anyOf":[` + variant("a", "") + `,` + variant("b", `,"n":{}`) + `]}`, `{"anyOf":[` + variant("b", `,"n":{"maximum":1}`) + `,` + variant("a", "") + `]}`, say("!parameter x(b).n is narrower: maximum 1 was added")},
		"oneOf that overlaps": {text, `{"oneOf":[` + text + `,{"type":"string","minLength":1}]}`, say(unproven + `see its "oneOf"`)},
		"condition changed":   {`{"if":` + text + `,"then":{"minLength":1}}`, `{"if":` + text + `,"then":{"minLength":2}}`, say(unproven + `see its "if"`)},
		"condition kept":      {`{"if":` + text + `,"then":{"minLength":1},"maximum":1}`, `{"if":` + text + `,"then":{"minLength":1,"title":"t"}}`, say("parameter x is wider: maximum 1 was removed")},
		"condition gone":      {`{"dependentRequired":{"a":["b"]}}`, `{}`, say(`parameter x is wider: see its "dependentRequired"`)},
	}, func(s string) compat.Tool { return tool(closed(`"x":`+s), "") })
}

func TestReferences(t *testing.T) {
	node := func(name, value string) string {
		return closed(`"v":` + value + `,"next":{"$ref":"#/$defs/` + name + `"}`)
	}
	list := func(name, value string) string {
		return withDefs(closed(`"x":{"$ref":"#/$defs/`+name+`"}`), `"`+name+`":`+node(name, value))
	}
	not := func(value string) string { return withDefs(closed(`"x":{"not":{"$ref":"#/$defs/N"}}`), `"N":`+value) }
	// B passes while A is assumed to. A then fails, but another branch takes its values.
	mutual := func(value, others string) string {
		pair := func(a, b, value string) string {
			return `"` + a + `":` + closed(`"b":{"$ref":"#/$defs/`+b+`"},"v":`+value) + `,"` + b + `":` + closed(`"a":{"$ref":"#/$defs/`+a+`"}`)
		}
		return withDefs(closed(`"x":{"anyOf":[`+closed(`"w":{"$ref":"#/$defs/A"}`)+others+`]},"y":{"$ref":"#/$defs/B"}`), pair("A", "B", value)+","+pair("C", "D", text))
	}
	check(t, map[string]schemaCase{
		"inlined":           {withDefs(closed(`"x":{"$ref":"#/$defs/T"}`), `"T":`+text), closed(`"x":` + text), nil},
		"renamed":           {list("A", text), list("B", text), nil},
		"unrolled":          {list("A", text), withDefs(closed(`"x":`+node("A", text)), `"A":`+node("A", text)), nil},
		"deep in recursion": {list("A", text), withDefs(closed(`"x":`+node("A", text)), `"A":`+node("A", integer)), say("!parameter x.next.v changed type from a string to an integer")},
		"under not":         {not(text), not(integer), say(`!parameter x changed in a way that cannot be shown to be harmless: see its "not"`)},
		"failed assumption": {mutual(text, ""), mutual(integer, `,`+closed(`"w":{"$ref":"#/$defs/C"}`)), say("!parameter y.a.v changed type from a string to an integer")},
		"anchor": {withDefs(closed(`"x":{"$ref":"#a"}`), `"T":{"$anchor":"a"}`), withDefs(closed(`"x":{"$ref":"#a"}`), `"T":{"$anchor":"a","type":"null"}`),
			say("!the input changed in a way that cannot be shown to be harmless: its references are not all JSON pointers")},
	}, func(s string) compat.Tool { return tool(s, "") })
}

func TestSharedDefinitionIsComparedOnce(t *testing.T) {
	doubling := func(leaf string) []compat.Tool {
		defs := `"D0":` + leaf
		for i := range 60 {
			defs += fmt.Sprintf(`,"D%d":%s`, i+1, closed(fmt.Sprintf(`"l":{"$ref":"#/$defs/D%d"},"r":{"$ref":"#/$defs/D%[1]d"}`, i)))
		}
		return []compat.Tool{tool(withDefs(closed(`"x":{"$ref":"#/$defs/D60"}`), defs), "")}
	}
	want := say("!parameter x" + strings.Repeat(".l", 60) + " changed type from a string to an integer")
	if diff := cmp.Diff(want, compare(t, doubling(text), doubling(integer))); diff != "" {
		t.Error(diff)
	}
}

func TestTooManyAlternatives(t *testing.T) {
	product := func(last string) []compat.Tool {
		return []compat.Tool{tool(`{"allOf":[`+strings.Repeat(`{"anyOf":[{},{}]},`, 60)+last+`]}`, "")}
	}
	if got := compare(t, product(`{}`), product(`{"maxProperties":1}`)); len(got) != 1 || !strings.Contains(got[0], "more than 4096 alternatives") {
		t.Errorf("got %q", got)
	}
}

func TestResult(t *testing.T) {
	check(t, map[string]schemaCase{
		"gone":           {text, "", say("!the result was removed")},
		"new":            {"", text, say("the result is new")},
		"nullable":       {text, `{"type":["string","null"]}`, say("!the result changed type from a string to a string or null")},
		"never null":     {`{"anyOf":[` + closed("") + `,{"type":"null"}]}`, closed(""), say("the result changed type from an object or null to an object")},
		"wider int":      {`{"type":"integer","maximum":127}`, integer, say("!the result is wider: maximum 127 was removed")},
		"narrower int":   {integer, `{"type":"integer","maximum":127}`, say("the result is narrower: maximum 127 was added")},
		"new enum value": {`{"enum":["a"]}`, `{"enum":["a","b"]}`, say(`!the result is wider: it can now be "b"`)},
		"new field":      {closed(""), closed(`"n":{}`, "n"), say("result.n is new")},
		"field gone":     {closed(`"n":{}`), closed(""), say("!result.n was removed")},
		"field optional": {closed(`"n":{}`, "n"), closed(`"n":{}`), say("!result.n is now optional")},
		"map gone":       {`{"type":"object","additionalProperties":{}}`, closed(""), say("!the result can no longer have keys other than its properties")},
		"new variant":    {`{"anyOf":[` + variant("a", "") + `]}`, `{"anyOf":[` + variant("a", "") + `,` + variant("b", "") + `]}`, say(`!the result gained the variant "b"`)},
		"variant gone":   {`{"anyOf":[` + variant("a", "") + `,` + variant("b", "") + `]}`, `{"anyOf":[` + variant("a", "") + `]}`, say(`the result lost the variant "b"`)},
	}, func(s string) compat.Tool { return tool(closed(""), s) })
}

func TestToolsOfOneName(t *testing.T) {
	in := func(pkg, receiver, value string) compat.Tool {
		t := tool(closed(`"x":`+value), "")
		t.Package, t.Receiver = pkg, receiver
		return t
	}
	for name, c := range map[string]struct {
		before, after []compat.Tool
		want          []string
	}{
		"reordered":  {[]compat.Tool{in("p", "A", text), in("p", "B", integer)}, []compat.Tool{in("p", "B", integer), in("p", "A", text)}, nil},
		"one gone":   {[]compat.Tool{in("p", "", text), in("q", "", text)}, []compat.Tool{in("q", "", text)}, say("!the tool was removed")},
		"both moved": {[]compat.Tool{in("p", "", text), in("q", "", integer)}, []compat.Tool{in("a", "", integer), in("b", "", text)}, say("the tool moved from p", "the tool moved from q")},
		"no owners":  {[]compat.Tool{in("", "", text), in("", "", integer)}, []compat.Tool{in("a", "", integer), in("b", "", text)}, nil},
	} {
		if diff := cmp.Diff(c.want, compare(t, c.before, c.after)); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}
