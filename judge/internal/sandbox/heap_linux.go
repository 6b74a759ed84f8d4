package sandbox

import (
	"fmt"
	"path/filepath"
	"slices"
)

// A runtime that collects garbage sizes its heap by the machine, and would
// outgrow the limit on memory before it thought of collecting. So it is told.

// heapShare is how much of the limit a heap may take. The runtime needs the rest.
func heapShare(memory int64) int64 { return memory / 4 * 3 }

// limitHeaps returns the arguments, and the environment, that tell the limit to
// the program at path and to whatever it starts.
func limitHeaps(memory int64, path string, args []string, own bool) (newArgs, env []string) {
	heap := heapShare(memory)
	env = []string{
		fmt.Sprintf("NODE_OPTIONS=--max-old-space-size=%d", heap>>20),
		fmt.Sprintf("DOTNET_GCHeapHardLimit=%#x", heap),
		// Go's is only a goal, and covers the runtime too.
		fmt.Sprintf("GOMEMLIMIT=%d", memory/8*7),
	}
	// Java announces its variable on stderr, so it gets an argument where it can.
	switch name := filepath.Base(path); {
	case name == "java" && !own:
		return slices.Insert(args, 1, fmt.Sprintf("-Xmx%dk", heap>>10)), env
	case name == "javac" && !own:
		return slices.Insert(args, 1, fmt.Sprintf("-J-Xmx%dk", heap>>10)), env
	}
	// Unlike -Xmx, these give way to a script's own larger -Xms.
	return args, append(env, fmt.Sprintf("JAVA_TOOL_OPTIONS=-XX:MaxRAMPercentage=75.0 -XX:ErgoHeapSizeLimit=%d", heap))
}
