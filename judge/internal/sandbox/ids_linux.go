package sandbox

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"syscall"
)

// nobody is the user and group that root's bots run as. Root, even without
// capabilities, owns the devices and is exempt from the limit on processes.
const nobody = 65534

// idMaps map each user id and each group id that exists here to itself.
var idMaps = sync.OnceValues(func() (users, groups []syscall.SysProcIDMap) {
	return identity("/proc/self/uid_map"), identity("/proc/self/gid_map")
})

func identity(file string) (ranges []syscall.SysProcIDMap) {
	data, _ := os.ReadFile(file) // Without it, bubblewrap will say what is wrong.
	for line := range strings.Lines(string(data)) {
		var first, outside, size int
		if _, err := fmt.Sscan(line, &first, &outside, &size); err == nil {
			ranges = append(ranges, syscall.SysProcIDMap{ContainerID: first, HostID: first, Size: size})
		}
	}
	return ranges
}

// canBecomeNobody is false for an ordinary user, and for one that is root only
// in a namespace of its own.
func canBecomeNobody() bool {
	hasNobody := func(m syscall.SysProcIDMap) bool { return m.HostID <= nobody && nobody-m.HostID < m.Size }
	users, groups := idMaps()
	return os.Geteuid() == 0 && slices.ContainsFunc(users, hasNobody) && slices.ContainsFunc(groups, hasNobody)
}

// MapIDs has root start a process in a new user namespace that holds every id.
// Bubblewrap's own would hold only root's.
func MapIDs(attr *syscall.SysProcAttr) {
	attr.Cloneflags |= syscall.CLONE_NEWUSER
	attr.UidMappings, attr.GidMappings = idMaps()
	attr.GidMappingsEnableSetgroups = true
}
