// Search shows choices that follow the services that are up. With none up, the
// tool is hidden.
package main

import (
	"context"
	"fmt"
	"log"
	"sync/atomic"

	"github.com/toolgen/toolgen/runtime"
)

//go:generate go tool toolgen

// A Library searches services that come and go.
type Library struct {
	up atomic.Pointer[[]string] // as a health check last found them
}

// Search finds documents.
//
// Args:
//
//	query: What to look for.
//	source: Where to look.
//
//toolgen:tool readOnly override=sourcesUp
//toolgen:param query minLength=1
//toolgen:param source enum=web,wiki,tickets
func (l *Library) Search(query, source string) []string {
	return []string{source + ": all about " + query}
}

func (l *Library) sourcesUp(_ context.Context, s *runtime.Spec) error {
	s.Param("source").Enum(*l.up.Load()...)
	return nil
}

func main() {
	library, reg := &Library{}, runtime.NewRegistry()
	if err := reg.Register(library.Tools()...); err != nil {
		log.Fatal(err)
	}
	for _, up := range [][]string{{"web", "wiki", "tickets"}, {"web", "tickets"}, {}} {
		library.up.Store(&up)
		fmt.Println("up:", up)
		if res, err := reg.Call(context.Background(), "search", []byte(`{"query":"backups","source":"wiki"}`)); err != nil {
			fmt.Println(err)
		} else {
			fmt.Println(string(res.JSON))
		}
	}
}
