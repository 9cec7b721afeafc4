package gen_test

import (
	"context"
	"fmt"
	"log"
	"path/filepath"

	"github.com/toolgen/toolgen/gen"
)

func ExampleLoad() {
	pkgs, err := gen.Load(context.Background(), gen.Config{}, "./testdata/greet")
	if err != nil {
		log.Fatal(err)
	}
	for _, tool := range pkgs[0].Tools {
		fmt.Printf("%s %s\n", tool.Name, tool.InputSchema)
	}
	changes, err := pkgs[0].Changes()
	if err != nil {
		log.Fatal(err)
	}
	for _, change := range changes { // change.Apply would write it
		fmt.Println(filepath.Base(change.Path), "is", change.State())
	}
	// Output:
	// greet {"type":"object","properties":{"name":{"type":"string","description":"Who to greet."}},"required":["name"],"additionalProperties":false}
	// tools_gen.go is missing
}
