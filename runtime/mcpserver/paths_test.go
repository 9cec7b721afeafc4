package mcpserver_test

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	goruntime "runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/mcpserver"
)

// An oddity is a message, and the outline of its answer. With "?" the two paths need only agree.
type oddity struct{ message, want string }

func oddities(version string) []oddity {
	call := func(params string, meta ...string) string { return callAt(version, "1", params, meta...) }
	echo := func(arguments string) string { return call(`"name":"echo","arguments":` + arguments) }
	withID := func(id string) string { return callAt(version, id, `"name":"whoami"`) }
	withMeta := func(meta string) string { return call(`"name":"whoami"`, meta) }
	edited := func(old, replacement string) string { return strings.Replace(withID("1"), old, replacement, 1) }
	list := func(params string) string { return strings.Replace(call(params), "tools/call", `tools\/list`, 1) }
	nested := func(depth int) string {
		return `{"id":` + strings.Repeat("[", depth) + strings.Repeat("]", depth) + `}`
	}

	all := []oddity{
		{echo(` { "id" : 9223372036854775807 } `), "1 ok"},
		{echo(`{"id":1,"id":2}`), "1 failed"},
		{echo(`{"\"}\\":"]"}`), "1 failed"},
		{echo("{\"id\":\"\xff\"}"), "1 failed"},
		{echo(`{"id":"\ud800"}`), "1 failed"},
		{echo(`{"id":1e999}`), "?"},
		{echo(`null`), "1 failed"},
		{echo(`5`), "1 failed"},
		{echo(`[]`), "1 failed"},
		{echo(nested(997)), "1 failed"},
		{echo(nested(998)), "1 -32600"},
		{echo(`{"id":01}`), "1 -32700"},
		{echo(`{"id":1,}`), "1 -32700"},
		{echo(`{"id":NaN}`), "1 -32700"},
		{echo(`{"id":[1}]`), "1 -32700"},
		{echo(`{"id":"\x"}`), "1 -32700"},
		{echo("{\"id\":\"\t\"}"), "1 -32700"},
		{call(`"name":"missing"`), "1 -32602"},
		{call(`"name":"secret"`), "1 -32602"},
		{call(`"name":"purge"`), "1 -32602"},
		{call(`"name":"Whoami"`), "1 -32602"},
		{call(`"name":"wh\u006fami"`), "1 ok"},
		{call(`"n\u0061me":"whoami"`), "1 ok"},
		{call(`"name":"whoami","extra":[1]`), "1 ok"},
		{call(`"name":"whoami","requestState":5`), "?"},
		{call(`"name":"whoami","name":"echo"`), "1 -32600"},
		{call(`"name":"` + strings.Repeat("n", 300) + `"`), "1 -32602"},
		{call(`"Name":"whoami"`), "?"},
		{call(`"name":""`), "?"},
		{call(`"name":5`), "?"},
		{call(`"name":null`), "?"},

		{`{"params":{"arguments":{"id":1},"name":"echo"},"method":"tools/call","id":1,"jsonrpc":"2.0"}`, "?"},
		{withID(`"a\n<é>"`), `"a\n<é>" ok`},
		{withID(`"\u0061"`), `"a" ok`},
		{withID(`""`), `"" ok`},
		{withID(`-7`), "-7 ok"},
		{withID(`1.0`), "1 ok"},
		{withID(`1e2`), "100 ok"},
		{withID(`9007199254740993`), "9007199254740993 ok"},
		{withID(`123456789012345678901234567890`), "123456789012345678901234567890 ok"},
		{withID(`1.5`), "null -32600"},
		{withID(`null`), "null -32600"},
		{withID(`true`), "null -32600"},
		{withID(`{}`), "null -32600"},
		{withID(`"\ud800"`), "null -32600"},
		{withID(`tru`), "null -32700"},
		{withID(`1,"id":2`), "1 -32600"},

		{" \t" + withID("1") + " \r", "1 ok"},
		{withID("1") + "x", "1 -32700"},
		{withID("1")[:40], "1 -32700"},
		{edited(`"2.0"`, `"2\u002e0"`), "1 ok"},
		{edited(`"2.0"`, `"1.0"`), "1 -32600"},
		{edited(`"2.0"`, `2`), "null -32600"},
		{edited(`"jsonrpc":"2.0",`, ``), "1 -32600"},
		{edited(`"id"`, `"trace":{"id":7},"id"`), "1 ok"},
		{edited(`"id"`, `"error":5,"id"`), "1 -32600"},
		{edited(`"id":1,`, ``), "?"},
		{edited(`"tools/call"`, `"tools/nothing"`), "1 -32601"},
		{edited(`"tools/call"`, `null`), "1 -32600"},
		{`{"jsonrpc":"2.0","id":1,"method":"tools/call"}`, "1 -32600"},
		{`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":[]}`, "1 -32602"},
		{`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":null}`, "?"},
		{`{"jsonrpc":"2.0","id":1,"method":"tools/list"}`, "?"},
		{`{"jsonrpc":"2.0","id":1,"method":"tools/list","params":{"_meta":null}}`, "?"},
		{`{"jsonrpc":"2.0","id":1,"method":"tools/list","params":{"_meta":[]}}`, "1 -32602"},
		{`null`, "null -32600"},
		{`5`, "null -32600"},
		{`[]`, "null -32600"},
		{cancellation(`99`), ""},
		{cancellation(`{}`), ""},

		{list(`"arguments":5`), "1 ok"},
		{list(`"name":5`), "1 ok"},
		{list(`"cursor":"x"`), "1 -32602"},
		{withMeta(`"trace":{"a":[1.5,null,"b"]}`), "1 ok"},
		{withMeta(`"trace":1e999`), "1 -32602"},
		{withMeta(`"trace":1,"trace":2`), "1 ok"},
		{withMeta(`"progressToken":null`), "1 ok"},
		{withMeta(`"progressToken":{}`), "1 ok"},
		{withMeta(`"io.modelcontextprotocol/logLevel":5`), "1 ok"},
	}
	for _, tool := range newRegistry().Names() {
		all = append(all, oddity{call(`"name":"` + tool + `"`), "?"}, oddity{call(`"name":"` + tool + `","arguments":{"id":1}`), "?"})
	}
	for _, client := range []string{`{}`, `{"name":"a","version":"1","more":"x"}`, `{"name":null}`, `{"name":5}`, `{"icons":"a"}`, `{"icons":[{"src":5}]}`, `[]`, `null`} {
		all = append(all, oddity{withMeta(`"io.modelcontextprotocol/clientInfo":` + client), "?"})
	}
	sessionless := callAt(newVersion, "1", `"name":"whoami"`)
	for _, can := range []string{
		`{"roots":{"listChanged":true},"sampling":{"tools":{}},"elicitation":{"form":{}},"extensions":{"a/b":{"c":[1]}}}`,
		`{"roots":{"listChanged":1}}`, `{"roots":[]}`, `{"sampling":{"tools":true}}`, `{"elicitation":{"form":[]}}`,
		`{"elicitation":true}`, `{"experimental":5}`, `{"other":5}`, `5`, `null`,
	} {
		all = append(all, oddity{strings.Replace(sessionless, `ies":{}`, `ies":`+can, 1), "?"})
	}
	for _, other := range []string{`"2025-11-25"`, `"2099-01-01"`, `""`, `5`, `null`} {
		all = append(all, oddity{strings.Replace(sessionless, `"`+newVersion+`"`, other, 1), "?"})
	}

	batch := func(want string, messages ...string) oddity {
		if version >= "2025-06-18" {
			want = "null -32600"
		}
		return oddity{"[" + strings.Join(messages, ", ") + "]", want}
	}
	return append(all,
		batch("1 ok", withID("1")),
		batch("1 ok, 2 failed, 3 ok", withID("1"), cancellation("99"), callAt(version, "2", `"name":"fail"`), `{"jsonrpc":"2.0","id":3,"method":"ping"}`),
		batch("", cancellation("98"), `{"jsonrpc":"2.0","method":"notifications/initialized"}`),
		batch("1 ok, 2 -32601, null -32600, null -32600", withID("1"), `{"jsonrpc":"2.0","id":2,"method":"nothing"}`, "5", "[]"),
		batch("0 -32600", initializeAt(version, "{}")),
		batch("", `{"jsonrpc":"2.0","id":7,"result":{}}`),
	)
}

