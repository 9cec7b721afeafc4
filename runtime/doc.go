// Package runtime lists and calls tools: those that toolgen generates, and
// those built by hand.
//
// A [Registry] holds the tools. [Registry.Definitions] gives what a model is
// told, and [Registry.Call] enforces exactly that before a function runs. A
// [Hook] narrows a tool for one request, a [Run] says who is calling, and an
// idempotent tool's results are cached.
//
// The sub-packages are the ways out: to providers, MCP and HTTP.
package runtime
