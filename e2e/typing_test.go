package e2e

import (
	"context"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/toolgen/toolgen/e2e/internal/shop"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/playground"
	"github.com/toolgen/toolgen/runtime/serve"
)

const validOrder = `{"lines":[{"sku":"a","price":1}],"payment":{"kind":"card","last4":"1"}}`

// labelRow selects a row of the order's labels, counting from 1.
func labelRow(n int) string {
	return fmt.Sprintf("%s .members > .field:nth-child(%d)", field("labels"), n)
}

func TestADayThatDoesNotExistIsAProblem(t *testing.T) {
	p := openShop(t, "quote_shipment")
	p.click("#examples button")
	p.fill(input("pickup"), "2031-02-30")
	p.click("#call")
	p.shows(problem("pickup"), "2031-02-30")
	p.shows("#status", "invalid")
}

func TestBrokenJSONIsAProblem(t *testing.T) {
	p := openShop(t, "place_order")
	p.paste("#raw", validOrder)
	p.fill(input("extra"), `{"a": 1`)
	p.click("#call")
	p.shows(problem("extra"), "not JSON")
	p.shows("#status", "not sent")
	p.click("#result .problems button")
	p.press(kb.End + "}")
	p.lacks(problem("extra"))
	p.click("#call")
	p.shows("#result", `"a": 1`)
}

func TestAnEntryWithNoKeyOrARepeatedOneIsAProblem(t *testing.T) {
	p := openShop(t, "place_order")
	p.paste("#raw", strings.Replace(validOrder, "{", `{"labels":{"a":1},`, 1))
	p.click(field("labels") + " .group > button.add")
	p.fill(labelRow(2)+" > .control input", "2")
	p.click("#call")
	p.shows(labelRow(2)+" > .error", "needs a key")
	p.shows("#status", "not sent")
	p.screenshot("not-sent")

	p.fill(labelRow(2)+" > .field-head input", "a")
	p.shows(labelRow(2)+" > .error", "repeated")
	p.fill(labelRow(1)+" > .field-head input", "b")
	p.lacks(labelRow(2) + " > .error")
	p.click("#call")
	p.shows("#result", `"a": 2`)
}

func TestWhatWasTypedOutlivesF5(t *testing.T) {
	file := filepath.Join(t.TempDir(), "large.bin")
	must(t, os.WriteFile(file, make([]byte, 1<<16), 0o600))
	p := openShop(t, "find_category")
	p.fill("#raw", `{"name": "unfinished`)
	p.show("open_ticket")
	p.click("#tab-fields")
	p.shows("#fields", "version")
	p.fill("#field-name", "floor"+kb.Enter)
	p.click("#tab-call")
	p.show("place_order")
	p.paste("#raw", strings.Replace(validOrder, "{", `{"labels":{},"attachment":{},`, 1))
	p.do(chromedp.SetUploadFiles(chromedp.CSS(field("attachment")+" input[type=file]"), []string{file}))
	p.shows("#raw", "64 KiB")
	p.click(field("labels") + " .group > button.add")
	p.fill(labelRow(1)+" > .control input", "77")
	p.fill(input("extra"), "[1,")

	p.reload()
	p.shows(input("lines/[0]/sku"), "a")
	p.shows(labelRow(1)+" > .control input", "77")
	p.shows(input("extra"), "[1,")
	p.shows(problem("attachment/data"), "choose this one again")
	p.show("find_category")
	p.shows("#raw", "unfinished")
	p.click("#tab-fields")
	p.shows("#fields", "floor")
	p.shows("#fields-status", "Not applied")
}

func TestAVariantKeepsWhatWasTyped(t *testing.T) {
	p := openShop(t, "place_order")
	p.paste("#raw", validOrder)
	p.fill(input("payment"), "i")
	p.fill(input("payment/days"), "30")
	p.fill(input("payment"), "c")
	p.sends(validOrder)
}

func TestTheRunOutlivesF5ButIsNotStoredInTheClear(t *testing.T) {
	p := openShop(t, "quote_shipment")
	p.fill("#run-user", "bob")
	p.paste("#run-vars", `{"plan": "free", "key": "hunter2"}`)
	p.shows(field("parcels")+" .facts", "at most 3")
	p.click("#call")
	p.callEnds()
	p.reload()
	p.shows("#run-user", "bob")
	p.shows("#run-vars", "hunter2")
	p.shows(field("parcels")+" .facts", "at most 3")
	stored := p.eval(`JSON.stringify([sessionStorage, localStorage, document.cookie, location.href, history.state])`)
	if strings.Contains(stored, "hunter2") {
		t.Errorf("the browser keeps %s", stored)
	}
}

