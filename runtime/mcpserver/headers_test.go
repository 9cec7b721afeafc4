package mcpserver_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/mcpserver"
)

const routedSchema = `{"type":"object","properties":{
	"region":{"type":"string","x-mcp-header":"Region"},
	"shard":{"type":"integer","x-mcp-header":"shard"},
	"options":{"type":"object","properties":{"dry":{"type":"boolean","x-mcp-header":"Dry"}}},
	"again":{"type":"string","x-mcp-header":"REGION"},
	"ratio":{"type":"number","x-mcp-header":"Ratio"},
	"spaced":{"type":"string","x-mcp-header":"a b"},
	"tags":{"type":"array","items":{"type":"string","x-mcp-header":"Tag"}}}}`

func routedTool() runtime.Tool {
	return runtime.NewTool("routed", "Is routed by its headers.", json.RawMessage(routedSchema),
		func(context.Context, json.RawMessage) (any, error) { return "ran", nil })
}

func TestParameterHeadersAreChecked(t *testing.T) {
	hidden := routedTool().WithName("hidden").WithPrepare(adminsOnly)
	url := listen(t, mcpserver.Handler(registryOf(t, routedTool(), hidden), &mcpserver.Options{Authenticate: byToken}))
	for _, meta := range [][]string{nil, {`"progressToken":1`}} {
		for _, c := range []struct {
			arguments string
			headers   []string
			fits      bool
		}{
			{`{}`, nil, true},
			{`{"region":null,"options":null,"again":"a","ratio":1,"spaced":"a","tags":["a"]}`, nil, true},
			{`{"region":"eu","shard":4.0e1,"options":{"dry":true}}`, []string{"Mcp-Param-Region", "eu", "Mcp-Param-Shard", "40", "Mcp-Param-Dry", "true"}, true},
			{`{"region":"é"}`, []string{"Mcp-Param-Region", "=?base64?w6k=?="}, true},
			{`{"region":""}`, []string{"Mcp-Param-Region", ""}, true},
			{`{"region":"é"}`, []string{"Mcp-Param-Region", "é"}, false},
			{`{"region":"eu"}`, nil, false},
			{`{"r\u0065gion":"eu"}`, nil, false},
			{`{"region":"eu"}`, []string{"Mcp-Param-Region", "EU"}, false},
			{`{"region":"eu","region":"us"}`, []string{"Mcp-Param-Region", "eu"}, false},
			{`{}`, []string{"Mcp-Param-Region", "eu"}, false},
			{`{"shard":9007199254740993}`, []string{"Mcp-Param-Shard", "9007199254740992"}, false},
			{`{"options":{"dry":true}}`, []string{"Mcp-Param-Dry", "false"}, false},
			{`{"options":"{\"dry\":true}"}`, nil, false},
		} {
			res := send(t, "POST", url, callAt(newVersion, "1", `"name":"routed","arguments":`+c.arguments, meta...), append(newHeaders("routed"), c.headers...)...)
			want := "400 1 -32020"
			if c.fits {
				want = "200 1 ok"
			}
			equal(t, fmt.Sprint(c.arguments, c.headers, meta), fmt.Sprint(res.status, " ", outline(t, []string{res.message})), want)
		}
		for user, want := range map[string]string{"admin": "1 -32020", "ann": "1 -32602"} {
			message := callAt(newVersion, "1", `"name":"hidden","arguments":{"region":"eu"}`, meta...)
			res := send(t, "POST", url, message, append(newHeaders("hidden"), "Authorization", "Bearer "+user)...)
			equal(t, "a tool for admins, to "+user, outline(t, []string{res.message}), want)
		}
	}
}

func TestOfficialClientSendsTheHeadersThatAreListed(t *testing.T) {
	everyWay(t, func(t *testing.T, dial dial) {
		session := dial(registryOf(t, routedTool()), "ann", nil)
		equal(t, "listed", strings.HasSuffix(namesOf(t, session), " routed"), true)
		equal(t, "result", textOf(call(t, session, "routed", `{"region":" é","shard":7,"options":{"dry":false},"again":"b"}`)), "ran")
	})
}

// A proxy goes by the header, whichever tool is named, so one that call_tool's arguments contradict must not get through.
func TestHeadersAreCheckedThroughCallTool(t *testing.T) {
	url := listen(t, mcpserver.Handler(paged(t, searched(t, registryOf(t, routedTool()))), nil))
	for _, meta := range [][]string{nil, {`"progressToken":1`}} {
		message := callAt(newVersion, "1", `"name":"call_tool","arguments":{"name":"routed","arguments":{"region":"eu","shard":1}}`, meta...)
		for header, want := range map[string]string{"Other eu": "1 ok", "Mcp-Param-Region eu": "1 ok", "Mcp-Param-Region us": "1 -32020"} {
			res := send(t, "POST", url, message, append(newHeaders("call_tool"), strings.Fields(header)...)...)
			equal(t, header, outline(t, []string{res.message}), want)
		}
	}
}
