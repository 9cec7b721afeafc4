// Admin shows a tool that only administrators see or call, and that waits for
// approval even then.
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

// approve stands in for asking a person.
func approve(_ context.Context, a runtime.Approval) (bool, error) {
	fmt.Printf("approving %s %s\n", a.Tool, a.Arguments)
	return true, nil
}

func main() {
	reg := runtime.NewRegistry(runtime.WithApprover(approve))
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
		if res, err := reg.Call(ctx, "purge_queue", []byte(`{"queue":"mail"}`)); err != nil {
			fmt.Println(err)
		} else {
			fmt.Println(string(res.JSON))
		}
	}
}
