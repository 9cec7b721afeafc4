// Package job is what the toolgen command and the program that it builds say to
// each other.
//
// The program finds a Job in its environment, registers its tools, and then
// connects to the command. That connection says that it is ready, carries MCP or
// a call, and tells it to stop by ending. Its standard output is free for tools.
package job

import (
	"github.com/toolgen/toolgen/internal/reload"
	"github.com/toolgen/toolgen/runtime/serve"
)

// Variable names the environment variable that holds the Job, as JSON.
const Variable = "TOOLGEN_JOB"

// InheritedListener is the descriptor of the socket that the command listens on.
// Clients wait in its queue while one program gives way to the next.
const InheritedListener = 3

// A Job is what the program is to do: serve HTTP, make one call, or else serve
// MCP on the connection.
type Job struct {
	// Address is where the command waits, and Secret is the first thing to send it.
	Address, Secret string

	Settings
	// KeptFields, if set, is where the dynamic fields are kept from one program to the next.
	KeptFields string
	// Reload, if set, tells the playground about the builds.
	Reload *reload.Session
	HTTP   *serve.Options
	// Inherits is set if the program has an InheritedListener.
	Inherits bool
	Call     *Call
}

// Settings set up the registry and the Run.
type Settings struct {
	Name       string
	Exact      bool
	FieldsFile string
	User       string
	Vars       map[string]any
	// Search and Page wrap the registry in those of packages toolsearch and paging.
	Search, Page bool
	// Outside has a command line or a URL for each MCP server whose tools are mixed in.
	Outside []string
}

// A Call gets its arguments over the connection, and sends its Outcome back.
type Call struct {
	Tool     string
	Approved bool
}

// An Outcome is a Call's result, or why there is none.
type Outcome struct {
	Result []byte
	Failed bool
	Error  string
}
