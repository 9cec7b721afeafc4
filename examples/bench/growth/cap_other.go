//go:build !linux

package main

import (
	"errors"
	"time"
)

func capMemory(uint64) error { return errors.New("only Linux enforces the cap on memory") }

func usage() (cpu time.Duration, peak int64) { return 0, 0 }