func TestTheFieldsEditorDoesWhatItSays(t *testing.T) {
	reg := newRegistry(t, shop.Tools()...)
	p := open(t, reg, nil, "open_ticket")
	p.click("#tab-fields")
	p.shows("#fields", "version")
	p.click("#field-required")
	p.fill("#field-name", "floor")
	p.pressCtrlEnter()
	p.shows("#fields-status", "Applied.")
	if got := string(reg.Fields()); !strings.Contains(got, `"required": ["floor"]`) {
		t.Fatalf("the fields are %s", got)
	}

	p.click("#field-required")
	p.fill("#field-name", "floor"+kb.Enter)
	p.click("#fields-apply")
	p.shows("#fields-status", "Applied.")
	if got := string(reg.Fields()); strings.Contains(got, "required") {
		t.Fatalf("the fields are %s", got)
	}

	must(t, reg.SetFields([]byte(`{"version":1,"tools":{"open_ticket":{"input":{"properties":{"desk":{"type":"string"}}}}}}`)))
	p.click("#fields-reload")
	p.shows("#fields", "desk")
	p.click("#tab-call")
	p.shows(field("desk"), "dynamic")
}

func TestAVariableHasTheTypeThatWasTyped(t *testing.T) {
	types := toolOf("types", func(ctx context.Context) (any, error) {
		run := runtime.RunFrom(ctx)
		return fmt.Sprintf("%T %T", run.Var("a"), run.Var("b")), nil
	})
	p := open(t, newRegistry(t, types), &playground.Options{Run: &runtime.Run{Vars: map[string]any{"a": 4, "b": 5.0}}}, "types")
	p.click("#call")
	p.shows("#result", "int float64")
	p.paste("#run-vars", `{"a": 4.0, "b": 5}`)
	p.click("#call")
	p.shows("#result", "float64 int")
}

func TestALongListIsShownAPageAtATime(t *testing.T) {
	p := openShop(t, "place_order")
	lines := strings.Repeat(`{"sku":"a","price":1},`, 2999) + `{"sku":"last","price":0}`
	p.paste("#raw", `{"lines":[`+lines+`],"payment":{"kind":"card","last4":"1"}}`)
	p.shows(field("lines")+" .pager", "1 to 50 of 3,000")
	p.fill(input("lines/[0]/sku"), "first"+kb.Enter)
	p.click("#result .problems button")
	p.shows(problem("lines/[2999]/price"), "greater than 0")
	p.screenshot("long-list")
	p.press(kb.End + ".5" + kb.Enter)
	p.shows("#result", `"price": 0.5`)
	p.shows("#result", `"sku": "first"`)
	p.shows("#raw", `"price": 0.5`)
}

func TestAFileOverTheLimitIsAProblem(t *testing.T) {
	file, err := os.Create(filepath.Join(t.TempDir(), "huge.bin"))
	must(t, err)
	must(t, file.Truncate(70e6))
	must(t, file.Close())
	p := openShop(t, "place_order")
	p.paste("#raw", strings.Replace(validOrder, "{", `{"attachment":{},`, 1))
	p.do(chromedp.SetUploadFiles(chromedp.CSS(field("attachment")+" input[type=file]"), []string{file.Name()}))
	p.shows(problem("attachment/data"), "at most 32 MiB")
	p.click("#call")
	p.shows("#status", "not sent")
}

func TestOnlyTheMendedMarkGoes(t *testing.T) {
	p := openShop(t, "quote_shipment")
	p.paste("#raw", `{"order_id":7,"to":{"city":"Lyon","zip":"1"},"parcels":99,"speed":"slow"}`)
	p.click("#call")
	p.shows(problem("speed"), "one of")
	p.paste("#raw", `{"order_id":7,"to":{"city":"Lyon","zip":"1"},"parcels":99}`)
	p.lacks(problem("speed"))
	p.shows(problem("parcels"), "at most 20")
	p.fill(input("parcels"), "2")
	p.lacks(problem("parcels"))
	p.fill(input("to/city"), "Nice")
	p.shows(problem("to/zip"), "pattern")

	// A problem of a whole list goes when the list changes.
	p.show("place_order")
	p.click("#call")
	p.shows(problem("lines"), "at least 1")
	p.click(field("lines") + " button.add")
	p.lacks(problem("lines"))
	p.shows(problem("payment"), "required")
}

func TestSearchFindsAFunctionsName(t *testing.T) {
	p := open(t, newRegistry(t, returning("other", 1), returning("word_count", 1)), nil, "other")
	p.fill("#search", "WordCount"+kb.Enter)
	p.shows("#tool-name", "word_count")
}

func TestTheTokenInTheAddress(t *testing.T) {
	needBrowser(t)
	server := httptest.NewServer(serve.Handler(newRegistry(t, returning("one", 1)), &serve.Options{Token: "hunter2"}))
	t.Cleanup(server.Close)
	p := visit(t, strings.Replace(server.URL, "//", "//any:hunter2@", 1))
	p.until(`getComputedStyle(document.body).display === "grid" && document.querySelector(".top img").naturalWidth > 0`)
	p.click("#call")
	p.shows("#status", "ok")
}
