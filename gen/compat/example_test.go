package compat_test

import (
	"fmt"
	"log"

	"github.com/toolgen/toolgen/gen/compat"
)

func ExampleCompare() {
	before, err := compat.ReadSnapshot("old.json", []byte(`[{"name":"search","inputSchema":{"properties":{"limit":{"maximum":100}}}}]`))
	if err != nil {
		log.Fatal(err)
	}
	after, err := compat.ReadSnapshot("new.json", []byte(`[{"name":"search","inputSchema":{"properties":{"limit":{"maximum":50}}}}]`))
	if err != nil {
		log.Fatal(err)
	}
	changes, err := compat.Compare(before, after)
	if err != nil {
		log.Fatal(err)
	}
	for _, c := range changes {
		fmt.Println(c.Breaking, c)
	}
	// Output: true new.json:1:2: search: parameter limit is narrower: maximum went from 100 to 50
}
