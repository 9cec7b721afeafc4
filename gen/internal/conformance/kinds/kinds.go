// Package kinds has a tool that takes every kind of type, to fuzz and to measure.
package kinds

//go:generate go tool toolgen

import (
	"encoding/json"
	"math/big"
	"net/netip"
	"time"

	"github.com/toolgen/toolgen/gen/internal/conformance/oracle"
)

// observe is told what each call of Echo receives.
var observe = func(any) {}

// Color is a colour.
type Color string

// The colours.
const (
	Red   Color = "red"
	Green Color = "green"
)

// Shape is a union.
//
//toolgen:union discriminator=kind
type Shape interface{ shape() }

// Circle is a variant.
type Circle struct {
	R float64 `json:"r"` //toolgen:field exclusiveMinimum=0
}

// Label is a variant with an open map.
type Label struct {
	Extra map[string]any //toolgen:field open
}

func (Circle) shape() {}
func (*Label) shape() {}

// Tree is recursive.
type Tree struct {
	N    int8    `json:"n"` //toolgen:field default=1
	Kids []*Tree `json:"kids,omitzero"`
}

// Plain has the kinds that encoding/json reads by itself.
type Plain struct {
	Int    int64            `json:"int,omitempty"`           // An integer.
	Uint   *uint16          `json:"uint,omitempty"`          // A small one.
	Quoted int32            `json:"quoted,omitempty,string"` // One in a string.
	Float  float32          `json:"float,omitempty"`         // A float.
	Number json.Number      `json:"number,omitempty"`        // Digits.
	Big    *big.Int         `json:"big,omitempty"`           // More digits.
	Bool   bool             `json:"bool,omitempty"`          // A flag.
	Color  Color            `json:"color,omitempty"`
	Time   time.Time        `json:"time,omitzero"`   // An instant.
	Host   netip.Addr       `json:"host,omitzero"`   // Text.
	Bytes  []byte           `json:"bytes,omitempty"` // Base64.
	Pair   [2]float64       `json:"pair,omitzero"`   // An array.
	ByID   map[int16]string `json:"by_id,omitzero"`  // A map.
	Tree   *Tree            `json:"tree,omitempty"`
	Any    any              `json:"any,omitempty"` // Anything.
	Raw    json.RawMessage  `json:"raw,omitempty"` // Anything, as text.
	Own    *oracle.Opaque   `json:"own,omitempty"`
	// A string.
	//toolgen:field minLength=2 maxLength=40 pattern=^[^!]*$
	Text string `json:"text,omitempty"`
	// A set.
	//toolgen:field uniqueItems maxItems=8 items.multipleOf=0.25
	Set []float64 `json:"set,omitempty"`
}

// All has every kind.
type All struct {
	Plain
	Wait   time.Duration `json:"wait,omitempty"`   // A duration.
	Shapes []Shape       `json:"shapes,omitempty"` // Variants.
}

// Echo returns its arguments.
//
//toolgen:tool
func Echo(all All) All {
	observe(all)
	return all
}
