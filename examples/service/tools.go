package main

import (
	"context"
	"fmt"
	"os"

	"github.com/toolgen/toolgen/runtime"
)

//go:generate go tool toolgen

// A Ledger pays refunds, by adding a line to a file.
type Ledger struct{ path string }

// Refund pays money back to the customer of an order.
//
// Args:
//
//	order: The order's number, such as A-1.
//	cents: How much to pay back.
//
//toolgen:tool prepare=withinPlan check=withinTotal confirm=isLarge openWorld=false
//toolgen:param order pattern=^[A-Z]-[0-9]+$
//toolgen:param cents minimum=1
func (l *Ledger) Refund(run *runtime.Run, order string, cents int) (string, error) {
	file, err := os.OpenFile(l.path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return "", err
	}
	defer file.Close()
	if _, err := fmt.Fprintln(file, run.User, order, cents); err != nil {
		return "", err
	}
	return fmt.Sprintf("Refunded %d cents.", cents), file.Sync()
}

// withinPlan shows each tenant its own limit, and hides the tool from one that has none.
func withinPlan(ctx context.Context, spec *runtime.Spec) error {
	limit := tenants[runtime.RunFrom(ctx).User].refundLimit
	if limit == 0 {
		return runtime.ErrHidden
	}
	spec.Param("cents").Maximum(float64(limit))
	return nil
}

// withinTotal is a rule across two parameters, which no schema can state.
func withinTotal(run *runtime.Run, order string, cents int) error {
	total, ok := tenants[run.User].orders[order]
	if !ok {
		return runtime.Invalid("/order", "is no order of this shop")
	}
	if cents > total {
		return runtime.Invalid("/cents", fmt.Sprintf("must not be more than the order's total, %d", total))
	}
	return nil
}

// isLarge says which refunds need a manager.
func isLarge(_ *runtime.Run, _ string, cents int) bool { return cents > 5000 }
