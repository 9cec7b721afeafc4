package main

import (
	"bytes"
	"image"
	"image/png"

	"github.com/toolgen/toolgen/runtime"
)

//go:generate go tool toolgen

// An Order is a purchase on its way.
type Order struct {
	ID      int64    `json:"id"`
	Status  string   `json:"status"`
	History []string `json:"history"`
}

// GetOrder tells where an order is.
//
// Args:
//
//	id: The order's number.
//	events: How many of its latest events to include.
//
//toolgen:tool readOnly
//toolgen:example {"id":7,"events":2}
//toolgen:param id minimum=1
//toolgen:param events default=1 minimum=0 maximum=3
func GetOrder(id int64, events int) Order {
	history := []string{"paid", "packed", "shipped"}
	return Order{ID: id, Status: "shipped", History: history[len(history)-events:]}
}

// DrawSquare draws a black square.
//
// Args:
//
//	side: Its width in pixels.
//
//toolgen:tool readOnly
//toolgen:param side minimum=1 maximum=512
func DrawSquare(side int) (runtime.File, error) {
	var data bytes.Buffer
	err := png.Encode(&data, image.NewGray(image.Rect(0, 0, side, side)))
	return runtime.File{Name: "square.png", MediaType: "image/png", Data: data.Bytes()}, err
}

// CountLabels counts labels. A map keeps it out of strict mode.
//
// Args:
//
//	labels: The value of each label, by name.
//
//toolgen:tool readOnly
func CountLabels(labels map[string]string) int { return len(labels) }
