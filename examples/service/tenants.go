package main

import (
	"net/http"
	"strings"

	"github.com/toolgen/toolgen/runtime"
)

// A tenant is a shop that uses the service.
type tenant struct {
	refundLimit int            // in cents
	orders      map[string]int // each order's total, in cents
}

var tenants = map[string]tenant{
	"books":   {refundLimit: 50000, orders: map[string]int{"A-1": 12000, "A-2": 900}},
	"flowers": {refundLimit: 20000, orders: map[string]int{"A-1": 30000}},
	"trial":   {orders: map[string]int{"A-1": 4000}},
}

// An account is someone who works for a tenant.
type account struct {
	tenant  string
	manager bool
}

// accounts, by bearer token, stand in for a real service's identity provider.
var accounts = map[string]account{
	"books-clerk":     {tenant: "books"},
	"books-manager":   {tenant: "books", manager: true},
	"flowers-manager": {tenant: "flowers", manager: true},
	"trial-clerk":     {tenant: "trial"},
}

// authenticated calls next with the request's account, and with a Run for its tenant and chat in the context.
func authenticated(next func(http.ResponseWriter, *http.Request, account)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		who, ok := accounts[strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")]
		if !ok {
			http.Error(w, "unknown token", http.StatusUnauthorized)
			return
		}
		run := &runtime.Run{User: who.tenant, ID: r.PathValue("chat")}
		next(w, r.WithContext(runtime.WithRun(r.Context(), run)), who)
	}
}
