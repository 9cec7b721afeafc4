package main

import (
	"fmt"
	"strconv"
	"strings"
)

// A workload is one set of arguments and the sides that are timed on it.
type workload struct {
	name  string
	sides []side
	// args spells out the values that have defaults, since most peers fill none in.
	args string
	// refused means that args is itself bad, and its refusal is what is timed.
	// Sides that check nothing sit such a workload out.
	refused bool
	// breaks each turn args into something that every validating side must refuse.
	breaks []edit
}

// An edit replaces the last occurrence of old, so that a side must read far to see it.
type edit struct{ old, new string }

func workloads() []workload {
	search := sides(newTool("search", Search))
	order := sides(newTool("place_order", PlaceOrder))
	write := sides(newTool("write_file", WriteFile))
	return []workload{
		{name: "small", sides: search, args: `{"query":"go parser","limit":25,"exact":true}`, breaks: searchBreaks},
		{name: "medium", sides: order, args: orderArgs(3), breaks: orderBreaks},
		{name: "large", sides: order, args: orderArgs(500), breaks: orderBreaks},
		{name: "text", sides: write, args: fileArgs(64 << 10), breaks: fileBreaks},
	}
}

var searchBreaks = []edit{
	{`"query":"go parser",`, ``},
	{`"go parser"`, `""`},
	{`"go parser"`, `7`},
	{`25`, `0`},
	{`25`, `101`},
	{`25`, `2.5`},
	{`true`, `"perhaps"`},
	{`"exact"`, `"fuzzy"`},
	{`}`, ``},
}

func orderArgs(items int) string {
	lines := make([]string, items)
	for i := range lines {
		lines[i] = fmt.Sprintf(`{"sku":"SKU-%05d","quantity":%d,"unit_price":%d.%02d,"gift":%t}`,
			i*37, 1+i%9, 4+i*13%200, (99+i*25)%100, i%3 == 0)
	}
	return `{"customer":"Example Trading Ltd","priority":"high","note":"Leave it at the side door.","limit":25,` +
		`"ship_to":{"street":"12 Harbour Road","city":"Bristol","country":"GB"},` +
		`"items":[` + strings.Join(lines, ",") + `]}`
}

var orderBreaks = []edit{
	{`"Example Trading Ltd"`, `""`},
	{`Example Trading Ltd`, strings.Repeat("x", 201)},
	{`"high"`, `"urgent"`},
	{`"limit":25`, `"limit":0`},
	{`"limit":25`, `"limit":101`},
	{`"city":"Bristol",`, ``},
	{`"GB"`, `"G"`},
	{`"GB"`, `"GBR"`},
	{`"quantity":`, `"quantity":-`},
	{`"unit_price":`, `"unit_price":-`},
	{`"gift"`, `"wrapped"`},
}

// fileArgs holds size bytes of source code, dense with characters that JSON escapes.
func fileArgs(size int) string {
	const function = `func load%[1]d(path string) (string, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return "", fmt.Errorf("step %[1]d: cannot read %%q: %%w", path, err)
	}
	return strings.TrimSuffix(string(data), "\n"), nil
}

`
	var source strings.Builder
	for i := 0; source.Len() < size; i++ {
		fmt.Fprintf(&source, function, i)
	}
	return `{"path":"config/load.go","content":` + strconv.Quote(source.String()[:size]) + `}`
}

var fileBreaks = []edit{
	{`"config/load.go"`, `""`},
	{`"path":"config/load.go",`, ``},
	{`"}`, `","mode":420}`},
	{`"}`, ``},
}
