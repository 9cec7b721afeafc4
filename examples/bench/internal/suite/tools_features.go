package suite

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
)

// Restock returns an order's items, so that the arguments and the result grow together.
//
//toolgen:tool
func Restock(order Order) Catalog { return Catalog{order.Items} }

// RestockChecked is Restock with a check function.
//
//toolgen:tool check=hasItems
func RestockChecked(order Order) Catalog { return Restock(order) }

func hasItems(order Order) error {
	if len(order.Items) == 0 {
		return runtime.Invalid("/items", "must not be empty")
	}
	return nil
}

// RestockIfUsual is Restock with a confirm function.
//
//toolgen:tool confirm=isEmpty
func RestockIfUsual(order Order) Catalog { return Restock(order) }

func isEmpty(order Order) bool { return len(order.Items) == 0 }

// OpenOrder takes dynamic fields.
type OpenOrder struct {
	Order
	Extra map[string]any `json:"-"` //toolgen:field open
}

// RestockOpen is Restock with dynamic fields.
//
//toolgen:tool
func RestockOpen(order OpenOrder) Catalog { return Restock(order.Order) }

// Warehouse stands for an SDK's client, whose types have more fields than a tool needs.
type Warehouse struct{}

// Tracked is an order as the SDK has it.
type Tracked struct {
	Order
	Revision int               `json:"revision"`
	Labels   map[string]string `json:"labels"`
}

// Restock returns the order as it was stored.
func (*Warehouse) Restock(_ context.Context, order *Tracked) (*Tracked, error) { return order, nil }

// Exposed makes a tool of the client's method.
type Exposed struct {
	//toolgen:expose Restock
	//toolgen:param order only=customer,priority,note,limit,ship_to,items
	//toolgen:result only=items
	Client *Warehouse
}

// Attachment holds a file.
type Attachment struct {
	File runtime.File `json:"file"` // What is attached.
}

// Attach returns the file that it is given.
//
//toolgen:tool
func Attach(a Attachment) Attachment { return a }

// PlainAttachment has the same JSON as an Attachment, with nothing marked as a file.
type PlainAttachment struct {
	// What is attached.
	File struct {
		Name      string `json:"name"`
		MediaType string `json:"media_type"`
		Data      []byte `json:"data"`
	} `json:"file"`
}

// AttachPlain returns the bytes that it is given.
//
//toolgen:tool
func AttachPlain(a PlainAttachment) PlainAttachment { return a }

// Quote returns a file's content.
//
//toolgen:tool
func Quote(file FileArgs) string { return file.Content }

// QuoteAsBlock returns a file's content as an MCP result.
//
//toolgen:tool
func QuoteAsBlock(file FileArgs) *mcp.CallToolResult {
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: file.Content}}}
}
