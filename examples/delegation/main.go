// Delegation shows a limit that follows the configuration: the model is told
// today's limit, and held to it.
package main

import (
	"context"
	"fmt"
	"log"
	"sync/atomic"

	"github.com/toolgen/toolgen/runtime"
)

//go:generate go tool toolgen

// A Team takes on tasks.
type Team struct{ workers atomic.Int64 }

// Delegate hands tasks to other agents.
//
// Args:
//
//	tasks: One goal for each agent.
//	maxParallel: How many run at once.
//
//toolgen:tool override=limit
//toolgen:param tasks minItems=1
//toolgen:param maxParallel default=1 minimum=1 maximum=16
func (t *Team) Delegate(tasks []string, maxParallel int) string {
	return fmt.Sprintf("started %d tasks, %d at once", len(tasks), maxParallel)
}

func (t *Team) limit(_ context.Context, s *runtime.Spec) error {
	workers := t.workers.Load()
	s.Describe(fmt.Sprintf("Hands tasks to other agents, up to %d at once.", workers))
	s.Param("max_parallel").Maximum(float64(workers))
	return nil
}

func main() {
	ctx, team, reg := context.Background(), &Team{}, runtime.NewRegistry()
	if err := reg.Register(team.Tools()...); err != nil {
		log.Fatal(err)
	}
	for _, workers := range []int64{8, 2} {
		team.workers.Store(workers)
		reg.Changed() // MCP clients list again

		def, err := reg.Definition(ctx, "delegate")
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(def.Description)
		if res, err := reg.Call(ctx, "delegate", []byte(`{"tasks":["plan","build","test"],"max_parallel":3}`)); err != nil {
			fmt.Println(err)
		} else {
			fmt.Println(string(res.JSON))
		}
	}
}
