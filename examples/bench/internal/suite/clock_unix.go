//go:build unix

package suite

import (
	"syscall"
	"time"
)

// cpuTime is how long the process has run, on all its threads.
func cpuTime() time.Duration {
	var usage syscall.Rusage
	check(syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
