package sandbox

import (
	"os"
	"path/filepath"
)

// dotnetSettings let .NET start. Its diagnostics would listen for a debugger,
// and its guard for compiled code needs memfd_create and a file of 2 TiB.
var dotnetSettings = []string{"DOTNET_EnableDiagnostics=0", "DOTNET_EnableWriteXorExecute=0"}

// showDotnet shows the installation of .NET that a program is the host of, if
// it is. The host has no bin folder, but stands at the top.
func (v *view) showDotnet(program string) {
	root := filepath.Dir(program)
	if filepath.Base(program) != "dotnet" || len(glob(root, "host/fxr")) == 0 {
		return
	}
	v.dotnetRoot = root
	for _, part := range []string{"dotnet", "host", "shared", "sdk", "sdk-manifests", "packs"} {
		for _, path := range glob(root, part) {
			v.show(path)
		}
	}
	// Conda's build finds ICU and the C++ library in the folder around it.
	if lib := filepath.Dir(root); len(glob(filepath.Dir(lib), "conda-meta")) > 0 {
		v.show(lib)
	}
}

// needsDotnet reports whether a program is the launcher that .NET builds for an
// application, which looks for the runtime by itself.
func needsDotnet(program string) bool {
	_, err := os.Stat(program + ".runtimeconfig.json")
	return err == nil
}
