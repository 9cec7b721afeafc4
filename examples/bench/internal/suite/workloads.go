package suite

import (
	"slices"
	"strings"

	"github.com/toolgen/toolgen/examples/bench/internal/shapes"
	"github.com/toolgen/toolgen/runtime"
)

// A workload is one set of arguments and the sides that are timed on it.
type workload struct {
	name, about string
	group       group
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
	// pausesCollector keeps the garbage collector from running during a sample.
	pausesCollector bool
	// needsWallTime is for a workload that CPU time says nothing about.
	needsWallTime bool
}

// A group is the workloads of one table.
type group int

const (
	fixedGroup group = iota
	seededGroup
	servedGroup
	featureGroup
	tenfoldGroup
	ownGroup // toolgen against itself
	listingGroup
)

// An edit replaces the last occurrence of old, so that a side must read far to see it.
type edit struct{ old, new string }

func workloads() []workload {
	search, order, write := newTool("search", Search), newTool("place_order", PlaceOrder), newTool("write_file", WriteFile)
	embed, choose := newTool("embed", Embed), newTool("select", Select)
	upload, list := newTool("upload", Upload), newTool("list_items", ListItems)
	twoProblems := strings.NewReplacer(`"high"`, `"urgent"`, `"GB"`, `"GBR"`).Replace(orderArgs(3))
	return slices.Concat(
		basic(search, narrowLimit, fixed("small", "a string, an int, a bool", search, searchArgs, searchBreaks...), searchSchemaBreaks),
		basic(order, narrowLimit, fixed("medium", "an order with 3 items", order, orderArgs(3), orderBreaks...), orderSchemaBreaks),
		basic(order, narrowLimit, fixed("large", "an order with 500 items", order, orderArgs(500), orderBreaks...), orderSchemaBreaks),
		basic(write, narrowPath, fixed("text", "64 KB of source code", write, fileArgs(64<<10), fileBreaks...), fileSchemaBreaks),
		[]workload{
			fixed("100 options", "34 of 100 optional fields", newTool("configure", Configure), settingsArgs(), edit{"120", "-1"}),
			fixed("deep", "24 nested objects", newTool("descend", Descend), nestArgs(), edit{"7", "[]"}),
			fixed("floats", "1,536 floats of full precision", embed, vectorArgs(1536), edit{"]", ",{}]"}),
			fixed("non-Latin", "30 KB of Russian, Japanese and Greek", write, proseArgs()),
			fixed("escapes", "the same in `\\u` escapes", write, shapes.EscapeUnicode(proseArgs())),
			fixed("patterns", "4 formats and 3 patterns", newTool("open_account", OpenAccount), accountArgs, edit{"OSL", "Oslo"}),
			fixed("unique", "10,000 unique integers", choose, selectionArgs(10_000), edit{"]", ",100000]"}),
			fixed("upload", "10 MiB in base64", upload, blobArgs(10<<20)),
			fixed("large result", "2,000 objects out", list, `{"size":2000}`),
			{name: "refused", about: "an order with two problems", sides: sides(order), args: twoProblems, refused: true},

			tenfold("items", "500 objects in", order, 500, orderArgs),
			tenfold("text", "64 KB of text", write, 64<<10, fileArgs),
			tenfold("floats", "1,536 floats", embed, 1536, vectorArgs),
			tenfold("unique", "10,000 unique integers", choose, 10_000, selectionArgs),
			tenfold("upload", "1 MiB in base64", upload, 1<<20, blobArgs),
			tenfold("result", "2,000 objects out", list, 2000, pages()),
		},
		featureWorkloads(),
		// These come last, as their thousands of tools stay on the heap and would slow every collection.
		listings(copies(search.generated, 1000)),
		ownWorkloads(search.generated, order.generated),
	)
}

func fixed[In, Out any](name, about string, t tool[In, Out], args string, breaks ...edit) workload {
	return workload{name: name, about: about, group: fixedGroup, sides: sides(t), args: args, breaks: breaks}
}

// basic gives w the registry's other ways to make a call, and times its arguments over each transport too.
func basic[In, Out any](t tool[In, Out], hook func(*runtime.Spec), w workload, schemaBreaks []edit) []workload {
	w.schemaBreaks = schemaBreaks
	w.sides = append(w.sides,
		side{"hooked", ours, viaRegistry(hooked(t.generated, hook))},
		side{"CallAll of 8", ours, viaCallAll(t.generated, 8)},
	)
	// Arguments that are not JSON would break the message around them.
	whole := filter(w.breaks, func(e edit) bool { return e.new != "" || !strings.HasSuffix(e.old, "}") })
	served := func(transport string, sides []side) workload {
		return workload{name: transport + ", " + w.name, group: servedGroup, sides: sides, args: w.args, breaks: whole, schemaBreaks: schemaBreaks}
	}
	return []workload{w, served("MCP on stdio", overStdio(t)), served("MCP on HTTP", overHTTP(t)), served("REST", overREST(t))}
}

func narrowLimit(s *runtime.Spec) { s.Param("limit").Maximum(50).Describe("At most 50 now.") }
func narrowPath(s *runtime.Spec)  { s.Param("path").MaxLength(200) }

func ownWorkloads(search, order runtime.Tool) []workload {
	const note = `"Leave it at the side door."`
	clean := strings.Replace(orderArgs(3), `"note":`+note+`,`, "", 1)
	sloppy := strings.NewReplacer(`"limit":25`, `"limit":"25"`, `"high"`, `"High"`, `:true`, `:"true"`, note, "null").Replace(orderArgs(3))
	nothing := generated("nothing")
	return []workload{
		{name: "repairs", group: ownGroup, args: clean, sides: []side{
			{"toolgen", ours, viaRegistry(order)},
			{"repaired", ours, with(sloppy, viaRegistry(order))},
		}},
		{name: "20,000 calls", group: ownGroup, needsWallTime: true, args: searchArgs, sides: []side{
			{"one core", ours, inBatches(search, 1)},
			{"two cores", ours, inBatches(search, 2)},
		}},
		{name: "empty tool", group: ownGroup, args: searchArgs, sides: []side{
			{"toolgen", ours, viaRegistry(nothing)},
			{"cached", ours, viaRegistry(cached(nothing))},
			{"among 10,000", ours, amongCopies(nothing, 10_000)},
		}},
	}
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
