package main

import "github.com/toolgen/toolgen/examples/existing/openapi/rooms"

//go:generate go tool toolgen

// Office offers the operations of an oapi-codegen client as tools. The client's Go code keeps neither the bounds in
// the OpenAPI file nor the descriptions of path parameters, so they are given here.
type Office struct {
	//toolgen:expose ListRoomsWithResponse readOnly
	//toolgen:param seats minimum=1
	//toolgen:expose BookRoomWithResponse
	//toolgen:param room description="The room's name."
	Rooms *rooms.ClientWithResponses
}