func TestBothPathsGiveTheSameAnswers(t *testing.T) {
	answer := func(t *testing.T, c rawClient, message string) (whole, brief string) {
		c.send(message)
		messages := c.rest()
		if c, ok := c.(*httpClient); ok {
			whole = fmt.Sprint(c.statuses)
		}
		for _, message := range flatten(t, messages) {
			whole += message.Canonical()
		}
		return whole, outline(t, messages)
	}
	compare := func(t *testing.T, version string, direct route, others ...route) {
		openDirect := direct.serve(t, newRegistry())
		openOther := map[string]opener{}
		for _, other := range others {
			openOther[other.name] = other.serve(t, newRegistry())
		}
		for _, odd := range oddities(version) {
			got, brief := answer(t, openDirect(version, "{}"), odd.message)
			if odd.want != "?" {
				equal(t, fmt.Sprintf("%s: %.200s", direct.name, odd.message), brief, odd.want)
			}
			for name, open := range openOther {
				what := fmt.Sprintf("%s: %.200s", name, odd.message)
				want, wantBrief := answer(t, open(version, "{}"), odd.message)
				switch own := name == ownServer.name; {
				case own && strings.Contains(got, "unknown tool"): // there, the words are the SDK's
					equal(t, what, brief, wantBrief)
				case own && version == newVersion && strings.Contains(odd.message, `"id":1e999`): // and it reads arguments as floats
					equal(t, what, wantBrief, "1 -32020")
				default:
					equal(t, what, got, want)
				}
			}
		}
	}
	for _, version := range mcp.SupportedProtocolVersions() {
		t.Run(version, func(t *testing.T) {
			compare(t, version, directStream, sdkStream)
			compare(t, version, directHTTP, sdkHTTP, ownServer)
		})
	}
}

