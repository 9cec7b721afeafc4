package elsewhere

import "example.com/m/item"

// Find looks for items.
//
//toolgen:tool
func Find(q item.Query) {} // want `item.go:5:18: .*minimum`

// want +4 `^rate.json:1:26: /stars is a string here, but an integer in Go`

// Rate rates.
//
//toolgen:tool inputSchema=rate.json
func Rate(stars int) {}
