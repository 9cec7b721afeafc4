package e2e

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"strings"
	"sync/atomic"
	"testing"

	cdpinput "github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/toolgen/toolgen/runtime"
)

func toolOf(name string, run func(ctx context.Context) (any, error)) runtime.Tool {
	return runtime.NewTool(name, "Is for a test.", nil, func(ctx context.Context, _ json.RawMessage) (any, error) { return run(ctx) })
}

func returning(name string, result any) runtime.Tool {
	return toolOf(name, func(context.Context) (any, error) { return result, nil })
}

func counting(name string, runs *atomic.Int32) runtime.Tool {
	return toolOf(name, func(context.Context) (any, error) { return fmt.Sprint("run ", runs.Add(1)), nil })
}

func confirmed(tool runtime.Tool) runtime.Tool {
	tool.Confirm = true
	return tool
}

func TestADoubleClickApprovesNothing(t *testing.T) {
	var innerRuns atomic.Int32
	var reg *runtime.Registry
	outer := toolOf("outer", func(ctx context.Context) (any, error) {
		_, err := reg.Call(ctx, "inner", nil)
		return nil, err
	})
	reg = newRegistry(t, confirmed(outer), confirmed(counting("inner", &innerRuns)))
	p := open(t, reg, nil, "inner")
	p.do(chromedp.EmulateViewport(1366, 657))

	// Whether Approve opens under Call depends on the window and the form, so the second click is put on it.
	secondClick := func() {
		t.Helper()
		p.until(`!document.querySelector("#approve").disabled`)
		p.clickAt(p.middleOf("#approve"), 2)
		if p.eval(`document.querySelector("#approval").open`) != "true" {
			t.Fatal("the second click of a double click answered")
		}
	}
	p.eval(`new MutationObserver(() => approval.open && !approve.disabled && (window.wasReady = true)).observe(approval, {attributes: true})`)
	p.click("#call")
	p.shows("#approval-tool", "inner")
	secondClick()
	p.click("#deny")
	p.shows("#status", "denied")

	p.show("outer")
	p.click("#call")
	p.click("#approve")
	p.shows("#approval-tool", "inner")
	secondClick()
	if innerRuns.Load() != 0 || p.eval("window.wasReady") == "true" {
		t.Fatalf("inner ran %d times, or Approve took clicks as soon as it was shown", innerRuns.Load())
	}
	p.click("#approve")
	p.shows("#status", "ok")
}

func TestADoubleClickOrAHeldKeyCallsOnce(t *testing.T) {
	var runs atomic.Int32
	p := open(t, newRegistry(t, counting("count", &runs)), nil, "count")
	p.click("#call")
	p.shows("#result", "run 1")
	p.clickAt(p.middleOf("#call"), 2)
	p.callEnds()
	held := kb.Encode('\r')[0]
	held.Text, held.AutoRepeat = "\r", new(true)
	_, err := chromedp.Call(p.ctx, cdpinput.DispatchKeyEvent, *held)
	must(t, err)
	p.callEnds()
	if runs.Load() != 1 {
		t.Errorf("it ran %d times", runs.Load())
	}
}

func TestQuestionsAtOnceAreAskedInTurn(t *testing.T) {
	var runs atomic.Int32
	var reg *runtime.Registry
	both := toolOf("both", func(ctx context.Context) (any, error) {
		reg.CallAll(ctx, []runtime.Request{{Name: "a"}, {Name: "b"}})
		return runs.Load(), nil
	})
	reg = newRegistry(t, both, confirmed(counting("a", &runs)), confirmed(counting("b", &runs)))
	p := open(t, reg, nil, "both")
	p.click("#call")
	p.click("#approve")
	p.shows("#approval", "")
	p.press(kb.Escape)
	p.shows("#result pre", "1")
}

func TestLeavingAnApprovalDeniesIt(t *testing.T) {
	var runs atomic.Int32
	p := open(t, newRegistry(t, returning("other", 1), confirmed(counting("erase", &runs))), nil, "")
	p.show("erase")
	p.click("#call")
	p.shows("#approval-tool", "erase")
	p.eval("history.back()")
	p.lacks("#approval")
	p.shows("#tool-name", "other")
	p.shows("#elsewhere", "denied")

	p.show("erase")
	p.click("#call")
	p.shows("#approval-tool", "erase")
	p.reload()
	p.shows("#result", "denies an open approval")
	if runs.Load() != 0 {
		t.Errorf("it ran %d times", runs.Load())
	}
}

func TestACallThatWaitsHasNotFailed(t *testing.T) {
	later := func(context.Context, runtime.Approval) (bool, error) { return false, runtime.ErrPending }
	reg := runtime.NewRegistry(runtime.WithApprover(later))
	must(t, reg.Register(confirmed(returning("erase", 1))))
	p := open(t, reg, nil, "erase")
	p.click("#call")
	p.shows("#status .warn", "waits for approval")
	p.shows("#result", "has not run")
}