// Without this, the test above could be comparing the SDK with itself.
func TestPlainCallsAreDirect(t *testing.T) {
	path := withFunc("path", func(ctx context.Context) (any, error) { return mcpserver.CameDirectly(ctx), nil })
	everyRoute(t, registryOf(t, path), func(t *testing.T, r route, open opener) {
		for _, version := range mcp.SupportedProtocolVersions() {
			c := open(version, "{}")
			c.send(callAt(version, "1", `"name":"path"`, `"io.modelcontextprotocol/clientInfo":{"name":"a","version":"1"}`, `"traceparent":"00-1e9"`))
			equal(t, version, at(c.next(), "/result/structuredContent/result"), fmt.Sprint(r.direct))
		}
	})
}

func TestHeadersAreJudgedAlikeOnBothPaths(t *testing.T) {
	direct, sdk := listen(t, directHTTP.http(newRegistry(), nil)), listen(t, sdkHTTP.http(newRegistry(), nil))
	for header, want := range map[[2]string]int{
		{"Accept", "*/*"}:                                   200,
		{"Accept", "Application/JSON;q=1, text/*"}:          200,
		{"Accept", "application/json"}:                      400,
		{"Accept", "application/jsonl, text/event-stream"}:  400,
		{"Content-Type", "Application/JSON; charset=utf-8"}: 200,
		{"Content-Type", "text/plain"}:                      415,
		{"Last-Event-Id", "1"}:                              400,
		{"Mcp-Name", "=?base64?d2hvYW1p?="}:                 200,
		{"Mcp-Name", "echo"}:                                400,
		{"Mcp-Method", "ping"}:                              400,
		{"Mcp-Protocol-Version", oldVersion}:                400,
		{"Mcp-Protocol-Version", "2020-01-01"}:              400,
		{"Mcp-Protocol-Version", "2099-01-01"}:              400,
		{"Toolgen-Request", "forged"}:                       200,
	} {
		for _, url := range []string{direct, sdk} {
			res := send(t, "POST", url, callAt(newVersion, "1", `"name":"whoami"`), append(newHeaders("whoami"), header[:]...)...)
			equal(t, fmt.Sprint(header, " ", res.message), res.status, want)
		}
	}
}

// A waiter is a tool that runs until its context ends.
type waiter struct{ running atomic.Int32 }

func (w *waiter) tool() runtime.Tool {
	return runtime.NewTool("wait", "Waits.", json.RawMessage(`{"type":"object"}`), func(ctx context.Context, _ json.RawMessage) (any, error) {
		w.running.Add(1)
		defer w.running.Add(-1)
		<-ctx.Done()
		runtime.ReportProgress(ctx, runtime.Progress{Done: 1})
		return "too late", nil
	})
}

