package e2e

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/toolgen/toolgen/e2e/internal/shop"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
	"github.com/toolgen/toolgen/internal/tokens"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/paging"
	"github.com/toolgen/toolgen/runtime/playground"
	"github.com/toolgen/toolgen/runtime/toolsearch"
)

var screenshots = flag.String("screenshots", "", "save screenshots of the playground in this `directory`")

func openShop(t *testing.T, tool string) tab {
	t.Helper()
	options := &playground.Options{Title: "shop", Run: &runtime.Run{User: "admin", Vars: map[string]any{"plan": "pro"}}}
	tools := shop.Tools()
	quote := &tools[slices.IndexFunc(tools, func(tool runtime.Tool) bool { return tool.Name == "quote_shipment" })]
	quote.Tags = []string{"logistics", "prices"}
	quote.Examples = []json.RawMessage{
		[]byte(`{"order_id":7,"to":{"city":"Lyon","zip":"69001"}}`),
		[]byte(`{"order_id":9007199254740993,"to":{"city":"Nice","zip":"06000"},"parcels":12,"speed":"express"}`),
	}
	return open(t, newRegistry(t, tools...), options, tool)
}

func (p tab) prefer(scheme string) {
	p.t.Helper()
	_, err := chromedp.Call(p.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
	})
	must(p.t, err)
}

func (p tab) screenshot(name string) {
	p.t.Helper()
	if *screenshots == "" {
		return
	}
	for _, scheme := range []string{"dark", "light"} {
		p.prefer(scheme)
		png, err := chromedp.Run(p.ctx, chromedp.CaptureScreenshot())
		must(p.t, err)
		must(p.t, os.WriteFile(filepath.Join(*screenshots, name+"-"+scheme+".png"), png, 0o600))
	}
}

func TestMendAProblem(t *testing.T) {
	p := openShop(t, "quote_shipment")
	p.fill(input("order_id"), "9007199254740993")
	p.fill(input("to/city"), "Lyon")
	p.fill(input("to/zip"), "690")
	p.fill(input("parcels"), "2")
	p.fill(input("speed"), "e")
	p.fill(input("pickup"), "2031-03-03")
	p.sends(`{"order_id":9007199254740993,"to":{"city":"Lyon","zip":"690"},"parcels":2,"speed":"express","pickup":"2031-03-03"}`)
	p.click("#call")
	p.shows(problem("to/zip"), "must match the pattern")
	p.lacks(problem("to/city"))
	p.screenshot("problem")

	p.click("#result .problems button")
	p.press(kb.End + "01")
	p.lacks(problem("to/zip"))
	p.press(kb.Enter)
	p.shows("#result", `"order_id": 9007199254740993`)
	p.shows("#result", `"cents": 980`)
	p.until(`/^ok[\d.]+ (µs|ms|s)\d+ tokens$/.test(document.querySelector("#status").textContent)`)
	p.click("#call")
	p.shows("#status", "cache hit")
	p.screenshot("result")

	p.click("#run-new")
	p.click("#call")
	p.until(`/^ok\d/.test(document.querySelector("#status").textContent)`)
}

func TestEveryKindOfControl(t *testing.T) {
	file := filepath.Join(t.TempDir(), "note.txt")
	must(t, os.WriteFile(file, []byte("hi"), 0o600))
	p := openShop(t, "place_order")
	p.sends(`{"lines":[]}`)
	for _, sku := range []string{"gone", "kept"} {
		p.click(field("lines") + " button.add")
		p.press(sku + kb.Tab + "0")
	}
	p.click(field("lines/[0]") + " > .field-head button")
	p.fill(input("payment"), "i")
	p.fill(input("payment/days"), "300")
	p.fill(input("gift"), "t")
	p.fill(input("due"), "2031-03-03T10:00:00Z")
	p.click(field("labels") + " button.add")
	p.press(kb.Enter + "a/b" + kb.Tab + kb.Tab + "-1")
	p.click(field("attachment") + " button.add")
	p.do(chromedp.SetUploadFiles(chromedp.CSS(field("attachment")+" input[type=file]"), []string{file}))
	p.shows(input("attachment/data"), "aGk=")
	p.fill(input("extra"), `[1.10]`)
	p.sends(`{"lines":[{"sku":"kept","price":0}],"payment":{"kind":"invoice","days":300},"gift":true,"due":"2031-03-03T10:00:00Z",
		"labels":{"a/b":-1},"attachment":{"name":"note.txt","media_type":"text/plain","data":"aGk="},"extra":[1.10]}`)

	p.click("#call")
	p.shows(problem("lines/[0]/price"), "greater than 0")
	p.shows(problem("payment/days"), "at most 255")
	p.shows(field("labels")+" .field > .error", "at least 0")
	p.screenshot("controls")
	p.fill(input("lines/[0]/price"), "9.5")
	p.fill(input("payment/days"), "30")
	p.fill(field("labels")+" .field > .control input", "18446744073709551615"+kb.Enter)
	p.shows("#result", `"a/b": 18446744073709551615`)
	p.shows("#result a[download]", "note.txt")
}

