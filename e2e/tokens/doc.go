// Package tokens holds the tests and benchmarks that need a real tokenizer: of
// the token estimate, and of what tool search saves.
package tokens
