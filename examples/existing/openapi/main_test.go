package main

import (
	"fmt"
	"net/http/httptest"
	"testing"

	"github.com/toolgen/toolgen/examples/existing/internal/demotest"
	"github.com/toolgen/toolgen/examples/existing/openapi/rooms"
	"github.com/toolgen/toolgen/runtime"
)

func newRegistry(t *testing.T) *runtime.Registry {
	t.Helper()
	server := httptest.NewServer(newFrontDesk())
	t.Cleanup(server.Close)
	client, err := rooms.NewClientWithResponses(server.URL)
	if err != nil {
		t.Fatal(err)
	}
	reg := runtime.NewRegistry()
	if err := reg.Register(Office{Rooms: client}.Tools()...); err != nil {
		t.Fatal(err)
	}
	return reg
}

func booking(room, day, slot, organizer string) string {
	return fmt.Sprintf(`{"room":%q,"body":{"day":%q,"slot":%q,"organizer":%q}}`, room, day, slot, organizer)
}

func TestCalls(t *testing.T) {
	hall := booking("hall", "2030-05-06", "morning", "ada@example.com")
	booked := `{"status_code":201,"JSON201":{"day":"2030-05-06","organizer":"ada@example.com","slot":"morning"}}`
	cellar := booking("cellar", "2030-05-06", "morning", "ada@example.com")
	demotest.Answers(t, newRegistry(t), []demotest.Step{
		{Tool: "list_rooms", Args: `{}`, Want: `{"status_code":200,"JSON200":[{"name":"attic","seats":4},{"name":"hall","seats":40}]}`},
		{Tool: "list_rooms", Args: `{"seats":10}`, Want: `{"status_code":200,"JSON200":[{"name":"hall","seats":40}]}`},
		{Tool: "book_room", Args: hall, Want: booked},
		{Tool: "book_room", Args: hall, Want: `{"status_code":409,"JSONDefault":{"message":"the room is taken"}}`},
		{Tool: "book_room", Args: cellar, Want: `{"status_code":404,"JSONDefault":{"message":"there is no such room"}}`},
	})
}

func TestRefusals(t *testing.T) {
	demotest.Refuses(t, newRegistry(t), []demotest.Refusal{
		{Tool: "list_rooms", Args: `{"seats":0}`, Path: "/seats"},
		{Tool: "book_room", Args: booking("..", "2030-05-06", "morning", "ada@example.com"), Path: "/room"},
		{Tool: "book_room", Args: booking("hall", "2030-02-30", "morning", "ada@example.com"), Path: "/body/day"},
		{Tool: "book_room", Args: booking("hall", "2030-05-06", "evening", "ada@example.com"), Path: "/body/slot"},
		{Tool: "book_room", Args: booking("hall", "2030-05-06", "morning", "ada"), Path: "/body/organizer"},
	})
}

func TestRun(t *testing.T) {
	if err := run(); err != nil {
		t.Fatal(err)
	}
}