func TestACheckAndAnApprovalThatDependOnTheArguments(t *testing.T) {
	pay := echo("pay", "Echoes.", `{"type":"object","properties":{"cents":{"type":"integer"}}}`)
	pay.Check = func(_ context.Context, args json.RawMessage) error {
		if string(args) == `{"cents":13}` {
			return runtime.Invalid("/cents", "is unlucky")
		}
		return nil
	}
	pay.ConfirmIf = func(_ context.Context, args json.RawMessage) bool { return string(args) == `{"cents":900}` }
	p := open(t, newRegistry(t, pay), nil, "pay")
	p.shows("#tool-badges", "may need approval")
	p.fill(input("cents"), "13"+kb.Enter)
	p.shows(problem("cents"), "is unlucky")
	p.fill(input("cents"), "1"+kb.Enter)
	p.shows("#status", "ok")
	p.fill(input("cents"), "900"+kb.Enter)
	p.click("#approve")
	p.shows("#result", "900")
}

func TestACallGoesOnBesideAnotherToolOrRun(t *testing.T) {
	finish := make(chan struct{})
	slow := toolOf("slow", func(ctx context.Context) (any, error) {
		runtime.ReportProgress(ctx, runtime.Progress{Message: "begun"})
		select {
		case <-finish:
			return "for " + runtime.RunFrom(ctx).User, nil
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	})
	p := open(t, newRegistry(t, slow, returning("other", "at once")), nil, "slow")
	p.fill("#run-user", "ann")
	p.click("#call")
	p.shows("#result", "begun")
	p.show("other")
	p.shows("#elsewhere", "running")
	p.click("#call")
	p.shows("#result", "at once")
	p.fill("#run-user", "bob")
	p.shows("#caveats", "the user ann")
	p.screenshot("elsewhere")

	close(finish)
	p.shows("#elsewhere .badge", "ok")
	p.click("#elsewhere a")
	p.shows("#result", "for ann")
	p.shows("#status", "another Run")
	p.lacks("#elsewhere")
	p.fill("#run-user", "ann")
	p.lacks("#caveats li")
}

func TestAllOfAResultCanBeSeen(t *testing.T) {
	var picture bytes.Buffer
	must(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 7, 7))))
	files := []runtime.File{{Name: "dot.png", MediaType: "Image/PNG; charset=binary", Data: picture.Bytes()}}
	for i := range 59 {
		files = append(files, runtime.File{Name: fmt.Sprint(i, ".txt"), MediaType: "text/plain", Data: []byte("hi")})
	}
	letters := strings.Repeat("ACGT", 1100) + "End"
	texts := []string{letters, strings.Repeat("x", 30_000) + "Last"}
	p := open(t, newRegistry(t, returning("files", files), returning("texts", texts)), nil, "files")
	p.click("#call")
	p.until(`document.querySelector("#result img")?.naturalWidth === 7`)
	p.click("#result > .more")
	p.until(`document.querySelectorAll("#result a[download]").length === 60`)

	p.show("texts")
	p.click("#call")
	p.shows("#result", letters)
	p.click("#result .more")
	p.shows("#result", texts[1])
}

func TestLinksBlocksAndHints(t *testing.T) {
	tool := returning("outside", runtime.Blocks(`{"content":[{"type":"text","text":"Found."},
		{"type":"audio","mimeType":"audio/wav","data":"aGk="},
		{"type":"resource_link","uri":"https://example.com/a","name":"a"},
		{"type":"resource_link","uri":"javascript:void(0)","name":"b"}]}`))
	tool.Hints = runtime.Annotations{ReadOnly: true, OpenWorld: new(false)}
	p := open(t, newRegistry(t, tool), nil, "outside")
	p.shows("#tool-badges", "claims to be read-only")
	p.shows("#tool-badges", "closed world")
	p.click("#call")
	p.shows("#result pre", "Found.")
	p.shows("#result .attachment", "audio/wav")
	p.shows(`#result a[href="https://example.com/a"]`, "example.com")
	p.shows("#result .attachment code", "javascript:")
	p.lacks(`#result a[href^="javascript"]`)
}

func TestAFloodOfProgressIsThinned(t *testing.T) {
	const reports = 200_000
	p := open(t, newRegistry(t, toolOf("busy", func(ctx context.Context) (any, error) {
		for i := range reports {
			runtime.ReportProgress(ctx, runtime.Progress{Done: float64(i + 1), Total: reports, Message: fmt.Sprint("step ", i+1)})
		}
		<-ctx.Done()
		return nil, ctx.Err()
	})), nil, "busy")
	p.eval(`window.draws = 0, new MutationObserver((changes) => (draws += changes.length)).observe(result, {childList: true})`)
	p.click("#call")
	p.shows("#result", fmt.Sprint("step ", reports))
	if p.eval(fmt.Sprint("draws < ", reports/10)) != "true" {
		t.Errorf("the result was drawn %s times", p.eval("draws"))
	}
	p.click("#cancel")
}
