package suite

import (
	"context"
	"strconv"
)

// Count is a small result that depends on the arguments.
type Count struct {
	N int `json:"n"`
}

// Level is one level of nesting. Types that hold themselves are beyond some peers.
type Level[T any] struct {
	Name  string `json:"name"`  // What it is called.
	Inner T      `json:"inner"` // What it holds.
}

type (
	four[T any] = Level[Level[Level[Level[T]]]]
	// Nest is 24 levels deep.
	Nest = four[four[four[four[four[four[int]]]]]]
)

// Descend takes deeply nested objects.
//
//toolgen:tool
func Descend(_ context.Context, n Nest) (Count, error) {
	return Count{len(n.Name) + len(n.Inner.Inner.Inner.Inner.Inner.Inner.Inner.Inner.Name)}, nil
}

// Vector is an embedding.
type Vector struct {
	Values []float64 `json:"values" jsonschema:"minItems=1" check:"min=1"` // Its components.
}

// Embed takes floats of full precision.
//
//toolgen:tool
func Embed(_ context.Context, v Vector) (Count, error) {
	var sum float64
	for _, x := range v.Values {
		sum += x
	}
	return Count{int(sum * 1e6)}, nil
}

// Account has a pattern or a format on every field.
type Account struct {
	ID      string `json:"id" jsonschema:"format=uuid" check:"uuid"`                                       // Its key.
	Mail    string `json:"mail" jsonschema:"format=email" check:"email"`                                   // Where to write.
	Home    string `json:"home" jsonschema:"format=uri" check:"url"`                                       // Its web page.
	Since   string `json:"since" jsonschema:"format=date-time" check:"datetime=2006-01-02T15:04:05Z07:00"` // When it was opened.
	Handle  string `json:"handle" jsonschema:"pattern=^[a-z][a-z0-9_]+$" check:"handle"`                   // Its short name.
	Airport string `json:"airport" jsonschema:"pattern=^[A-Z]{3}$" check:"airport"`                        // The nearest airport.
	Phone   string `json:"phone" jsonschema:"pattern=^\\+[0-9]+( [0-9]+)*$" check:"phone"`                 // Where to call.
}

// accountPatterns are the same patterns by their tags, since the tag validator has no rule for one.
var accountPatterns = map[string]string{"handle": `^[a-z][a-z0-9_]+$`, "airport": `^[A-Z]{3}$`, "phone": `^\+[0-9]+( [0-9]+)*$`}

// OpenAccount takes strings of fixed forms.
//
//toolgen:tool
func OpenAccount(_ context.Context, a Account) (Count, error) {
	return Count{len(a.ID) + len(a.Mail) + len(a.Home) + len(a.Since) + len(a.Handle) + len(a.Airport) + len(a.Phone)}, nil
}

// Selection is a set.
type Selection struct {
	IDs []int `json:"ids" jsonschema:"uniqueItems=true" check:"unique"` // What is chosen.
}

// Select takes a list with no repeats.
//
//toolgen:tool
func Select(_ context.Context, s Selection) (Count, error) {
	return Count{len(s.IDs) + s.IDs[len(s.IDs)-1]}, nil
}

// Blob is binary data.
type Blob struct {
	Data []byte `json:"data"` // The content.
}

// Upload takes base64.
//
//toolgen:tool
func Upload(_ context.Context, b Blob) (Count, error) {
	return Count{len(b.Data) + int(b.Data[len(b.Data)-1])}, nil
}

// Catalog is a large result.
type Catalog struct {
	Items []Item `json:"items"`
}

var catalog = func() (items []Item) {
	for i := range 20_000 {
		items = append(items, Item{"SKU-" + strconv.Itoa(i*37), 1 + i%9, float64(400+i*1325%20000) / 100, i%3 == 0})
	}
	return items
}()

// Page asks for part of the catalog.
type Page struct {
	Size int `json:"size" jsonschema:"minimum=1,maximum=20000" check:"min=1,max=20000"` // How many items.
	From int `json:"from,omitempty" jsonschema:"minimum=0" check:"min=0"`               // The first one's index.
}

// ListItems returns many objects.
//
//toolgen:tool
func ListItems(_ context.Context, p Page) (Catalog, error) {
	return Catalog{catalog[p.From : p.From+p.Size]}, nil
}
