// Package version says which build of gavel this is.
package version

import "runtime/debug"

// String returns the version that the Go toolchain stamped on the build, which
// holds the commit's time and hash. It is "devel" when there is none, as under
// "go run".
func String() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}
