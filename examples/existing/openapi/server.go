package main

import (
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"sync"

	"github.com/toolgen/toolgen/examples/existing/openapi/rooms"
)

var allRooms = []rooms.Room{{Name: "attic", Seats: 4}, {Name: "hall", Seats: 40}}

type reservation struct {
	room, day string
	slot      rooms.BookingSlot
}

// frontDesk stands for the API that you already run. It knows nothing of toolgen.
type frontDesk struct {
	taken sync.Map // its keys are reservations
}

func newFrontDesk() http.Handler {
	desk := &frontDesk{}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /rooms", desk.list)
	mux.HandleFunc("POST /rooms/{room}/bookings", desk.book)
	return mux
}

func (d *frontDesk) list(w http.ResponseWriter, r *http.Request) {
	seats, _ := strconv.Atoi(r.FormValue("seats")) // with no number, any room will do
	tooSmall := func(room rooms.Room) bool { return room.Seats < seats }
	reply(w, http.StatusOK, slices.DeleteFunc(slices.Clone(allRooms), tooSmall))
}

func (d *frontDesk) book(w http.ResponseWriter, r *http.Request) {
	name := r.PathValue("room")
	if !slices.ContainsFunc(allRooms, func(room rooms.Room) bool { return room.Name == name }) {
		reply(w, http.StatusNotFound, rooms.Problem{Message: "there is no such room"})
		return
	}
	var booking rooms.Booking
	if err := json.NewDecoder(r.Body).Decode(&booking); err != nil {
		reply(w, http.StatusBadRequest, rooms.Problem{Message: err.Error()})
		return
	}
	_, taken := d.taken.LoadOrStore(reservation{name, booking.Day.String(), booking.Slot}, true)
	if taken {
		reply(w, http.StatusConflict, rooms.Problem{Message: "the room is taken"})
		return
	}
	reply(w, http.StatusCreated, booking)
}

func reply(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}
