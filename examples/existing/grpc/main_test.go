package main

import (
	"testing"

	"github.com/toolgen/toolgen/examples/existing/grpc/parcelpb"
	"github.com/toolgen/toolgen/examples/existing/internal/demotest"
	"github.com/toolgen/toolgen/runtime"
)

const pickup = `"pickupTime":"2030-05-06T11:00:00+02:00"`

func newRegistry(t *testing.T) *runtime.Registry {
	t.Helper()
	conn, stop, err := startDepot()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(stop)
	reg := runtime.NewRegistry()
	if err := reg.Register(Shipping{Parcels: parcelpb.NewParcelsClient(conn)}.Tools()...); err != nil {
		t.Fatal(err)
	}
	return reg
}

func TestCalls(t *testing.T) {
	standard := `{"number":"9007199254740993","speed":"SPEED_STANDARD","arrivalTime":"2030-05-09T09:00:00Z"}`
	express := `{"number":"9007199254740994","speed":"SPEED_EXPRESS","arrivalTime":"2030-05-07T09:00:00Z"}`
	demotest.Answers(t, newRegistry(t), []demotest.Step{
		{Tool: "ship", Args: `{"weightGrams":800,"locker":"B12",` + pickup + `}`, Want: standard},
		{Tool: "ship", Args: `{"weightGrams":800,"address":{"city":"Oslo"},"speed":"SPEED_EXPRESS",` + pickup + `}`, Want: express},
		{Tool: "track", Args: `{"number":9007199254740993}`, Want: standard},
		{Tool: "track", Args: `{"number":"9007199254740994"}`, Want: express},
		{Tool: "track", Args: `{"number":7}`, Want: "rpc error: code = NotFound desc = no parcel has the number 7"},
	})
}

func TestRefusals(t *testing.T) {
	demotest.Refuses(t, newRegistry(t), []demotest.Refusal{
		{Tool: "ship", Args: `{"weightGrams":0,"locker":"B12",` + pickup + `}`, Path: "/weightGrams"},
		{Tool: "ship", Args: `{"weightGrams":1,"locker":"B12","speed":"FAST",` + pickup + `}`, Path: "/speed"},
		{Tool: "ship", Args: `{"weightGrams":1,"locker":"B12","pickupTime":"Monday"}`, Path: "/pickupTime"},
		{Tool: "ship", Args: `{"weightGrams":1,"locker":"B12","address":{},` + pickup + `}`, Path: "/address"},
		{Tool: "ship", Args: `{"weightGrams":1,` + pickup + `}`, Path: ""},
		{Tool: "track", Args: `{}`, Path: "/number"},
		{Tool: "track", Args: `{"number":"1.5"}`, Path: "/number"},
	})
}

func TestRun(t *testing.T) {
	if err := run(); err != nil {
		t.Fatal(err)
	}
}
