// Form shows fields that an operator adds without a new build. Its argument, if
// it has one, is a file to use in place of fields.json.
package main

import (
	"context"
	_ "embed"
	"flag"
	"fmt"
	"log"

	"github.com/toolgen/toolgen/runtime"
)

//go:generate go tool toolgen

//go:embed fields.json
var fields []byte

// SubmitRequest files a request to buy something.
//
// Args:
//
//	item: What to buy.
//	extra: Whatever else the form asks for.
//
//toolgen:tool
//toolgen:param extra open
func SubmitRequest(item string, extra map[string]any) string {
	return fmt.Sprint("filed ", item, " with ", extra)
}

func main() {
	flag.Parse()
	ctx, reg := context.Background(), runtime.NewRegistry()
	if err := reg.Register(Tools()...); err != nil {
		log.Fatal(err)
	}
	if err := loadFields(ctx, reg, flag.Arg(0)); err != nil {
		log.Fatal(err)
	}
	for _, args := range []string{`{"item":"editor","seats":0}`, `{"item":"editor","department":"Legal"}`} {
		if res, err := reg.Call(ctx, "submit_request", []byte(args)); err != nil {
			fmt.Println(err)
		} else {
			fmt.Println(string(res.JSON))
		}
	}
}

func loadFields(ctx context.Context, reg *runtime.Registry, path string) error {
	if path == "" {
		return reg.SetFields(fields)
	}
	return reg.WatchFields(ctx, path) // later edits of the file take effect too
}