func TestLargeFileArrivesWhole(t *testing.T) {
	file, content := filepath.Join(t.TempDir(), "large.bin"), bytes.Repeat([]byte{0xfb, 0xff, 1, 2}, 1<<18)
	must(t, os.WriteFile(file, content, 0o600))
	p := openShop(t, "place_order")
	p.fill("#raw", `{"lines":[{"sku":"a","price":1}],"payment":{"kind":"card","last4":"1"},"attachment":{}}`)
	p.do(chromedp.SetUploadFiles(chromedp.CSS(field("attachment")+" input[type=file]"), []string{file}))
	p.shows("#raw", "1024 KiB")
	p.click("#call")
	p.shows("#result a[download]", "large.bin")
	if got := p.download("#result a[download]", "large.bin"); !bytes.Equal(got, content) {
		t.Errorf("got back %d bytes that are not the file", len(got))
	}
}

func TestFormFollowsJSON(t *testing.T) {
	p := openShop(t, "find_category")
	p.fill("#raw", `{"tree":{"name":5,"children":[{"name":"a\r\nb","children":[{"name":"c"}]}]},"__proto__":12345678901234567890`)
	p.shows("#raw-error", "expected a comma or }")
	p.until(`document.querySelector("#form").disabled`)
	p.press("}")
	p.shows(input("tree/children/[0]/children/[0]/name"), "c")

	// An edit elsewhere keeps the wrong type, the line break and the unknown key.
	p.fill(`#form > .field > .control > .group > [data-name="name"] textarea`, "c")
	p.sends(`{"tree":{"name":5,"children":[{"name":"a\r\nb","children":[{"name":"c"}]}]},"name":"c","__proto__":12345678901234567890}`)
	p.click("#call")
	p.shows(problem("tree/name"), "must be a string")
	p.shows("#form .members > .field > .error", "unknown")

	p.click(`#tools a[href="#/open_ticket"]`)
	p.sends(`{}`)
	p.click(`#tools a[href="#/find_category"]`)
	p.shows("#raw", "12345678901234567890")
}

func TestHandWrittenSchemas(t *testing.T) {
	p := open(t, newRegistry(t, echo("odd", "Echoes.", `{"type":"object","required":["note","self"],"properties":{
		"note":{"type":["string","null"]}, "id":{"type":["integer","string"]}, "big":{"enum":[9007199254740993,"x"]},
		"self":{"$ref":"#"}, "both":{"allOf":[{"properties":{"a":{"type":"boolean"}}},{"properties":{"b":{"const":1}},"required":["b"]}]}}}`)), nil, "odd")
	p.fill("#raw", `{"id":7,"self":null}`)
	p.click(field("both") + " button.add")
	p.fill(input("big"), "9")
	p.click(field("note") + " > .field-head button")
	p.sends(`{"note":null,"id":7,"big":9007199254740993,"self":null,"both":{"b":1}}`)
	p.fill(input("id"), "s"+kb.Tab+"7")
	p.shows("#raw", `"id": "7"`)
}

func TestFormsOfOtherPeoplesTypes(t *testing.T) {
	root := jsontree.MustParse(`{"type":"object","properties":{
		"state":{"type":"string","examples":["open","closed"]},
		"limits":{"type":"object","propertyNames":{"examples":["cpu","memory"]},"additionalProperties":{"type":"integer"}},
		"repo":{"type":"string","not":{"type":"string","pattern":` + strconv.Quote(schema.DotDotPattern) + `}},
		"value":{"not":{"const":null}},
		"size":{"type":["integer","string"],"pattern":"^[0-9]+$"},
		"source":{"anyOf":[{"type":"object","properties":{"a":{"type":"string"},"b":{"type":"string"}}},{"type":"null"}]}}}`)
	schema.AtMostOne(root, []string{"state", "repo", "value"})
	schema.AtMostOne(root.At("/properties/source/anyOf/0"), []string{"a", "b"})
	p := open(t, newRegistry(t, echo("foreign", "Echoes.", root.String())), nil, "foreign")
	p.shows("#form", "Set at most one of state, repo, value.")
	p.shows(field("source")+" .facts", "object or null · at most one of a, b")
	p.shows(field("repo")+" .facts", "no .. path segment")
	p.shows(field("value")+" .facts", "not null")

	p.fill(field("state")+" select", "c")
	p.click(field("limits") + " button.add")
	p.press(kb.Enter + "gpu")
	p.until(`[...document.activeElement.list.options].map((option) => option.value).join() === "cpu,memory"`)
	p.fill(field("limits")+" .field > .control input", "1")
	p.fill(input("size"), "s"+kb.Tab+"7")
	p.click(field("source") + ` [aria-label="Null source"]`)
	p.sends(`{"state":"closed","limits":{"gpu":1},"size":"7","source":null}`)
	p.click("#call")
	p.shows("#status", "ok")
}

