// This program is built together with the client that oapi-codegen generates.
package main

import (
	"context"
	"fmt"
	"log"
	"math"
	"net/http"
	"os"
)

func main() {
	client, err := NewClientWithResponses(os.Args[1], WithRequestEditorFn(func(_ context.Context, r *http.Request) error {
		r.Header.Set("Authorization", "Bearer token")
		return nil
	}))
	if err != nil {
		log.Fatal(err)
	}
	quote := func(zip string) *QuoteShipmentResponse {
		in := QuoteShipmentInput{OrderId: math.MaxInt64, Parcels: new(int64(2))}
		in.To.City, in.To.Zip = "Lyon", zip
		resp, err := client.QuoteShipmentWithResponse(context.Background(), in)
		if err != nil {
			log.Fatal(err)
		}
		return resp
	}
	good := quote("69001").JSON200
	fmt.Println(good.OrderId, good.City, good.Cents, good.Speed)
	bad := quote("none").ApplicationproblemJSON400
	fmt.Println(bad.Status, bad.Code, (*bad.Problems)[0].Path)
}
