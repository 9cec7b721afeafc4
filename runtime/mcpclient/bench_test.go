//go:build unix

package mcpclient_test

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// targetRatio is the most that a call through a registry and mcpclient may cost, against the SDK client's own.
const targetRatio = 1.2

const ordersSchema = `{"type":"object","required":["query"],"additionalProperties":false,"properties":{
	"query":{"type":"string","minLength":1},"limit":{"type":"integer","minimum":1,"default":10},
	"orders":{"type":"array","items":{"type":"object","required":["id"],"properties":{
		"id":{"type":"integer"},"note":{"type":"string"},"total":{"type":"number"},"state":{"enum":["open","paid"]}}}}}}`

func orders(n int) string {
	items := make([]string, n)
	for i := range items {
		items[i] = fmt.Sprintf(`{"id":%d,"note":"Leave parcel %d at the café","total":%d.25,"state":"open"}`, i, i, i)
	}
	return `{"query":"late","orders":[` + strings.Join(items, ",") + `]}`
}

// BenchmarkCall takes turns between the SDK's client and ours, and reports the ratio of their CPU times.
// Both sides send the same JSON, so the SDK encodes no struct.
// The server, which is in the same process, gives a ready answer.
func BenchmarkCall(b *testing.B) {
	const small = `{"query":"late","limit":5}`
	large := orders(1000)
	structured := textResult(large)
	structured.StructuredContent = json.RawMessage(large)
	image := &mcp.CallToolResult{Content: []mcp.Content{&mcp.ImageContent{MIMEType: "image/png", Data: make([]byte, 256<<10)}}}
	workloads := []struct {
		name, args string
		result     *mcp.CallToolResult
	}{
		{"small", small, textResult("No order is late.")},
		{"large arguments", large, textResult("Done.")},
		{"large result", small, structured},
		{"large result, no text copy", small, &mcp.CallToolResult{StructuredContent: json.RawMessage(large)}},
		{"image", small, image},
	}
	table := "| outside servers | workload | SDK client | through mcpclient | ratio | target |\n|---|---|--:|--:|--:|--:|\n"
	for _, w := range workloads {
		server := mcp.NewServer(&mcp.Implementation{Name: "shop"}, nil)
		server.AddTool(&mcp.Tool{Name: "orders", InputSchema: json.RawMessage(ordersSchema)},
			func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) { return new(*w.result), nil })
		for _, way := range []string{"Tools/pipe", "Connect/pipe", "Connect/HTTP"} {
			b.Run(way+"/"+w.name, func(b *testing.B) {
				sdk, ours := compareCalls(b, way, server, []byte(w.args))
				b.ReportMetric(0, "ns/op") // it would be that of both sides together
				b.ReportMetric(ours/sdk, "ratio")
				b.ReportMetric(targetRatio, "target")
				table += fmt.Sprintf("| %s | %s | %.0f µs | %.0f µs | %.2fx | %.1fx |\n", way, w.name, sdk/1e3, ours/1e3, ours/sdk, targetRatio)
			})
		}
	}
	fmt.Print("\n", table, "\n")
}

// compareCalls returns each side's mean CPU time in nanoseconds.
func compareCalls(b *testing.B, way string, server *mcp.Server, args []byte) (sdk, ours float64) {
	transport := func() mcp.Transport {
		if strings.HasSuffix(way, "HTTP") {
			return overHTTP(b, server, nil)
		}
		return inMemory(b, server)
	}
	session := openSession(b, transport())
	reg := registerTools(b, session)
	if strings.HasPrefix(way, "Connect") {
		reg, _ = newRegistry(b)
		connect(b, reg, transport(), nil)
	}
	sides := [2]func() error{
		func() error {
			_, err := session.CallTool(b.Context(), &mcp.CallToolParams{Name: "orders", Arguments: json.RawMessage(args)})
			return err
		},
		func() error {
			_, err := reg.Call(b.Context(), "orders", args)
			return err
		},
	}
	var spent [2]time.Duration
	random := rand.New(rand.NewPCG(1, 2)) // a fixed order could keep step with the garbage collector
	for b.Loop() {
		for _, side := range random.Perm(2) {
			start := cpuTime(b)
			err := sides[side]()
			spent[side] += cpuTime(b) - start
			must(b, err)
		}
	}
	return float64(spent[0]) / float64(b.N), float64(spent[1]) / float64(b.N)
}

func cpuTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
