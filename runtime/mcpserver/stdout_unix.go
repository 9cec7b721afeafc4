//go:build unix

package mcpserver

import (
	"os"
	"sync"

	"golang.org/x/sys/unix"
)

// claimStdout returns standard output, and gives its descriptor to standard
// error: loggers that hold the old os.Stdout, and child processes, follow too.
var claimStdout = sync.OnceValues(func() (*os.File, error) {
	fd, err := unix.FcntlInt(uintptr(unix.Stdout), unix.F_DUPFD_CLOEXEC, 3)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(fd), "stdout"), unix.Dup2(unix.Stderr, unix.Stdout)
})
