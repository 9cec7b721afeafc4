package mcpserver_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/format"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/mcpserver/internal/kinds"
)

// generatedCalls are valid here, and wherever they can be, not for a client that has the schema as it was declared.
// Large integers are strings, which JavaScript does not round and the registry repairs.
var generatedCalls = map[string]string{
	"echo_scalars": `{"text":"é\u2028","flag":true,"small":-128,"large":"18446744073709551615","quoted":"-5","ratio":0.1,"bytes":"AA==",
		"level":"low","color":"green","ordinal":"first"}`,
	"echo_library": `{"when":"2016-12-31T23:59:59.999999999+05:30","wait":"1h1.5µs","link":"about:","address":"fe80::1%eth0","number":"1e400",
		"huge":"123456789012345678901234567890","exact":"1/3","raw":[{}],"any":{"a":null},"name":null,"count":5,"seen":null}`,
	"echo_containers": `{"pair":[1,2],"gaps":[1,null],"by_number":{"-1":"a"},"by_level":{"high":true},"extra":1,
		"shapes":[{"kind":"square","side":1},{"kind":"label","text":"Ab"}],"tree":{"children":[{"children":[]}]}}`,
	"echo_keywords": `{"price":0.3,"serial":"9007199254740993","word":"😀😀","fixed":"one","other":2,"path":"..\n","note":null,"coded":"AA==",
		"ids":["9007199254740992","9007199254740993"],"counts":{"a":0}}`,
	"echo_formats": `{"date_time":"1998-12-31t23:59:60z","date":"0000-02-29","time":"15:59:60-08:00","duration":"P1W","email":"root@localhost",
		"hostname":"xn--bcher-kva.example","ipv4":"0.0.0.0","ipv6":"::ffff:1.2.3.4","uri":"a:?b","uuid":"00000000-0000-0000-0000-00000000000A"}`,
	"echo_patterns": `{"folded":"aB\u212a","named":"2026","upper":"Élan","posix":"ab","literal":"1+1-_{","solid":"\u00a0\r","lines":"a\nb","bounded":"éb"}`,
	"echo_files": `{"one":{"name":"a.png","media_type":"image/png","data":"cG5n"},"chart":{"name":"b.wav","media_type":"audio/wav","data":"d2F2","caption":"c"},
		"many":[{"name":"c","media_type":"text/plain","data":"YQ=="},{"name":"c","media_type":"text/plain","data":"Yg=="},{"name":"d","media_type":"a/b","data":""}]}`,
	"routed": `{"region":" é","shard":7,"options":{"dry":false},"again":"b"}`,
}

// handBuiltResults are schemas, each with a result that fits it.
var handBuiltResults = [][2]string{
	{`{"type":"object","allOf":[{"not":{"required":["a","b"]}},{"anyOf":[{"not":{"required":["c"]}},{"not":{"required":["d"]}}]}]}`, `{"a":1,"d":1}`},
	{`{"type":["object","null"],"properties":{"a":{"type":"integer"}},"required":["a"],"additionalProperties":false}`, `null`},
	{`{"type":["object","null"],"properties":{"next":{"$ref":"#"}},"required":["next"]}`, `null`},
	{`{"type":["object","null"],"properties":{"next":{"$ref":"#"}},"required":["next"]}`, `{"next":{"next":null}}`},
	{`{"anyOf":[{"$ref":"#/$defs/a"},{"type":"null"}],"$defs":{"a":{"type":"object","required":["a"],"minProperties":1}}}`, `null`},
	{`{"anyOf":[{"$ref":"#/$defs/a"},{"type":"null"}],"$defs":{"a":{"type":"object","enum":[{"a":1}]}}}`, `null`},
	{`{"type":["integer","string"],"pattern":"^-?\\d+$"}`, `"-5"`},
	{`{"type":["string","null"],"examples":["a"]}`, `null`},
	{`{"oneOf":[{"type":"string","format":"email"},{"type":"string","format":"ipv4"}]}`, `"root@localhost"`},
	{`{"oneOf":[{"type":"string","pattern":"^\\p{Lu}"},{"type":"string","pattern":"^\\p{Ll}"}]}`, `"a"`},
	{`{"not":{"$ref":"#/$defs/upper"},"$defs":{"upper":{"pattern":"^\\p{Lu}"}}}`, `"a"`},
	{`{"not":{"format":"date"}}`, `"a"`},
	{`{"not":{"const":9007199254740992}}`, `9007199254740993`},
	{`{"if":{"pattern":"^\\p{Lu}"},"then":{"maxLength":1}}`, `"ab"`},
	{`{"contains":{"multipleOf":0.1},"maxContains":1}`, `[0.3,0.35]`},
	{`{"type":"object","patternProperties":{"^\\pL+$":{"type":"integer"}},"additionalProperties":false}`, `{"é":1}`},
	{`{"type":"object","patternProperties":{"^\\w$":{"type":"integer"},"(?i)^x-":{"type":"string"}}}`, `{"é":"a","X-a":"b"}`},
	{`{"type":"object","allOf":[{"patternProperties":{"^\\pL+$":true}}],"unevaluatedProperties":false}`, `{"é":1}`},
	{`{"type":"object","propertyNames":{"pattern":"(?i)^a"},"dependentRequired":{"A":["a"]}}`, `{"A":1,"a":2}`},
	{`{"prefixItems":[{"format":"uri-reference"},{"format":"int32"}],"items":false}`, `["/a",4294967296]`},
	{`{"$ref":"#/elsewhere/a","elsewhere":{"a":{"pattern":"(?i)A"}}}`, `"a"`},
	{`{"$id":"urn:same","type":"object","required":["a"]}`, `{"a":1}`},
	{`{"$id":"urn:same","type":"object","required":["b"]}`, `{"b":1}`},
	{`{"$ref":"urn:inner","$defs":{"a":{"$id":"urn:inner","type":"string"}}}`, `"a"`},
	{`{"$ref":"#here","$defs":{"a":{"$anchor":"here","type":"string"}}}`, `"a"`},
	{`{"$schema":"http://json-schema.org/draft-07/schema#","items":{"$ref":"#/definitions/a"},"definitions":{"a":{"pattern":"(?i)A"}}}`, `["a"]`},
	{`{"type":"object","properties":{"a":{"nullable":true},"b":{"id":"b"},"c":{"enum":[]},"d":false}}`, `{"a":1}`},
}