func TestMarkupStaysText(t *testing.T) {
	const markup = `<img src=x onerror=alert(1)><b>bold</b>`
	quoted := strconv.Quote(markup)
	tool := echo("marked", markup, `{"type":"object","properties":{`+quoted+`:{"type":"string","description":`+quoted+`,"enum":[`+quoted+`],"default":`+quoted+`}}}`)
	tool.Title, tool.Confirm = markup, true
	fails := runtime.NewTool("fails", "Fails.", nil, func(context.Context, json.RawMessage) (any, error) { return nil, errors.New(markup) })
	p := open(t, newRegistry(t, tool, fails), &playground.Options{Title: markup}, "marked")
	isText := func(selectors ...string) {
		t.Helper()
		for _, selector := range selectors {
			p.shows(selector, markup)
		}
		if n := p.eval(`document.querySelectorAll("b, img[onerror]").length`); n != "0" {
			t.Errorf("%s elements came from text", n)
		}
	}
	isText("#title", "#tools", "#tool-description", "#form label", "#form .description", "#form .facts")
	p.click("#call")
	isText("#approval-description", "#approval-arguments")
	p.click("#approve")
	isText("#result")
	p.click("#tab-definition")
	isText("#definition")
	p.click("#tab-call")
	p.click(`#tools a[href="#/fails"]`)
	p.shows("#tool-name", "fails")
	p.click("#call")
	isText("#result .error")
}

func TestHooksActOnTheRun(t *testing.T) {
	p := openShop(t, "quote_shipment")
	p.fill(input("parcels"), "5")
	p.shows(field("parcels")+" .facts", "at least 1 · at most 20")
	p.fill("#run-vars", `{"plan": free}`)
	p.shows("#run-error", "1:10")
	p.fill("#run-vars", `{"plan": "free"}`)
	p.shows(field("parcels")+" .facts", "at least 1 · at most 3")
	p.click("#call")
	p.shows(problem("parcels"), "at most 3, got 5")

	p.click("#tab-definition")
	p.shows("#definition", `"maximum": 3`)
	p.click(`#formats [value="anthropic"]`)
	p.shows("#definition", `"input_schema"`)
	p.screenshot("definition")

	p.click(`#tools a[href="#/refund_order"]`)
	p.fill("#run-user", "guest")
	p.lacks(`#tools a[href="#/refund_order"]`)
	p.shows("#absent", "no tool called refund_order")
}

func TestApproval(t *testing.T) {
	p := openShop(t, "refund_order")
	p.fill(input("order_id"), "7"+kb.Enter)
	p.shows("#approval-arguments", `"reason": "damaged"`)
	p.screenshot("approval")
	p.press(kb.Enter) // the focus starts on Deny
	p.shows("#status", "denied")
	p.click("#call")
	p.click("#approve")
	p.shows("#result", "refunded by admin: damaged")
	p.click("#call")
	p.shows("#approval", "refund_order")
	p.press(kb.Escape)
	p.shows("#status", "denied")
}

func TestDynamicFields(t *testing.T) {
	p := openShop(t, "open_ticket")
	p.click("#tab-fields")
	p.shows("#fields", `"version"`)
	p.click("#field-required")
	p.fill("#field-name", "subject"+kb.Enter)
	p.click("#fields-apply")
	p.shows("#fields-errors", "subject")
	p.screenshot("fields")

	p.click("#fields-reload")
	p.shows("#fields-status", "Reloaded")
	p.fill("#field-type", "i")
	p.fill("#field-name", "floor"+kb.Enter)
	p.click("#fields-apply")
	p.shows("#fields-status", "Applied")
	p.click("#tab-call")
	p.shows(field("floor")+" .badge", "dynamic")
	p.fill(input("subject"), "Lift"+kb.Enter)
	p.shows(problem("floor"), "required")
	p.fill(input("floor"), "3"+kb.Enter)
	p.shows("#result", `"floor": 3`)
}

