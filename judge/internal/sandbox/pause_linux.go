package sandbox

import (
	"bytes"

	"golang.org/x/sys/unix"
)

// A freezer pauses a cgroup. Its zero value is none.
type freezer struct {
	control, report int // descriptors
	thaw, freeze    []byte
	// frozen is in the report once every thread has stopped.
	frozen []byte
}

func openFreezer(dir string, v2 bool) (f freezer, err error) {
	control, report := "/freezer.state", "/freezer.state"
	f.thaw, f.freeze, f.frozen = []byte("THAWED"), []byte("FROZEN"), []byte("FROZEN")
	if v2 {
		control, report = "/cgroup.freeze", "/cgroup.events"
		f.thaw, f.freeze, f.frozen = []byte("0"), []byte("1"), []byte("frozen 1")
	}
	if f.control, err = open(dir+control, unix.O_WRONLY); err == nil {
		f.report, err = open(dir+report, unix.O_RDONLY)
	}
	return f, err
}

// Freeze freezes or thaws the bot. It reports false if there is no freezer,
// and then a signal to the bot's process group holds just as well.
func (c *Cell) Freeze(frozen bool) bool {
	if c.freezer.control == 0 {
		return false
	}
	state := c.freezer.thaw
	if frozen {
		state = c.freezer.freeze
	}
	_, err := unix.Pwrite(c.freezer.control, state, 0)
	return err == nil
}

// Frozen reports whether a Freeze has taken hold. A cgroup that cannot be read
// is gone, and has nothing left to stop.
func (c *Cell) Frozen() bool {
	var report [64]byte
	n, err := unix.Pread(c.freezer.report, report[:], 0)
	return err != nil || bytes.Contains(report[:n], c.freezer.frozen)
}