func (w *waiter) await(t *testing.T, calls int32) {
	t.Helper()
	eventually(t, fmt.Sprint(calls, " calls run"), func() bool { return w.running.Load() == calls })
}

func TestACancelledCallIsNotAnswered(t *testing.T) {
	var w waiter
	everyRoute(t, registryOf(t, w.tool()), func(t *testing.T, r route, open opener) {
		for _, version := range mcp.SupportedProtocolVersions() {
			if r.http != nil && version == newVersion {
				continue // there, a client cancels by hanging up
			}
			for _, ids := range [][2]string{{`1`, `1.0`}, {`"\u0061"`, `"a"`}, {`9007199254740993`, `9007199254740993`}} {
				for _, meta := range [][]string{nil, {`"progressToken":1`}} {
					c := open(version, "{}")
					c.send(callAt(version, ids[0], `"name":"wait"`, meta...))
					w.await(t, 1)
					c.send(callAt(version, ids[1], `"name":"whoami"`))
					equal(t, "the same id again", at(c.next(), "/error/code"), "-32600")
					if version < "2025-06-18" {
						c.send("[" + cancellation(ids[1]) + "]")
					} else {
						c.send(cancellation(ids[1]))
					}
					w.await(t, 0)
					equal(t, fmt.Sprint(version, ids, meta), outline(t, c.rest()), "")
				}
			}
		}
	})
}

func TestCancellationNamesOneRequest(t *testing.T) {
	const version = "2025-03-26"
	var w waiter
	everyRoute(t, registryOf(t, w.tool()), func(t *testing.T, _ route, open opener) {
		c := open(version, "{}")
		ids := []string{`1`, `9007199254740992`}
		c.send("[" + callAt(version, ids[0], `"name":"wait"`) + "," + callAt(version, ids[1], `"name":"wait"`) + "," + callAt(version, "2", `"name":"whoami"`) + "]")
		w.await(t, 2)
		others := []string{cancellation(`"1"`), cancellation(`1.5`), cancellation(`9007199254740993`), callAt(version, "1", `"name":"whoami"`), callAt(version, ids[1], `"name":"whoami"`)}
		c.send("[" + strings.Join(others, ",") + "]")
		var seen []string
		for strings.Count(outline(t, seen), "-32600") < 2 { // so both are still open
			seen = append(seen, c.next())
		}
		equal(t, "running", w.running.Load(), 2)
		c.send("[" + cancellation(ids[0]) + "," + cancellation(ids[1]) + "]")
		equal(t, "answers", outline(t, append(seen, c.rest()...)), "1 -32600, 2 ok, 9007199254740992 -32600")
	})
}

func TestABatchOnAStreamIsAnsweredWithOneArray(t *testing.T) {
	const version = "2025-03-26"
	batch := "[" + callAt(version, "1", `"name":"whoami"`) + `,{"jsonrpc":"2.0","id":2,"method":"ping"},` + cancellation("9") + "]"
	var out strings.Builder
	in := strings.NewReader(initializeAt(version, "{}") + "\n" + batch + "\n")
	equal(t, "error", mcpserver.ServeStream(t.Context(), newRegistry(), in, &out, nil), nil)
	lines := slices.Sorted(strings.Lines(out.String()))
	equal(t, "lines", len(lines), 2)
	equal(t, "the array", outline(t, lines[:1]), "1 ok, 2 ok")
}

func TestAToolThatCallsAConfirmToolAsksOnItsOwnConnection(t *testing.T) {
	var reg *runtime.Registry
	reg = registryOf(t, withFunc("outer", func(ctx context.Context) (any, error) {
		res, err := reg.Call(ctx, "erase", []byte(`{"id":1}`))
		return json.RawMessage(res.JSON), err
	}))
	everyRoute(t, reg, func(t *testing.T, _ route, open opener) {
		c := open(oldVersion, `{"elicitation":{}}`)
		c.send(callAt(oldVersion, "1", `"name":"outer"`))
		question := c.next()
		equal(t, "question", at(question, "/method"), `"elicitation/create"`)
		c.send(`{"jsonrpc":"2.0","id":` + at(question, "/id") + `,"result":{"action":"accept"}}`)
		equal(t, "result", at(c.next(), "/result/structuredContent"), `{"id":1}`)
		equal(t, "anything else", outline(t, c.rest()), "")
	})
}

