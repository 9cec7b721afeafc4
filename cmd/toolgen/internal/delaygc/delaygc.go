// Package delaygc lets the heap reach 64 MiB, which most runs never do, before garbage is collected.
//
// It is a package with no dependencies so that it takes effect early. By the time that main
// starts, the other packages have allocated enough for a collection.
package delaygc

import (
	"runtime"
	"runtime/debug"
)

func init() {
	original := debug.SetGCPercent(1600)
	// The first collection frees this object, and its cleanup restores the setting.
	runtime.AddCleanup(new([32]byte), func(percent int) { debug.SetGCPercent(percent) }, original)
}
