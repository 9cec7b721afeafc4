package main

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"
)

// versionLine names the module version that this program was built from.
func versionLine() string {
	var version string
	if info, ok := debug.ReadBuildInfo(); ok {
		version = cmp.Or(info.Main.Replace, &info.Main).Version
	}
	return fmt.Sprintf("toolgen %s %s %s/%s", cmp.Or(version, "(devel)"), runtime.Version(), runtime.GOOS, runtime.GOARCH)
}