func TestWhatEachVersionIsSent(t *testing.T) {
	broken := constant("broken", `{"type":"integer"}`, "one")
	exits := withFunc("exits", func(context.Context) (any, error) {
		goruntime.Goexit()
		return nil, nil
	})
	_, invalid := registryOf(t, broken).Call(t.Context(), "broken", nil)
	everyRoute(t, registryOf(t, broken, exits), func(t *testing.T, r route, open opener) {
		answer := func(version, params string, meta ...string) string {
			c := open(version, "{}")
			c.send(callAt(version, "1", params, meta...))
			return c.rest()[0]
		}
		equal(t, "audio before there was any", at(answer("2024-11-05", `"name":"files"`), "/result/content/2"),
			`{"type":"resource","resource":{"uri":"attachment:///b.wav","mimeType":"audio/wav","blob":"d2F2"}}`)
		equal(t, "audio", at(answer("2025-03-26", `"name":"files"`), "/result/content/2/type"), `"audio"`)
		equal(t, "copies of an image", strings.Count(answer(oldVersion, `"name":"files"`), "cG5n"), 1)
		equal(t, "a large token", at(answer(oldVersion, `"name":"steps"`, `"progressToken":9007199254740993`), "/params/progressToken"), "9007199254740993")
		equal(t, "what is missing", at(answer(newVersion, `"name":"erase","arguments":{"id":1}`), "/error/data"),
			`{"requiredCapabilities":{"elicitation":{"form":{}}}}`)
		for _, version := range mcp.SupportedProtocolVersions() {
			equal(t, "an invalid result", at(answer(version, `"name":"broken"`), "/result/content/0/text"), jsonOf(t, invalid.Error()))
		}
		if r.name != directHTTP.name { // there, the goroutine is the connection's own
			equal(t, "a function that exits", at(answer(oldVersion, `"name":"exits"`), "/result/isError"), "true")
		}
	})
}

func TestAnUnknownVersionIsServedAsTheOneAgreed(t *testing.T) {
	for _, asked := range []string{"2020-01-01", "2099-01-01"} {
		c := openStream(t, newRegistry(), mcpserver.ServeStream)
		c.send(initializeAt(asked, `{"elicitation":{}}`))
		equal(t, "agreed", at(c.next(), "/result/protocolVersion"), `"`+oldVersion+`"`)
		c.send(callAt(oldVersion, "1", `"name":"files"`))
		equal(t, "audio", at(c.next(), "/result/content/2/type"), `"audio"`)
		c.send(callAt(oldVersion, "2", `"name":"erase","arguments":{"id":1}`))
		equal(t, "question", at(c.next(), "/method"), `"elicitation/create"`)
		if got := outline(t, c.rest()); !strings.Contains(got, "2 failed") {
			t.Errorf("once the input has ended, the call gives %q", got)
		}
	}
}

func TestASubscriptionKeepsItsID(t *testing.T) {
	for _, r := range []route{directStream, directHTTP} {
		reg := newRegistry()
		c := r.serve(t, reg)(newVersion, "{}")
		c.send(`{"jsonrpc":"2.0","id":9007199254740993,"method":"subscriptions/listen","params":{"notifications":{"toolsListChanged":true},` + newMeta + `}}`)
		const pointer = "/params/_meta/io.modelcontextprotocol~1subscriptionId"
		equal(t, "acknowledged", at(c.next(), pointer), "9007199254740993")
		reg.Changed()
		equal(t, "changed", at(c.next(), pointer), "9007199254740993")
	}
}

func TestBothPathsAskForApprovalAlike(t *testing.T) {
	message := strings.Replace(callAt(newVersion, "1", `"name":"erase","arguments":{"id":1}`), `ies":{}`, `ies":{"elicitation":{}}`, 1)
	var first string
	everyRoute(t, newRegistry(), func(t *testing.T, _ route, open opener) {
		c := open(newVersion, "")
		c.send(message)
		result := flatten(t, c.rest())[0].Get("result")
		equal(t, "the type", result.Get("resultType").Str(), "input_required")
		equal(t, "has a state", result.Delete("requestState").Str() != "", true)
		first = cmp.Or(first, result.Canonical())
		equal(t, "the rest", result.Canonical(), first)
	})
}
