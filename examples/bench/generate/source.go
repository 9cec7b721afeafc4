package main

import (
	"fmt"
	"strings"
)

const common = `
// A Level is what stringer works on.
type Level int

const (
	Low Level = iota
	High
)

// An Address is shared by all the tools.
type Address struct {
	Street string ` + "`json:\"street\"`" + ` // With its number.
	//toolgen:field minLength=2 maxLength=2
	Country string ` + "`json:\"country\"`" + ` // Its code.
}

var _ context.Context
`

const tool = `
// Receipt%[1]d is what Order%[1]d gives.
type Receipt%[1]d struct {
	ID    string
	Total float64
	To    Address
}

// Order%[1]d places order number %[1]d.
//
// Args:
//
//	sku: What to order.
//	quantity: How many.
//	to: Where to send it.
//
//toolgen:tool
//toolgen:param sku minLength=1
//toolgen:param quantity default=1 minimum=1 maximum=%[2]d
func Order%[1]d(ctx context.Context, sku string, quantity int, to Address) (Receipt%[1]d, error) {
	return Receipt%[1]d{ID: sku, Total: float64(quantity), To: to}, ctx.Err()
}
`

// heavyImports makes a package as costly to load as a real server's.
const heavyImports = `
import (
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

var (
	Client *http.Client
	Server *mcp.Server
)
`

// source returns a file with some tools, each with a result type of its own.
func source(pkg string, tools int) string {
	var text strings.Builder
	text.WriteString("package " + pkg + "\n\nimport \"context\"\n" + common)
	for i := range tools {
		fmt.Fprintf(&text, tool, i, 100+i)
	}
	return text.String()
}
