// Grpc turns a gRPC client into tools, and calls them against a local server.
package main

import (
	"log"

	"github.com/toolgen/toolgen/examples/existing/grpc/parcelpb"
	"github.com/toolgen/toolgen/examples/existing/internal/demo"
	"github.com/toolgen/toolgen/runtime"
)

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	conn, stop, err := startDepot()
	if err != nil {
		return err
	}
	defer stop()

	reg := runtime.NewRegistry()
	if err := reg.Register(Shipping{Parcels: parcelpb.NewParcelsClient(conn)}.Tools()...); err != nil {
		return err
	}
	demo.Show(reg, "ship", `{"weightGrams":800,"pickupTime":"2030-05-06T09:00:00Z","locker":"B12"}`)
	demo.Show(reg, "track", `{"number":"9007199254740993"}`)
	demo.Show(reg, "track", `{"number":7}`)
	demo.Show(reg, "ship", `{"weightGrams":0,"speed":"EXPRESS","pickupTime":"Monday","locker":"B12"}`)
	return nil
}
