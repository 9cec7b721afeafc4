//go:build !unix

package mcpserver

import (
	"os"
	"sync"
)

// claimStdout returns standard output, and points os.Stdout at standard error.
var claimStdout = sync.OnceValues(func() (*os.File, error) {
	out := os.Stdout
	os.Stdout = os.Stderr
	return out, nil
})
