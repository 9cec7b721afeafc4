package main

import (
	"context"
	"math/big"
	"reflect"
	"strings"

	"github.com/toolgen/toolgen/runtime"
)

//go:generate go tool toolgen

// Table keeps rows of words.
//
//toolgen:tool
//toolgen:param rows description="The rows."
func Table(rows [][]string) { kept = rows }

// Anything keeps any value.
//
//toolgen:tool
//toolgen:param rows description="The value."
func Anything(rows any) { kept = rows }

// Floats returns its numbers.
//
//toolgen:tool
//toolgen:param rows description="The numbers."
func Floats(rows []*big.Float) []*big.Float { return rows }

// Fractions returns its numbers.
//
//toolgen:tool
//toolgen:param rows description="The numbers."
func Fractions(rows []*big.Rat) []*big.Rat { return rows }

// A Node is part of a tree.
type Node struct {
	Text string `json:"text"` // What it says.
	// The nodes below it.
	//toolgen:field uniqueItems
	Kids []Node `json:"kids,omitempty"`
}

// Tree keeps a tree.
//
//toolgen:tool
func Tree(root Node) { kept = root }

// Order orders a product.
//
// Args:
//
//	product: Which.
//	amount: How many.
//
//toolgen:tool
func Order(product string, amount int) int { return amount }

// Classify labels a text.
//
// Args:
//
//	language: Of the text.
//	text: The text.
//
//toolgen:tool idempotent
func Classify(language, text string) string { return "spam" }

// An Upload is a file that the application provides.
type Upload struct{ Name, Text string }

// Length measures the upload.
//
//toolgen:tool idempotent
//toolgen:param upload inject
func Length(upload Upload) int { return len(upload.Text) }

// Kind names a type.
//
//toolgen:tool idempotent
//toolgen:param kind inject
func Kind(kind reflect.Type) string { return kind.String() }

// Dump returns a long text.
//
//toolgen:tool idempotent=shared
//toolgen:param size description="In bytes."
func Dump(size int) string { return strings.Repeat("x", size) }

// Wipe needs approval.
//
//toolgen:tool confirm
func Wipe() {}

// Ping answers.
//
//toolgen:tool
func Ping() string { return "pong" }

var crawling = make(chan struct{}, 2)

// Crawl reports on each page.
//
//toolgen:tool idempotent=shared
//toolgen:param pages description="How many."
func Crawl(ctx context.Context, pages int) int {
	crawling <- struct{}{}
	message := strings.Repeat("x", 1000)
	for page := range pages {
		runtime.ReportProgress(ctx, runtime.Progress{Done: float64(page), Message: message})
	}
	return pages
}
