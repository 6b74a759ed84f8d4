package sandbox

import (
	"fmt"
	"os"
)

// Other tests on the machine must not sway which cores these get.
func init() { corePrefix = fmt.Sprint("@gavel-test-", os.Getpid()) }

// Granted returns the folders in which cells' cgroups are made, and whether
// there is a freezer and a memory controller among them.
func Granted() (dirs []string, freezer, memory bool) {
	all, _ := granted()
	for _, h := range all {
		dirs, freezer, memory = append(dirs, h.dir), freezer || h.freezer, memory || h.memory
	}
	return dirs, freezer, memory
}
