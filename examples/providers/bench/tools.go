package main

//go:generate go tool toolgen

// A Receipt is what each tool returns, so that the two sides can be seen to agree.
type Receipt struct {
	Summary string  `json:"summary"`
	Count   int     `json:"count"`
	Total   float64 `json:"total"`
}

// Search finds documents.
//
// Args:
//
//	query: What to look for.
//	limit: How many to return.
//	exact: Whether to match the whole query.
//
//toolgen:tool
//toolgen:param limit default=10 minimum=1 maximum=100
func Search(query string, limit int, exact bool) Receipt {
	if exact {
		limit = 1
	}
	return Receipt{Summary: query, Count: limit}
}

// An Address is where an order goes.
type Address struct {
	Street  string `json:"street"`
	City    string `json:"city"`
	Country string `json:"country" jsonschema:"minLength=2,maxLength=2"`
}

// An Item is one line of an order.
type Item struct {
	SKU       string  `json:"sku"`
	Quantity  int     `json:"quantity" jsonschema:"minimum=1"`
	UnitPrice float64 `json:"unit_price" jsonschema:"minimum=0"`
	Gift      bool    `json:"gift,omitempty"`
}

// PlaceOrder places an order.
//
// Args:
//
//	customer: Who is buying.
//	note: Words for the driver.
//	limit: The most parcels to send.
//	shipTo: Where to send them.
//	items: What is bought.
//
//toolgen:tool
//toolgen:param customer minLength=1 maxLength=200
//toolgen:param limit default=10 minimum=1 maximum=100
func PlaceOrder(customer string, note *string, limit int, shipTo Address, items []Item) Receipt {
	receipt := Receipt{Summary: customer + ", " + shipTo.City, Count: min(len(items), limit)}
	if note != nil {
		receipt.Summary += ": " + *note
	}
	for _, item := range items {
		receipt.Total += float64(item.Quantity) * item.UnitPrice
	}
	return receipt
}

// WriteFile writes a file.
//
// Args:
//
//	path: Where to write.
//	content: What to write.
//
//toolgen:tool
func WriteFile(path, content string) Receipt { return Receipt{Summary: path, Count: len(content)} }
