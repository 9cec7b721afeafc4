// Calibrate compares the token estimate with the o200k tokenizer, or fits its costs anew.
//
//	go run ./cmd/calibrate FILE...
//	go run ./cmd/calibrate -fit ../../internal/tokens/costs.go FILE...
//
// Each file holds texts of one kind, as a JSON string on each line. Generated
// results are added to them, from one seed for fitting and another for comparing.
// Compare on other files than those that were fitted.
package main

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"

	"github.com/toolgen/toolgen/e2e/tokens/internal/o200k"
	"github.com/toolgen/toolgen/e2e/tokens/internal/samples"
	"github.com/toolgen/toolgen/internal/tokens"
)

// A corpus is texts of one kind.
type corpus struct {
	kind  string
	texts []string
}

func main() {
	log.SetFlags(0)
	output := flag.String("fit", "", "fit the costs, and write them to this Go `file`")
	flag.Parse()

	var corpora []corpus
	for _, path := range flag.Args() {
		c, err := read(path)
		if err != nil {
			log.Fatal(err)
		}
		corpora = append(corpora, c)
	}
	if *output == "" {
		compare(append(corpora, generated(1)...))
		return
	}
	if err := writeCosts(*output, fit(append(corpora, generated(2)...))); err != nil {
		log.Fatal(err)
	}
}

func read(path string) (corpus, error) {
	c := corpus{kind: filepath.Base(path)}
	data, err := os.ReadFile(path) //nolint:gosec // the user names the file
	if err != nil {
		return c, err
	}
	for line := range bytes.Lines(data) {
		var text string
		if err := json.Unmarshal(line, &text); err != nil {
			return c, fmt.Errorf("%s:%d: %w", path, len(c.texts)+1, err)
		}
		c.texts = append(c.texts, text)
	}
	if c.texts == nil {
		return c, fmt.Errorf("%s has no texts", path)
	}
	return c, nil
}

func generated(seed uint64) (corpora []corpus) {
	random := rand.New(rand.NewPCG(seed, 0)) //nolint:gosec // samples must repeat
	for _, kind := range slices.Sorted(maps.Keys(samples.Kinds)) {
		c := corpus{kind: kind}
		for range 40 {
			c.texts = append(c.texts, samples.Result(random, kind))
		}
		corpora = append(corpora, c)
	}
	return corpora
}

func compare(corpora []corpus) {
	for _, c := range corpora {
		var errors o200k.Errors
		for _, text := range c.texts {
			errors.Add(tokens.Estimate(text), text)
		}
		fmt.Printf("%-26s %s\n", c.kind, &errors)
	}
}
