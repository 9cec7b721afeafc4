package main

import "github.com/toolgen/toolgen/examples/existing/grpc/parcelpb"

//go:generate go tool toolgen

// Shipping offers the methods of a gRPC client as tools.
type Shipping struct {
	//toolgen:expose Ship
	//toolgen:param weightGrams required minimum=1 maximum=30000
	//toolgen:param pickupTime required
	//toolgen:param destination required
	//toolgen:param speed default=SPEED_STANDARD
	//toolgen:result omit=costCents
	//toolgen:expose Track readOnly
	//toolgen:param number required
	//toolgen:result omit=costCents
	Parcels parcelpb.ParcelsClient
}
