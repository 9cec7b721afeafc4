package suite

import "context"

//go:generate go tool toolgen

// The functions that every side calls. Their rules are in the jsonschema tags, which
// toolgen and genkit read, and again in the check tags for the tag validator; the other
// sides get toolgen's schema. Each function does next to nothing, so that the call is
// what is timed, yet reads every argument, so that a wrong decoding shows.

// SearchArgs is a small, flat set of arguments.
type SearchArgs struct {
	Query string `json:"query" jsonschema:"minLength=1" check:"min=1"`                                                  // What to look for.
	Limit int    `json:"limit,omitempty" jsonschema:"minimum=1,maximum=100,default=10" check:"omitempty,min=1,max=100"` // How many to return.
	Exact bool   `json:"exact,omitempty"`                                                                               // Match whole words only.
}

// SearchResult is what Search found.
type SearchResult struct {
	Query string `json:"query"`
	Hits  int    `json:"hits"`
	Exact bool   `json:"exact"`
}

// Search finds documents.
//
//toolgen:tool
func Search(_ context.Context, args SearchArgs) (SearchResult, error) {
	return SearchResult{Query: args.Query, Hits: args.Limit, Exact: args.Exact}, nil
}

// Order has an enum, defaults, a nested object and a list of objects.
type Order struct {
	Customer string  `json:"customer" jsonschema:"minLength=1,maxLength=200" check:"min=1,max=200"`                                                 // Who is buying.
	Priority string  `json:"priority,omitempty" jsonschema:"enum=low,enum=normal,enum=high,default=normal" check:"omitempty,oneof=low normal high"` // How soon to ship.
	Note     *string `json:"note,omitempty"`                                                                                                        // A message for the courier.
	Limit    int     `json:"limit,omitempty" jsonschema:"minimum=1,maximum=100,default=10" check:"omitempty,min=1,max=100"`                         // The most parcels to send.
	ShipTo   Address `json:"ship_to"`                                                                                                               // Where to deliver.
	Items    []Item  `json:"items" check:"dive"`                                                                                                    // What to deliver.
}

// Address is where an order goes.
type Address struct {
	Street  string `json:"street"`
	City    string `json:"city"`
	Country string `json:"country" jsonschema:"minLength=2,maxLength=2" check:"len=2"`
}

// Item is one line of an order.
type Item struct {
	SKU       string  `json:"sku"`
	Quantity  int     `json:"quantity" jsonschema:"minimum=1" check:"min=1"`
	UnitPrice float64 `json:"unit_price" jsonschema:"minimum=0" check:"min=0"`
	Gift      bool    `json:"gift,omitempty"`
}

// Receipt sums up an order.
type Receipt struct {
	Total    float64 `json:"total"`
	Checksum int     `json:"checksum"`
}

// PlaceOrder places an order.
//
//toolgen:tool
func PlaceOrder(_ context.Context, order Order) (Receipt, error) {
	to := order.ShipTo
	receipt := Receipt{
		Checksum: len(order.Customer) + len(order.Priority) + order.Limit + len(to.Street) + len(to.City) + len(to.Country),
	}
	if order.Note != nil {
		receipt.Checksum += len(*order.Note)
	}
	for _, item := range order.Items {
		receipt.Total += float64(item.Quantity) * item.UnitPrice
		receipt.Checksum += len(item.SKU)
		if item.Gift {
			receipt.Checksum++
		}
	}
	return receipt, nil
}

// FileArgs carries one long string.
type FileArgs struct {
	Path    string `json:"path" jsonschema:"minLength=1" check:"min=1"` // Where to write.
	Content string `json:"content"`                                     // What to write.
}

// Written says what WriteFile was given.
type Written struct {
	Path  string `json:"path"`
	Bytes int    `json:"bytes"`
}

// WriteFile takes the content of a file.
//
//toolgen:tool
func WriteFile(_ context.Context, file FileArgs) (Written, error) {
	return Written{Path: file.Path, Bytes: len(file.Content)}, nil
}

// Nothing does nothing, to time a call and a cache hit against.
//
//toolgen:tool
func Nothing(SearchArgs) {}
