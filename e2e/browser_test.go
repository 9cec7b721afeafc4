package e2e

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	cdpinput "github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/playground"
)

// Long enough for a loaded machine; a passing test never waits it out.
const patience = time.Minute

var stopBrowser = func() {}

// browser starts the one Chromium that the tests open their tabs in.
var browser = sync.OnceValues(func() (context.Context, error) {
	path, err := exec.LookPath("chromium")
	if err != nil {
		return nil, err
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.WSURLReadTimeout(2*patience),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("lang", "en-US"))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox) // it does not start as root otherwise
	}
	allocator, stopAllocator := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, stop := chromedp.NewContext(allocator)
	stopBrowser = func() { stop(); stopAllocator() }
	return ctx, chromedp.Do(ctx, chromedp.Navigate("about:blank"))
})

func TestMain(m *testing.M) {
	m.Run()
	stopBrowser()
	removeCommand()
}

// A tab shows the playground. Its methods take CSS selectors.
type tab struct {
	t        *testing.T
	ctx      context.Context
	patience time.Duration
}

// open serves the playground under a prefix, and opens it at a tool.
func open(t *testing.T, reg *runtime.Registry, o *playground.Options, tool string) tab {
	t.Helper()
	needBrowser(t)
	o = new(*cmp.Or(o, &playground.Options{}))
	o.Key = "secret"
	server := httptest.NewServer(http.StripPrefix("/dev/play", playground.Handler(reg, o)))
	t.Cleanup(server.Close)
	return visit(t, server.URL+"/dev/play/secret#/"+tool)
}

func needBrowser(t *testing.T) {
	t.Helper()
	if _, err := exec.LookPath("chromium"); err != nil {
		t.Skip("chromium is not on PATH")
	}
}

// visit opens a playground in a new tab. A script error or a breach of the content security policy fails the test.
func visit(t *testing.T, url string) tab {
	t.Helper()
	parent, err := browser()
	must(t, err)
	ctx, closeTab := chromedp.NewContext(parent)
	messages := chromedp.Console(ctx)
	var watching sync.WaitGroup
	watching.Go(func() {
		for m, err := range messages {
			if err != nil {
				return
			}
			if m.Source != "network" && m.Type != "debug" {
				t.Errorf("console: %s", m)
			}
		}
	})
	t.Cleanup(func() { closeTab(); watching.Wait() })
	p := tab{t, ctx, patience}
	p.do(chromedp.EmulateViewport(1280, 800), chromedp.Navigate(url))
	p.until(`document.querySelector("#tools a")`)
	return p
}

// reload presses F5.
func (p tab) reload() {
	p.t.Helper()
	p.do(chromedp.Reload())
	p.until(`document.querySelector("#tools a")`)
}

func (p tab) do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, p.patience)
	defer cancel()
	must(p.t, chromedp.Do(ctx, steps...))
}

func (p tab) eval(expression string) string {
	p.t.Helper()
	text, err := chromedp.Run(p.ctx, chromedp.Evaluate[string]("String("+expression+")"))
	must(p.t, err)
	return text
}

// until waits for a JavaScript expression to be true.
func (p tab) until(format string, args ...any) {
	p.t.Helper()
	expression := fmt.Sprintf(format, args...)
	for deadline := time.Now().Add(p.patience); p.eval("Boolean("+expression+")") != "true"; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.t.Fatalf("never true: %s\nthe JSON is %s\nthe page says:\n%s", expression, p.eval("raw.value"), p.eval("document.body.innerText"))
		}
	}
}

// shows waits until an element is visible and has text.
func (p tab) shows(selector, text string) {
	p.t.Helper()
	p.until(`[...document.querySelectorAll(%q)].some((e) => e.checkVisibility() && (e.value ?? e.textContent).includes(%q))`, selector, text)
}

func (p tab) lacks(selector string) {
	p.t.Helper()
	p.until(`!document.querySelector(%q)?.checkVisibility()`, selector)
}