var patternPieces = []string{
	"a", "K", "é", "😀", "-", "]", "{", "}", "/", " ", ".", `\.`, `\-`, `\_`, `\n`, `\x41`, `\x{1F600}`, `\101`, `\a`, `\v`, `\Qa.\E`,
	`\d`, `\D`, `\s`, `\S`, `\w`, `\W`, `\b`, `\B`, `\A`, `\z`, "^", "$", `\pN`, `\p{Greek}`, `\P{Zs}`,
	"[a-k]", "[^a]", "[]a]", "[a-]", `[\w-.]`, `[^\s]`, `[\S]`, `[^\W\d]`, "[[:upper:]]", "[[a]", "[+--]", `[\^\\]`, "[&&a]",
	"*", "+", "?", "*?", "{2}", "{1,}", "{,2}", "{01}", "|", "(a|é)", "(?:a*)", "(?P<n>a)", "(?<m>b)", "(?i)", "(?s)", "(?m)", "(?U)", "(?i:k)", "()",
}

// A patternCase is a random pattern, with texts that match it and texts that do not.
type patternCase struct {
	expr          string
	match, differ []string
}

func patternCases(n int) (cases []patternCase) {
	random := rand.New(rand.NewPCG(1, 2))
	letters := []rune("aaAkK\u212aé😀-]{}/ ._\n\r\v\u00a0\u20281٣α,2\\")
	for len(cases) < n {
		var c patternCase
		for range 1 + random.IntN(4) {
			c.expr += patternPieces[random.IntN(len(patternPieces))]
		}
		if random.IntN(2) == 0 {
			c.expr = "^" + c.expr + "$"
		}
		re, err := regexp.Compile(c.expr)
		if err != nil {
			continue
		}
		for range 200 {
			var text string
			for range random.IntN(4) {
				text += string(letters[random.IntN(len(letters))])
			}
			if re.MatchString(text) {
				c.match = append(c.match, text)
			} else {
				c.differ = append(c.differ, text)
			}
		}
		cases = append(cases, c)
	}
	return cases
}

// validVariants returns what is still valid after random edits to a format's example.
func validVariants(f format.Format) []string {
	const alphabet = "0123456789069azAZtTPWM:.-+/@[]%?#_ "
	random := rand.New(rand.NewPCG(3, 4))
	valid := []string{f.Example}
	for range 5000 {
		text := []byte(valid[random.IntN(len(valid))])
		for range 1 + random.IntN(2) {
			at := random.IntN(len(text) + 1)
			added := []byte{alphabet[random.IntN(len(alphabet))]}[:random.IntN(2)]
			text = slices.Replace(text, at, min(at+random.IntN(3), len(text)), added...)
		}
		if f.Valid(string(text)) {
			valid = append(valid, string(text))
		}
	}
	return valid
}

func listOf(items map[string]any) string {
	text, _ := json.Marshal(map[string]any{"type": "array", "items": items})
	return string(text)
}

// kindsRegistry returns tools of every kind, and the arguments to call each with.
func kindsRegistry() (*runtime.Registry, map[string]json.RawMessage) {
	tools := append(kinds.Tools(), routedTool(), constant("any_file", `{"type":"object","required":["data"]}`,
		runtime.File{Name: "a.png", MediaType: "image/png", Data: []byte("png")}))
	tools = append(tools,
		constant("every_block", "", runtime.Blocks(`{"content":`+everyBlock+`,"structuredContent":[1],"_meta":{"a/b":1}}`)),
		constant("text_blocks", `{"type":"string"}`, runtime.Blocks(`{"content":[{"type":"text","text":"a"}]}`)),
		constant("link", "", runtime.Link{URI: "https://example.com/a", Size: 1}))
	for i, c := range handBuiltResults {
		tools = append(tools, constant(fmt.Sprint("by_hand_", i), c[0], json.RawMessage(c[1])))
	}
	for i, c := range patternCases(150) {
		tools = append(tools,
			constant(fmt.Sprint("match_", i), listOf(map[string]any{"pattern": c.expr}), append([]string{}, c.match...)),
			constant(fmt.Sprint("differ_", i), listOf(map[string]any{"not": map[string]any{"pattern": c.expr}}), append([]string{}, c.differ...)))
	}
	for _, name := range format.Names() {
		f, _ := format.Lookup(name)
		tools = append(tools, constant("format_"+strings.ReplaceAll(name, "-", "_"), listOf(map[string]any{"format": name}), validVariants(f)))
	}

	reg, calls := runtime.NewRegistry(), map[string]json.RawMessage{}
	if err := reg.Register(tools...); err != nil {
		panic(err)
	}
	for _, tool := range tools {
		calls[tool.Name] = json.RawMessage("{}")
		if arguments, ok := generatedCalls[tool.Name]; ok {
			calls[tool.Name] = json.RawMessage(arguments)
		}
	}
	return reg, calls
}
