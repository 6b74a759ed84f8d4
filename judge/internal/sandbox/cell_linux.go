package sandbox

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"

	"golang.org/x/sys/unix"
)

const self = "/proc/self/exe"

// The limits that are the same for every bot.
const (
	// maxTasks counts processes and threads together.
	maxTasks = 128
	// maxFiles is how many files a process may have open.
	maxFiles    = 1024
	scratchSize = 64 << 20
)

// scratch is a bot's home, and its folder for temporary files.
const scratch = "/tmp"

// startSeconds is how many seconds a sandbox may take to start.
const startSeconds = 60

// A Cell is the judge's side of one sandbox, for one start of one program. Its
// life is New, Open, starting the Launch, Launched, Start, and Close once all
// its processes are dead. It is not safe for concurrent use.
type Cell struct {
	spec        *Spec
	config      wardenConfig
	view        view
	bubblewrap  string
	hierarchies []hierarchy
	cgroups     []string // one in each hierarchy

	// Descriptors, of which 0 is none.
	socket, memoryEvents int
	passed               []int // to the Launch
	freezer              freezer

	status            uint32
	ended, overMemory bool
	unsaved           unix.Errno
}

// New plans a sandbox. It makes nothing yet.
func New(spec *Spec, program Program) (*Cell, error) {
	if architecture().audit == 0 {
		return nil, fmt.Errorf("it has no system call filter for %s processors: use amd64, arm64 or riscv64", runtime.GOARCH)
	}
	c := &Cell{spec: spec, config: wardenConfig{watchedMemory: spec.Memory, pauseBySignal: true, asNobody: canBecomeNobody()}}
	var err error
	if c.bubblewrap, err = exec.LookPath("bwrap"); err != nil {
		return nil, ErrNoBubblewrap
	}
	if c.hierarchies, err = granted(); err != nil {
		return nil, err
	}
	name := fmt.Sprintf("gavel-%d-%08x", os.Getpid(), rand.Uint32())
	for _, h := range c.hierarchies {
		c.cgroups = append(c.cgroups, filepath.Join(h.dir, name))
	}
	return c, c.planView(program)
}

// Cgroups returns the folders that Open will make, so that they can be
// removed even if the judge is killed.
func (c *Cell) Cgroups() []string { return c.cgroups }

// Open makes the cell's cgroups, and says how to start it with these standard
// files for the bot.
func (c *Cell) Open(standard []int) (Launch, error) {
	ends, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_SEQPACKET|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return Launch{}, fmt.Errorf("cannot make a socket: %w", err)
	}
	c.socket, c.passed = ends[0], []int{ends[1]}
	launch := Launch{Files: append([]int{ends[1], ends[1], ends[1]}, standard...), MapIDs: c.config.asNobody}
	err = errors.Join(
		unix.SetsockoptInt(c.socket, unix.SOL_SOCKET, unix.SO_PASSCRED, 1),
		unix.SetsockoptTimeval(c.socket, unix.SOL_SOCKET, unix.SO_RCVTIMEO, &unix.Timeval{Sec: startSeconds}))
	if err != nil {
		return launch, err
	}
	if err := c.openCgroups(&launch); err != nil {
		return launch, fmt.Errorf("cannot make a cgroup (set %s=off to do without): %w", cgroupsSetting, err)
	}
	scratchBytes := int64(scratchSize)
	if c.spec.Workspace != "" {
		scratchBytes, c.config.workspacePath, c.config.workspaceSize = c.spec.Memory, c.spec.Workspace, c.spec.Memory
		if c.config.workspace, err = c.passFile(&launch, c.spec.Workspace, unix.O_DIRECTORY); err != nil {
			return launch, err
		}
	}
	warden, err := c.showWarden(&launch)
	launch.Args = slices.Concat(
		[]string{c.bubblewrap, "--unshare-pid", "--unshare-net", "--unshare-ipc", "--unshare-uts", "--hostname", "sandbox", "--as-pid-1", "--die-with-parent"},
		c.privileges(), devices(c.config.watchedMemory > 0), c.view.mounts(scratchBytes), warden, c.masks(),
		[]string{"--remount-ro", "/proc", "--remount-ro", "/", "--chdir", "/", "--", wardenPath}, c.config.encode())
	return launch, err
}