func (p tab) click(selector string) {
	p.t.Helper()
	p.shows(selector, "")
	p.until(`!document.querySelector(%q).disabled`, selector)
	p.do(chromedp.Click(chromedp.CSS(selector)))
}

// A point is a place in the window.
type point struct{ x, y float64 }

func (p tab) middleOf(selector string) (at point) {
	p.t.Helper()
	p.shows(selector, "")
	const script = `(r => [r.x + r.width / 2, r.y + r.height / 2].join(" "))(document.querySelector(%q).getBoundingClientRect())`
	_, err := fmt.Sscan(p.eval(fmt.Sprintf(script, selector)), &at.x, &at.y)
	must(p.t, err)
	return at
}

// clickAt clicks whatever is there. A count of 2 makes it the second click of a double click.
func (p tab) clickAt(at point, count int) {
	p.t.Helper()
	p.do(chromedp.MouseClickXY(at.x, at.y, chromedp.ClickCount(count)))
}

func (p tab) pressCtrlEnter() {
	p.t.Helper()
	p.do(chromedp.KeyEvent(kb.Enter, chromedp.KeyModifiers(chromedp.ModifierCtrl)))
}

// paste replaces an input's text in one step.
func (p tab) paste(selector, text string) {
	p.t.Helper()
	p.shows(selector, "")
	const script = `(e => { e.focus(); e.value = %q; e.dispatchEvent(new Event("input")) })(document.querySelector(%q))`
	p.eval(fmt.Sprintf(script, text, selector))
}

// show opens another tool.
func (p tab) show(tool string) {
	p.t.Helper()
	p.click(`#tools a[href="#/` + tool + `"]`)
	p.shows("#tool-name", tool)
}

// callEnds waits until the call that is shown has ended, in any way.
func (p tab) callEnds() {
	p.t.Helper()
	p.until(`/^(?!running)./.test(document.querySelector("#status").textContent)`)
}

// download clicks a link, and returns the file that the browser saves.
func (p tab) download(selector, name string) []byte {
	p.t.Helper()
	dir := p.t.TempDir()
	_, err := chromedp.Call(p.ctx, cdpbrowser.SetDownloadBehavior, cdpbrowser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: dir})
	must(p.t, err)
	p.click(selector)
	var content []byte
	eventually(p.t, "the download of "+name, func() bool {
		content, err = os.ReadFile(filepath.Join(dir, name))
		return err == nil && len(content) > 0
	})
	return content
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(buildPatience); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited in vain for %s", what)
		}
	}
}

// press sends keys to whatever has the focus. chromedp.KeyEvent sends a key's text
// apart from the key, so it would arrive even where the page cancels the key.
func (p tab) press(keys string) {
	p.t.Helper()
	for _, key := range keys {
		events := kb.Encode(key)
		events[0].Text = events[1].Text
		for _, event := range []*cdpinput.DispatchKeyEventParams{events[0], events[len(events)-1]} {
			_, err := chromedp.Call(p.ctx, cdpinput.DispatchKeyEvent, *event)
			must(p.t, err)
		}
	}
}

// fill types over an input's text, or picks from a menu by typing.
func (p tab) fill(selector, text string) {
	p.t.Helper()
	p.shows(selector, "")
	p.eval(fmt.Sprintf(`(e => { e.focus(); e.select?.() })(document.querySelector(%q))`, selector))
	p.press(text)
}

// sends waits until the JSON beside the form is want, white space aside.
func (p tab) sends(want string) {
	p.t.Helper()
	p.until(`raw.value.replace(/\s/g, "") === %q`, strings.Join(strings.Fields(want), ""))
}

// field selects the form's field at a path such as "lines/[0]/sku".
func field(path string) string {
	return `#form [data-name="` + strings.ReplaceAll(path, "/", `"] [data-name="`) + `"]`
}

func input(path string) string   { return field(path) + " > .control :is(input, textarea, select)" }
func problem(path string) string { return field(path) + " > .error" }
