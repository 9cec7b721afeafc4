// Openapi turns a client that oapi-codegen made into tools, and calls them against a local server.
package main

import (
	"log"
	"net/http/httptest"

	"github.com/toolgen/toolgen/examples/existing/internal/demo"
	"github.com/toolgen/toolgen/examples/existing/openapi/rooms"
	"github.com/toolgen/toolgen/runtime"
)

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	server := httptest.NewServer(newFrontDesk())
	defer server.Close()
	client, err := rooms.NewClientWithResponses(server.URL)
	if err != nil {
		return err
	}

	reg := runtime.NewRegistry()
	if err := reg.Register(Office{Rooms: client}.Tools()...); err != nil {
		return err
	}
	booking := `{"room":"hall","body":{"day":"2030-05-06","slot":"morning","organizer":"ada@example.com"}}`
	demo.Show(reg, "list_rooms", `{"seats":10}`)
	demo.Show(reg, "book_room", booking)
	demo.Show(reg, "book_room", booking)
	demo.Show(reg, "book_room", `{"room":"..","body":{"day":"2030-02-30","slot":"evening","organizer":"ada"}}`)
	return nil
}
