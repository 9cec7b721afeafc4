// Package shop has tools that, between them, take every kind of value.
package shop

import (
	"context"
	"errors"
	"time"

	"github.com/toolgen/toolgen/runtime"
)

//go:generate go tool toolgen

// Speed is how fast a parcel travels.
type Speed string

// The speeds.
const (
	Standard  Speed = "standard"
	Express   Speed = "express"
	Overnight Speed = "overnight"
)

// An Address is where a parcel goes.
type Address struct {
	City string `json:"city"`
	//toolgen:field pattern="^[0-9]{5}$"
	Zip string `json:"zip"`
}

// A Quote is what a shipment costs.
type Quote struct {
	OrderID int64  `json:"order_id"`
	City    string `json:"city"`
	Cents   int    `json:"cents"`
	Speed   Speed  `json:"speed"`
}

// QuoteShipment prices the delivery of an order. Free plans may send up to 3 parcels.
//
// Args:
//
//	orderID: The order to deliver.
//	to: Where the parcels go.
//	parcels: How many parcels there are.
//	speed: How fast they travel.
//	pickup: The day to collect them.
//
//toolgen:tool idempotent readOnly override=limitParcels
//toolgen:param parcels minimum=1 maximum=20 default=1
//toolgen:param speed default=standard
//toolgen:param pickup format=date
func QuoteShipment(orderID int64, to Address, parcels int, speed Speed, pickup *time.Time) Quote {
	return Quote{orderID, to.City, 490 * parcels, speed}
}

func limitParcels(ctx context.Context, s *runtime.Spec) error {
	if runtime.RunFrom(ctx).Var("plan") == "free" {
		s.Param("parcels").Maximum(3)
	}
	return nil
}

// Payment is a way to pay.
//
//toolgen:union discriminator=kind
type Payment interface{ payment() }

// Card pays at once.
type Card struct {
	Last4 string `json:"last4"`
}

// Invoice pays later.
type Invoice struct {
	Days uint8 `json:"days"`
}

func (Card) payment()    {}
func (Invoice) payment() {}

// A Line is one product of an order.
type Line struct {
	SKU string `json:"sku"`
	//toolgen:field exclusiveMinimum=0
	Price float64 `json:"price"`
}

// An Order is what a customer buys.
type Order struct {
	// What is bought.
	//
	//toolgen:field minItems=1
	Lines []Line `json:"lines"`
	// How it is paid.
	Payment Payment `json:"payment"`
	// Whether to wrap it.
	Gift bool `json:"gift,omitempty"`
	// When it must arrive.
	Due *time.Time `json:"due,omitempty"`
	// The customer's own counters.
	Labels map[string]uint64 `json:"labels,omitempty"`
	// A purchase order to keep with it.
	Attachment *runtime.File `json:"attachment,omitempty"`
	// Anything else.
	Extra any `json:"extra,omitempty"`
}

// PlaceOrder takes an order and returns it as it was stored.
//
//toolgen:tool
func PlaceOrder(order Order) Order { return order }

// A Category holds others.
type Category struct {
	Name     string     `json:"name"`
	Children []Category `json:"children,omitempty"`
}

// FindCategory returns the category with a name, or null.
//
// Args:
//
//	tree: Where to look.
//	name: What to look for.
//
//toolgen:tool readOnly
func FindCategory(tree Category, name string) *Category {
	if tree.Name == name {
		return &tree
	}
	for _, child := range tree.Children {
		if found := FindCategory(child, name); found != nil {
			return found
		}
	}
	return nil
}

// RefundOrder pays a customer back.
//
// Args:
//
//	orderID: The order to refund.
//	reason: What to tell the customer.
//
//toolgen:tool confirm prepare=adminsOnly
//toolgen:param reason default=damaged
func RefundOrder(run *runtime.Run, orderID int64, reason string) (string, error) {
	if orderID <= 0 {
		return "", errors.New("there is no such order")
	}
	return "refunded by " + run.User + ": " + reason, nil
}

func adminsOnly(ctx context.Context, _ *runtime.Spec) error {
	if run := runtime.RunFrom(ctx); run == nil || run.User != "admin" {
		return runtime.ErrHidden
	}
	return nil
}

// OpenTicket asks the support desk for help, and returns the ticket's extra fields.
//
// Args:
//
//	subject: What it is about.
//	fields: Whatever else the desk asks for.
//
//toolgen:tool
//toolgen:param fields open
func OpenTicket(subject string, fields map[string]any) map[string]any { return fields }
