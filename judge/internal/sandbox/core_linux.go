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
			err := unix.Bind(socket, &unix.SockaddrUnix{Name: fmt.Sprintf("%s-%d-%d", corePrefix, cpu, claims)})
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