// privileges are the warden's. The bot gets none of them.
func (c *Cell) privileges() []string {
	args := []string{"--cap-drop", "ALL"}
	if !c.config.asNobody {
		return append(args, "--unshare-user")
	}
	for _, capability := range []string{"SETUID", "SETGID", "CHOWN", "KILL", "DAC_OVERRIDE", "SYS_PTRACE"} {
		args = append(args, "--cap-add", "CAP_"+capability)
	}
	return args
}

func (c *Cell) masks() []string {
	if c.config.readAll {
		return procMasks()
	}
	return nil
}

// showWarden shows this executable. If its file has been replaced or deleted,
// as by an upgrade during a contest, the running one is copied in.
func (c *Cell) showWarden(launch *Launch) ([]string, error) {
	path, _ := os.Readlink(self)
	running, _ := os.Stat(self)
	if onDisk, err := os.Stat(path); err == nil && os.SameFile(running, onDisk) {
		return []string{"--dir", filepath.Dir(wardenPath), "--ro-bind", path, wardenPath}, nil
	}
	fd, err := c.passFile(launch, self, unix.O_RDONLY)
	return []string{"--perms", "0555", "--file", strconv.Itoa(fd), wardenPath}, err
}

func (c *Cell) openCgroups(launch *Launch) (err error) {
	v1 := c.config.cgroupsV1[:]
	for i, h := range c.hierarchies {
		dir := c.cgroups[i]
		if err := h.create(dir, c.spec.Memory); err != nil {
			return err
		}
		events := "memory.events"
		if h.v2 {
			c.config.cgroupV2, err = c.passFile(launch, dir, unix.O_DIRECTORY)
		} else {
			events = "memory.oom_control"
			// Moving one thread, unlike a process, does not stall the machine's forks.
			v1[0], err = c.passFile(launch, dir+"/tasks", unix.O_WRONLY)
			v1 = v1[1:]
		}
		if h.memory && err == nil {
			c.config.watchedMemory = 0
			c.memoryEvents, err = open(filepath.Join(dir, events), unix.O_RDONLY)
		}
		if h.freezer && err == nil {
			c.config.pauseBySignal = false
			c.freezer, err = openFreezer(dir, h.v2)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// passFile opens a file for the launch, and returns its number there.
func (c *Cell) passFile(launch *Launch, path string, flags int) (int, error) {
	fd, err := open(path, flags)
	if err != nil {
		return 0, err
	}
	c.passed, launch.Files = append(c.passed, fd), append(launch.Files, fd)
	return len(launch.Files) - 1, nil
}

func open(path string, flags int) (int, error) {
	fd, err := unix.Open(path, flags|unix.O_CLOEXEC, 0)
	if err != nil {
		return 0, &os.PathError{Op: "open", Path: path, Err: err}
	}
	return fd, nil
}

// Status returns the bot's wait status, if it is known to have ended.
func (c *Cell) Status() (status uint32, ok bool) {
	c.readReports()
	return c.status, c.ended
}

// WorkspaceError says why the workspace of a program that has ended was not
// saved, although it succeeded. Its status then reads as a failure.
func (c *Cell) WorkspaceError() error {
	switch c.readReports(); c.unsaved {
	case 0:
		return nil
	case unix.EFBIG:
		return ErrWorkspaceTooLarge
	}
	return fmt.Errorf("cannot write what was built to %s: %w", c.spec.Workspace, c.unsaved)
}

// OverMemory reports whether any of the bot was killed for its use of memory.
func (c *Cell) OverMemory() bool {
	if c.memoryEvents == 0 {
		c.readReports()
		return c.overMemory
	}
	var events [256]byte
	n, _ := unix.Pread(c.memoryEvents, events[:], 0)
	_, kills, found := bytes.Cut(events[:max(n, 0)], []byte("\noom_kill "))
	return found && !bytes.HasPrefix(kills, []byte("0"))
}

// Close removes what Open made.
func (c *Cell) Close() {
	c.Freeze(false)
	closeAll(append(c.passed, c.socket, c.freezer.control, c.freezer.report, c.memoryEvents)...)
	RemoveCgroups(c.cgroups)
}

func closeAll(fds ...int) {
	for _, fd := range fds {
		if fd != 0 {
			_ = unix.Close(fd)
		}
	}
}
