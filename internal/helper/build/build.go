// Package build names the running binary.
package build

import (
	"cmp"
	"runtime/debug"
)

// release is set by the linker in a release's archives.
var release string

// Version is the release, or else the commit that Go noted.
func Version() string {
	var noted string
	if info, ok := debug.ReadBuildInfo(); ok {
		noted = info.Main.Version
	}
	return cmp.Or(release, noted, "(devel)")
}
