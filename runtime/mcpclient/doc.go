// Package mcpclient brings the tools of another MCP server into a registry, so that
// hooks, validation, approvals, the cache, search and every way out apply to them.
//
// [Connect] keeps a server's tools in a registry while the server changes them, stops
// and starts again. [Tools] gives them once, from a session that the application keeps.
package mcpclient
