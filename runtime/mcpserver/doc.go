// Package mcpserver serves a registry's tools over the Model Context Protocol,
// on the official Go SDK.
//
// [Handler] serves streamable HTTP and [ServeStdio] standard input and output.
// [NewServer] gives the SDK's server, for other transports or features, and
// [AddTools] and [HandlerFor] add the tools to a server that already exists.
//
// # The way of a request
//
//  1. A transport takes in the text: a line of a stream (stream.go), or the body of
//     a POST whose caller and session have been checked (http.go, admit.go, session.go, post.go).
//  2. The message is read once. A request enters its client's table of open requests,
//     which counts its memory and lets a cancellation find it (requests.go).
//  3. A plain tools/call or tools/list is answered directly (direct.go). The SDK parses
//     a message several times, which would make a call five to thirty times as slow.
//  4. Any other request goes to the SDK under an alias (sdkrequest.go), through
//     transport.go or forward.go. The SDK has a placeholder for each tool (placeholders.go),
//     whose handler leads back here.
//  5. Both paths meet in call.go, which calls the registry, and in list.go. A running
//     tool reaches the client through progress.go and elicit.go.
//  6. The result is put in MCP's form (result.go, blocks.go), the request leaves its table, and
//     the response is written (lines.go, output.go).
//
// On one of the SDK's own transports, a request starts at the placeholder.
package mcpserver
