// Admin shows a tool that only administrators see or call, and that even
// then waits until someone has approved the call.
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/toolgen/toolgen/runtime"
)

//go:generate go tool toolgen

// Status says how the service is doing.
//
//toolgen:tool readOnly
func Status() string { return "all is well" }

// PurgeQueue drops every message in a queue.
//
// Args:
//
//	queue: The queue's name.
//
//toolgen:tool confirm prepare=adminsOnly
func PurgeQueue(run *runtime.Run, queue string) string { return run.User + " purged " + queue }

func adminsOnly(ctx context.Context, _ *runtime.Spec) error {
	if runtime.RunFrom(ctx).Var("role") != "admin" {
		return runtime.ErrHidden
	}
	return nil
}

// askLater leaves each decision for later, as a service does whose approvers are people.
func askLater(context.Context, runtime.Approval) (bool, error) { return false, runtime.ErrPending }

func main() {
	// Pending calls are recorded in memory here. With runtime.WithPendingStore they outlast the process.
	reg := runtime.NewRegistry(runtime.WithApprover(askLater))
	if err := reg.Register(Tools()...); err != nil {
		log.Fatal(err)
	}
	for _, run := range []*runtime.Run{{User: "u1"}, {User: "u2", Vars: map[string]any{"role": "admin"}}} {
		ctx := runtime.WithRun(context.Background(), run)
		defs, err := reg.Definitions(ctx)
		if err != nil {
			log.Fatal(err)
		}
		for _, def := range defs {
			fmt.Println(run.User, "sees", def.Name)
		}
		_, err = reg.Call(ctx, "purge_queue", []byte(`{"queue":"mail"}`))
		fmt.Println(err)
		if pending, ok := runtime.PendingOf(err); ok {
			approve(ctx, reg, pending)
			approve(ctx, reg, pending) // a second click runs nothing
		}
	}
}

// approve stands in for the handler of an Approve button.
func approve(ctx context.Context, reg *runtime.Registry, pending runtime.Pending) {
	fmt.Printf("approving %s %s\n", pending.Tool, pending.Arguments)
	outcome, err := reg.Approve(ctx, pending)
	switch {
	case err != nil:
		fmt.Println("the answer was refused:", err)
	case outcome.Err != nil:
		fmt.Println("the call failed:", outcome.Err)
	default:
		fmt.Println(string(outcome.JSON))
	}
}
