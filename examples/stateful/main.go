// Stateful shows tools on a struct: two instances side by side, and a cached
// read that a write invalidates.
package main

import (
	"context"
	"fmt"
	"log"
	"sync"

	"github.com/toolgen/toolgen/runtime"
)

//go:generate go tool toolgen

// A Warehouse counts stock. Its tools may be called at once, so it has a lock.
type Warehouse struct {
	changed func(context.Context) error

	mu    sync.Mutex
	stock map[string]int
}

// Count says how many of an item are in stock.
//
// Args:
//
//	sku: The item's code.
//
//toolgen:tool readOnly idempotent ttl=1m
func (w *Warehouse) Count(sku string) int {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.stock[sku]
}

// Receive adds to the stock.
//
// Args:
//
//	sku: The item's code.
//	quantity: How many came.
//
//toolgen:tool
//toolgen:param quantity minimum=1
func (w *Warehouse) Receive(ctx context.Context, sku string, quantity int) error {
	w.mu.Lock()
	w.stock[sku] += quantity
	w.mu.Unlock()
	return w.changed(ctx)
}

func main() {
	reg := runtime.NewRegistry()
	for _, prefix := range []string{"north_", "south_"} {
		w := &Warehouse{stock: map[string]int{}}
		w.changed = func(ctx context.Context) error { return reg.Forget(ctx, prefix+"count") }
		if err := reg.Register(runtime.Prefixed(prefix, w.Tools()...)...); err != nil {
			log.Fatal(err)
		}
	}
	call := func(name, args string) {
		res, err := reg.Call(context.Background(), name, []byte(args))
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%s: %s (cached: %v)\n", name, res.JSON, res.Cached)
	}
	call("north_count", `{"sku":"k1"}`)
	call("north_count", `{"sku":"k1"}`)
	call("north_receive", `{"sku":"k1","quantity":5}`)
	call("north_count", `{"sku":"k1"}`)
	call("south_count", `{"sku":"k1"}`)
}
