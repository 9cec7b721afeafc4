package suite

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/paging"
	"github.com/toolgen/toolgen/runtime/rest"
	"github.com/toolgen/toolgen/runtime/toolsearch"
)

// A setup is a call, ready for any way in.
type setup struct {
	reg        *runtime.Registry
	tool, args string
	run        *runtime.Run
	// shows is a part of every reply. It proves that the call succeeded, and where it can, that the feature was at work.
	shows string
}

// A feature is timed against a plain call that does the same job.
type feature struct {
	name        string
	plain, with setup
}

const (
	firstSKU       = "SKU-00000"
	token          = "tok_9fK2mQ7xLp4Rv8Wz3Yb6Nc1D"
	departmentFile = `{"version":1,"tools":{"restock_open":{"input":{"properties":{"department":{"type":"string","enum":["sales","legal"]}}}}}}`
)

// features have arguments and results of about the size of an order with so many items.
func features(items int) []feature {
	order, restock := orderArgs(items), generated("restock")
	calling := func(t runtime.Tool, args, shows string, options ...runtime.Option) setup {
		reg := runtime.NewRegistry(options...)
		check(reg.Register(t))
		return setup{reg: reg, tool: t.Name, args: args, shows: shows}
	}
	ordering := func(t runtime.Tool, options ...runtime.Option) setup { return calling(t, order, firstSKU, options...) }
	plain := ordering(restock)

	dynamic := calling(generated("restock_open"), `{"department":"sales",`+order[1:], firstSKU)
	check(dynamic.reg.SetFields([]byte(departmentFile)))

	signedIn := plain
	signedIn.run = &runtime.Run{ID: "r1", User: "u1", Credentials: runtime.Credentials{"token": token, "password": "c0rrect/h0rse+battery"}}
	leaking := signedIn
	leaking.args, leaking.shows = strings.Replace(order, firstSKU, token, 1), "[redacted]"

	searched := plain
	searched.reg = must(toolsearch.Registry(plain.reg, nil))
	searched.tool, searched.args = "call_tool", `{"name":"restock","arguments":`+order+`}`

	paged := plain
	paged.reg = must(paging.Registry(plain.reg, &paging.Options{MaxBytes: 8 << 20}))

	guarded := restock
	guarded.Confirm = true
	agree := runtime.WithApprover(func(context.Context, runtime.Approval) (bool, error) { return true, nil })

	file := `{"file":{"name":"scan.png","media_type":"image/png",` + blobArgs(len(order) * 3 / 4)[1:] + `}`
	source := fileArgs(len(order))
	return []feature{
		{"a hook", plain, ordering(hooked(restock, narrowLimit))},
		{"dynamic fields", plain, dynamic},
		{"a cache hit", plain, ordering(cached(restock))},
		{"credentials", plain, signedIn},
		{"a redaction", plain, leaking},
		{"an exposed method", plain, ordering(Exposed{Client: &Warehouse{}}.Tools()[0])},
		{"call_tool", plain, searched},
		{"paging", plain, paged},
		{"a file", calling(generated("attach_plain"), file, "scan.png"), calling(generated("attach"), file, "scan.png")},
		{"check=", plain, ordering(generated("restock_checked"))},
		{"confirm=FUNC", plain, ordering(generated("restock_if_usual"))},
		{"an approval", plain, ordering(guarded, agree)},
		{"an MCP result", calling(generated("quote"), source, "load0"), calling(generated("quote_as_block"), source, "load0")},
	}
}

// ways each return a call that gives the whole reply.
var ways = []struct {
	name string
	call func(setup) call
}{{"registry", setup.onRegistry}, {"MCP", setup.overMCP}, {"REST", setup.overREST}, {"turn", setup.inTurn}}

func (s setup) onRegistry() call {
	ctx, args := s.context(), []byte(s.args)
	return func(context.Context) ([]byte, error) {
		res, err := s.reg.Call(ctx, s.tool, args)
		return res.JSON, err
	}
}

func (s setup) overMCP() call {
	send := toolCalls(pipes(toolgenStream(s.context(), s.reg)), s.tool, []byte(s.args))
	return func(context.Context) ([]byte, error) { return send() }
}

func (s setup) overREST() call {
	var options rest.Options
	if s.run != nil {
		options.Authenticate = func(*http.Request) (*runtime.Run, error) { return s.run, nil }
	}
	return restCalls(posts(rest.Handler(s.reg, &options), "/tools/"+s.tool))([]byte(s.args))
}

func (s setup) inTurn() call { return openAITurn(s.context(), s.reg, s.tool, s.args) }

func (s setup) context() context.Context {
	if s.run == nil {
		return context.Background()
	}
	return runtime.WithRun(context.Background(), s.run)
}

// through checks the reply itself and gives null, since each way has a form of its own.
func (s setup) through(way func(setup) call) binder {
	return func([]byte) call {
		send := way(s)
		return func(ctx context.Context) ([]byte, error) {
			reply, err := send(ctx)
			if err == nil && checking(ctx) && !bytes.Contains(reply, []byte(s.shows)) {
				err = fmt.Errorf("no %q in %.200s", s.shows, reply)
			}
			return null, err
		}
	}
}

func featureWorkloads() []workload {
	var all []workload
	small, large := features(3), features(500)
	for i := range small {
		all = append(all, small[i].workload("small"), large[i].workload("large"))
	}
	// These come last, as each outcome stays on the heap.
	return append(all, waitingWorkload("small", 3), waitingWorkload("large", 500))
}

func (f feature) workload(size string) workload {
	w := workload{name: f.name + ", " + size, group: featureGroup}
	for _, way := range ways {
		w.sides = append(w.sides, side{"plain " + way.name, ours, f.plain.through(way.call)}, side{way.name, ours, f.with.through(way.call)})
	}
	return w
}

func featureColumns() []column {
	plainTime := timeOf(named("plain registry"))
	plainTime.title = "a plain call"
	columns := []column{plainTime}
	for _, way := range ways {
		columns = append(columns, of(ratio{title: way.name, dividend: named(way.name), divisor: named("plain " + way.name)}))
	}
	return columns
}
