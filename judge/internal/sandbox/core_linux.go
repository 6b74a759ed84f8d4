package sandbox

import (
	"errors"
	"fmt"
	"unsafe"

	"golang.org/x/sys/unix"
)

// corePrefix starts the name of each claim on a core.
var corePrefix = "@gavel-core"

// A Core is a claim on a processor.
type Core struct {
	CPU    int
	socket int
}

// ClaimCore picks, of the processors that this thread may use, one with the
// fewest claims. A claim is the name of an abstract socket that nothing listens
// on, so other judges on the machine see it, and it goes when its judge does.
func ClaimCore() (*Core, error) {
	var allowed unix.CPUSet
	if err := unix.SchedGetaffinity(0, &allowed); err != nil {
		return nil, fmt.Errorf("cannot list the cores: %w", err)
	}
	socket, err := unix.Socket(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, fmt.Errorf("cannot claim a core: %w", err)
	}
	for claims := 0; ; claims++ {
		for cpu := range 8 * int(unsafe.Sizeof(allowed)) {
			if !allowed.IsSet(cpu) {
				continue
			}
			err := unix.Bind(socket, claimName(cpu, claims))
			if err == nil {
				return &Core{CPU: cpu, socket: socket}, nil
			}
			if !errors.Is(err, unix.EADDRINUSE) {
				_ = unix.Close(socket)
				return nil, fmt.Errorf("cannot claim a core: %w", err)
			}
		}
	}
}

// Release gives the claim up.
func (c *Core) Release() { _ = unix.Close(c.socket) }

func claimName(cpu, claims int) *unix.SockaddrUnix {
	return &unix.SockaddrUnix{Name: fmt.Sprintf("%s-%d-%d", corePrefix, cpu, claims)}
}

// Cores is a set of processors.
type Cores struct{ set unix.CPUSet }

// Unclaimed returns the processors that this thread may use, and up to four of
// them that no bot has. The second is nil if there are none.
func Unclaimed() (allowed, unclaimed *Cores) {
	const enough = 4
	allowed, unclaimed = &Cores{}, &Cores{}
	if unix.SchedGetaffinity(0, &allowed.set) != nil {
		return allowed, nil
	}
	// Claims are taken from the lowest up, so those that come next are left alone.
	for cpu := 8*int(unsafe.Sizeof(allowed.set)) - 1; cpu >= 0 && unclaimed.set.Count() < enough; cpu-- {
		if allowed.set.IsSet(cpu) && isUnclaimed(cpu) {
			unclaimed.set.Set(cpu)
		}
	}
	if unclaimed.set.Count() == 0 {
		return allowed, nil
	}
	return allowed, unclaimed
}

// isUnclaimed tries the first two claims, since the second can outlast the first.
func isUnclaimed(cpu int) bool {
	for claims := range 2 {
		socket, err := unix.Socket(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
		if err != nil {
			return false
		}
		err = unix.Bind(socket, claimName(cpu, claims))
		if closeAll(socket); err != nil {
			return false
		}
	}
	return true
}

// Hold keeps a thread, and all that it starts, to the cores. 0 is the calling thread.
func (c *Cores) Hold(thread int) error { return unix.SchedSetaffinity(thread, &c.set) }