func TestProgressAndCancel(t *testing.T) {
	canceled := make(chan struct{})
	p := open(t, newRegistry(t, runtime.NewTool("wait", "Waits.", nil, func(ctx context.Context, _ json.RawMessage) (any, error) {
		runtime.ReportProgress(ctx, runtime.Progress{Done: 1, Total: 2, Message: "half way"})
		<-ctx.Done()
		close(canceled)
		return nil, ctx.Err()
	})), nil, "wait")
	p.click("#call")
	p.shows("#result", "half way")
	p.click("#cancel")
	p.shows("#status", "canceled")
	<-canceled
}

func TestKeyboardAlone(t *testing.T) {
	p := openShop(t, "")
	p.press("/support desk")
	p.until(`document.querySelectorAll("#tools a").length === 1`)
	p.press(kb.Enter)
	p.shows("#tool-name", "open_ticket")
	p.press(kb.Tab + kb.Tab + kb.Tab + kb.Tab + kb.Tab + kb.ArrowRight)
	p.shows("#definition", "open_ticket")
	p.press(kb.ArrowLeft + kb.Tab + kb.Tab + "Hello")
	p.sends(`{"subject":"Hello"}`)
	p.pressCtrlEnter()
	p.shows("#status", "ok")
}

func TestLightAndDark(t *testing.T) {
	p := openShop(t, "")
	isDark := func(want bool) {
		t.Helper()
		p.until(`(getComputedStyle(document.body).backgroundColor.match(/\d+/)[0] < 128) === %t`, want)
	}
	p.prefer("light")
	isDark(false)
	p.prefer("dark")
	isDark(true)
	p.click("#theme")
	isDark(false)
}

func TestTagsAndExamples(t *testing.T) {
	p := openShop(t, "quote_shipment")
	p.shows("#tool-badges .tag", "prices")
	p.fill("#raw", "{") // an example also replaces text that cannot be read
	p.click("#examples button:last-child")
	p.shows(input("to/city"), "Nice")
	p.sends(`{"order_id":9007199254740993,"to":{"city":"Nice","zip":"06000"},"parcels":12,"speed":"express"}`)
	p.click("#call")
	p.shows("#result", `"order_id": 9007199254740993`)
	p.screenshot("examples")

	p.fill("#run-vars", `{"plan": "free"}`) // its hook then allows fewer parcels than the second example has
	p.until(`document.querySelectorAll("#examples button").length === 1`)
	p.fill("#search", "logistics")
	p.until(`[...document.querySelectorAll("#tools code")].map((e) => e.textContent).join() === "quote_shipment"`)
	p.eval(`location.hash = "#/open_ticket"`)
	p.lacks("#examples")
}

func TestTokens(t *testing.T) {
	const input, arguments = `{"type":"object","properties":{}}`, `{"text":"Some words for a model to read."}`
	p := open(t, newRegistry(t, echo("repeat", "Echoes.", input)), nil, "repeat")
	definition := fmt.Sprint(tokens.Definition("repeat", "Echoes.", []byte(input)), " tokens")
	p.shows("#tools .tokens", definition)
	p.shows("#tool-badges", definition)
	p.fill("#raw", arguments)
	p.click("#call")
	p.shows("#status .badge:last-child", fmt.Sprint(tokens.Estimate(arguments), " tokens"))
}

func TestSearchAndPaging(t *testing.T) {
	report := runtime.NewTool("report", "Writes the yearly report.", json.RawMessage(`{"type":"object","properties":{"name":{"type":"integer"}}}`),
		func(context.Context, json.RawMessage) (any, error) {
			return strings.Repeat("word ", 2000) + "the end", nil
		})
	report.Confirm = true
	reg, err := toolsearch.Registry(newRegistry(t, report), nil)
	must(t, err)
	reg, err = paging.Registry(reg, &paging.Options{Budget: 300})
	must(t, err)
	p := open(t, reg, nil, toolsearch.SearchTool)
	p.fill(input("query"), "yearly"+kb.Enter)
	p.shows("#result", "Writes the yearly report.")

	p.click(`#tools a[href="#/call_tool"]`)
	p.shows("#tool-name", "call_tool")
	p.fill("#raw", `{"name":"report","arguments":{"name":"x"}}`)
	p.click("#call")
	p.shows("#result .error", "invalid arguments for report")
	p.lacks(problem("name")) // that field is call_tool's own
	p.fill("#raw", `{"name":"report"}`)
	p.click("#call")
	p.shows("#approval-tool", "report")
	p.click("#approve")
	p.shows("#result", "read_result")
	handle := p.eval(`document.querySelector("#result").textContent.match(/[A-Z2-7]{26}/)[0]`)

	p.click(`#tools a[href="#/read_result"]`)
	p.fill(input("handle"), handle)
	p.fill(input("start"), "9995"+kb.Enter)
	p.shows("#result", "word the end")
}
