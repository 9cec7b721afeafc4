// Quickstart prints what a model would be shown of three tools, and makes the
// calls that a model might.
//
//	go run ./examples/quickstart [folder]
package main

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"log"
	"os"

	"github.com/toolgen/toolgen/runtime"
)

//go:generate go tool toolgen

//go:embed notes
var notes embed.FS

func main() {
	var files fs.FS = notes
	if len(os.Args) > 1 {
		root, err := os.OpenRoot(os.Args[1]) // no path or link leads out of it
		if err != nil {
			log.Fatal(err)
		}
		files = root.FS()
	}
	if err := demo(files); err != nil {
		log.Fatal(err)
	}
}

func demo(files fs.FS) error {
	reg := runtime.NewRegistry()
	if err := reg.Register(append(Folder{files}.Tools(), Tools()...)...); err != nil {
		return err
	}
	ctx := runtime.WithRun(context.Background(), &runtime.Run{User: "u1", Vars: map[string]any{"plan": "free"}})

	defs, err := reg.Definitions(ctx)
	if err != nil {
		return err
	}
	fmt.Println("What a model is shown, for a user on the free plan")
	for _, def := range defs {
		fmt.Printf("\n%s\n%s\n", def.Description, def.InputSchema)
	}

	for _, c := range []struct{ title, tool, args string }{
		{"A good call", "search_files", `{"query":"train"}`},
		{"A sloppy call, repaired", "read_file", `{"path":"notes/trip.md","from_line":"4","count":null}`},
		{"A bad call, and what the model is told", "search_files", `{"qeury":"train","max_results":50}`},
		{"A call of an idempotent tool", "calculate", `{"expression":"42.50 * 3"}`},
		{"The same call again", "calculate", `{ "expression": "42.50 * 3" }`},
	} {
		fmt.Printf("\n%s\n> %s %s\n", c.title, c.tool, c.args)
		res, err := reg.Call(ctx, c.tool, []byte(c.args))
		switch {
		case err != nil:
			fmt.Println(err)
		case res.Cached:
			fmt.Printf("%s (from the cache)\n", res.JSON)
		default:
			fmt.Printf("%s\n", res.JSON)
		}
	}
	return nil
}
