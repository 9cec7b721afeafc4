package suite

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/examples/bench/internal/shapes"
	"github.com/toolgen/toolgen/runtime"
)

// A workload is one set of arguments and the sides that are timed on it.
type workload struct {
	name, about string
	sides       []side
	// args spells out the values that have defaults, since most peers fill none in.
	args string
	// moreArgs take turns with args.
	moreArgs []string
	// refused means that args is itself bad, and its refusal is what is timed.
	// Sides that check nothing sit such a workload out.
	refused bool
	// breaks each turn args into something that every validating side must refuse.
	breaks []edit
	// schemaBreaks do so for all but the tag validator, which sees only the decoded struct.
	schemaBreaks []edit
	// setUp, if there is one, comes before any call.
	setUp func()
	// received returns the function's last arguments, where its result does not depend on them.
	received func() any
}

// An edit replaces the last occurrence of old, so that a side must read far to see it.
type edit struct{ old, new string }

// The four workloads that everything is timed on.
var basics = []string{"small", "medium", "large", "text"}

func workloads() []workload {
	search, order, write := newTool("search", Search), newTool("place_order", PlaceOrder), newTool("write_file", WriteFile)
	embed, choose, upload, list := newTool("embed", Embed), newTool("select", Select), newTool("upload", Upload), newTool("list_items", ListItems)
	limit := func(s *runtime.Spec) { s.Param("limit").Maximum(100).Describe("At most 100 now.") }
	path := func(s *runtime.Spec) { s.Param("path").MaxLength(200) }
	nothing, sloppy := generated("nothing"), strings.NewReplacer(`"limit":25`, `"limit":"25"`, `"high"`, `"High"`, `:true`, `:"true"`, `"Leave it at the side door."`, "null")
	return slices.Concat(
		basic("small", search, limit, searchArgs, searchBreaks, searchSchemaBreaks),
		basic("medium", order, limit, orderArgs(3), orderBreaks, orderSchemaBreaks),
		basic("large", order, limit, orderArgs(500), orderBreaks, orderSchemaBreaks),
		basic("text", write, path, fileArgs(64<<10), fileBreaks, fileSchemaBreaks),
		[]workload{
			{name: "100 options", sides: sides(newTool("configure", Configure)), args: settingsArgs(), breaks: []edit{{"120", "-1"}}},
			{name: "deep", sides: sides(newTool("descend", Descend)), args: nestArgs(), breaks: []edit{{"7", "[]"}}},
			{name: "floats", sides: sides(embed), args: vectorArgs(1536), breaks: []edit{{"]", ",{}]"}}},
			{name: "non-Latin", sides: sides(write), args: proseArgs()},
			{name: "\\u escapes", sides: sides(write), args: shapes.EscapeUnicode(proseArgs())},
			{name: "indented", sides: sides(order), args: indented(orderArgs(50))},
			{name: "any key order", sides: sides(order), args: shuffled(orderArgs(50), seeded())},
			{name: "patterns", sides: sides(newTool("open_account", OpenAccount)), args: accountArgs, breaks: []edit{{"OSL", "Oslo"}}},
			{name: "unique", sides: sides(choose), args: selectionArgs(10_000), breaks: []edit{{"]", ",100000]"}}},
			{name: "upload", sides: sides(upload), args: blobArgs(10 << 20)},
			{name: "large result", sides: sides(list), args: `{"size":2000}`},
			{name: "refused", sides: sides(order), args: strings.NewReplacer(`"high"`, `"urgent"`, `"GB"`, `"GBR"`).Replace(orderArgs(3)), refused: true},
			{name: "repaired", args: sloppy.Replace(orderArgs(3)), sides: []side{
				{"toolgen", ours, viaRegistry(order.generated)},
				{"unrepaired", ours, with(strings.Replace(orderArgs(3), `"note":"Leave it at the side door.",`, "", 1), viaRegistry(order.generated))},
			}},
			{name: "empty tool", args: searchArgs, sides: []side{
				{"toolgen", ours, viaRegistry(nothing)},
				{"cached", ours, viaRegistry(cached(nothing))},
				{"among 10,000", ours, viaRegistry(copies(nothing, 10_000)...)},
			}},
			{name: "20,000 calls", args: searchArgs, sides: []side{
				{"one core", ours, inBatches(search.generated, 1)},
				{"two cores", ours, inBatches(search.generated, 2)},
			}},
			{name: "list 1,000", sides: listings(copies(search.generated, 1000))},
			tenfold("items", order.generated, 500, orderArgs),
			tenfold("text", write.generated, 64<<10, fileArgs),
			tenfold("floats", embed.generated, 1536, vectorArgs),
			tenfold("unique", choose.generated, 10_000, selectionArgs),
			tenfold("upload", upload.generated, 1<<20, blobArgs),
			tenfold("result", list.generated, 2000, func(n int) string { return fmt.Sprintf(`{"size":%d}`, n) }),
		},
	)
}

// basic times one of the basics directly, through each other interface, and over each transport.
func basic[In, Out any](name string, t tool[In, Out], hook func(*runtime.Spec), args string, breaks, schemaBreaks []edit) []workload {
	// Arguments that are not JSON would break the message around them.
	whole := filter(slices.Concat(breaks, schemaBreaks), func(e edit) bool { return e.new != "" || !strings.HasSuffix(e.old, "}") })
	return []workload{
		{name: name, sides: append(sides(t), interfaces(t, hook)...), args: args, breaks: breaks, schemaBreaks: schemaBreaks},
		{name: "stdio " + name, sides: overStdio(t), args: args, breaks: whole},
		{name: "HTTP " + name, sides: overHTTP(t), args: args, breaks: whole},
	}
}

// tenfold times a tool on arguments of a usual size, and of ten times that.
func tenfold(name string, t runtime.Tool, size int, args func(size int) string) workload {
	at := func(size int) binder {
		return func([]byte) call {
			run := viaRegistry(t)([]byte(args(size)))
			return func(ctx context.Context) ([]byte, error) {
				_, err := run(ctx)
				return []byte("null"), err // the results differ, as the arguments do
			}
		}
	}
	return workload{name: "tenfold " + name, sides: []side{{"1x", ours, at(size)}, {"10x", ours, at(10 * size)}}}
}

// with gives a side arguments of its own.
func with(args string, bind binder) binder { return func([]byte) call { return bind([]byte(args)) } }

var searchBreaks = []edit{
	{`"query":"go parser",`, ``},
	{`"go parser"`, `""`},
	{`"go parser"`, `7`},
	{`25`, `101`},
	{`25`, `2.5`},
	{`true`, `"perhaps"`},
	{`}`, ``},
}

var orderBreaks = []edit{
	{`"Example Trading Ltd"`, `""`},
	{`Example Trading Ltd`, strings.Repeat("x", 201)},
	{`"high"`, `"urgent"`},
	{`"limit":25`, `"limit":101`},
	{`"GB"`, `"G"`},
	{`"GB"`, `"GBR"`},
	{`"quantity":`, `"quantity":-`},
	{`"unit_price":`, `"unit_price":-`},
}

var fileBreaks = []edit{
	{`"config/load.go"`, `""`},
	{`"path":"config/load.go",`, ``},
	{`"}`, ``},
}

var searchSchemaBreaks = []edit{
	{`25`, `0`},
	{`"exact"`, `"fuzzy"`},
}

var orderSchemaBreaks = []edit{
	{`"limit":25`, `"limit":0`},
	{`"city":"Bristol",`, ``},
	{`"gift"`, `"wrapped"`},
}

var fileSchemaBreaks = []edit{
	{`"}`, `","mode":420}`},
}
