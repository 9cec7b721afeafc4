package main

import (
	"syscall"
	"time"
)

// capMemory limits the process's private writable memory, which holds Go's heap and stacks.
func capMemory(bytes uint64) error {
	return syscall.Setrlimit(syscall.RLIMIT_DATA, &syscall.Rlimit{Cur: bytes, Max: bytes})
}

// usage returns the process's time on processors so far, and the most memory that it has had resident.
func usage() (cpu time.Duration, peak int64) {
	var u syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &u)                               // it fails only for another first argument
	return time.Duration(u.Utime.Nano() + u.Stime.Nano()), int64(u.Maxrss) << 10 //nolint:unconvert // it has 32 bits on some systems
}
