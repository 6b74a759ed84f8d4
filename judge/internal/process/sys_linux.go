package process

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Self returns a path that runs this executable, even after its file has been
// replaced or deleted.
func Self() (string, error) { return "/proc/self/exe", nil }

func pipe() ([]int, error) {
	ends := make([]int, 2)
	return ends, unix.Pipe2(ends, unix.O_CLOEXEC)
}

func socketPair() ([]int, error) {
	ends, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	return ends[:], err
}

const stackFault = unix.SIGSTKFLT

// poll waits without end if the timeout is negative.
func poll(fds []unix.PollFd, timeout time.Duration) (int, error) {
	if timeout < 0 {
		return unix.Ppoll(fds, nil, nil)
	}
	wait := unix.NsecToTimespec(int64(timeout))
	return unix.Ppoll(fds, &wait, nil)
}

func bytesInPipe(fd int) int {
	n, _ := unix.IoctlGetUint32(fd, unix.TIOCINQ)
	return int(n)
}

func adoptOrphans() error { return unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) }

// withholdFiles keeps from bots the files that the judge itself inherited, such
// as a lock or a pipe whose reader waits for its end. Old kernels cannot.
func withholdFiles() { _ = unix.CloseRange(keeperSocket, math.MaxInt32, unix.CLOSE_RANGE_CLOEXEC) }

func botAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: unix.SIGKILL}
}

// ignoreChildStops adds SA_NOCLDSTOP to the runtime's handler, so that pausing
// and resuming a bot does not wake its keeper twice a turn. Failing to is only
// slower.
func ignoreChildStops() {
	const noChildStop, maskBytes = 1, 8
	var action struct {
		handler, flags uintptr
		rest           [4]uint64
	}
	_, _, errno := unix.RawSyscall6(unix.SYS_RT_SIGACTION, uintptr(unix.SIGCHLD), 0, uintptr(unsafe.Pointer(&action)), maskBytes, 0, 0)
	if errno == 0 {
		action.flags |= noChildStop
		_, _, _ = unix.RawSyscall6(unix.SYS_RT_SIGACTION, uintptr(unix.SIGCHLD), uintptr(unsafe.Pointer(&action)), 0, maskBytes, 0, 0)
	}
}

// threads returns the /proc folder of each thread of a process.
func threads(pid int) []string {
	dir := "/proc/" + strconv.Itoa(pid) + "/task/"
	entries, _ := os.ReadDir(dir) // A process that has gone has no threads.
	paths := make([]string, len(entries))
	for i, e := range entries {
		paths[i] = dir + e.Name()
	}
	return paths
}

// walk visits some processes and their descendants, each with its threads.
func walk(pids []int, visit func(pid int, threads []string)) {
	// Outside the sandbox, a bot could fork faster than this follows.
	const most = 1024
	for i := 0; i < min(len(pids), most); i++ {
		own := threads(pids[i])
		visit(pids[i], own)
		pids = append(pids, childrenOf(pids[i], own)...)
	}
}

// family returns a process and its descendants, and how many threads they have.
func family(root int) (pids []int, threads int) {
	walk([]int{root}, func(pid int, own []string) { pids, threads = append(pids, pid), threads+len(own) })
	return pids, threads
}

var listsChildren = sync.OnceValue(func() bool {
	_, err := os.Stat("/proc/thread-self/children")
	return err == nil
})

func children(pid int) []int { return childrenOf(pid, threads(pid)) }

func childrenOf(pid int, threads []string) []int {
	if !listsChildren() {
		return childrenByScan(pid)
	}
	var pids []int
	for _, thread := range threads {
		list, _ := os.ReadFile(thread + "/children")
		for field := range strings.FieldsSeq(string(list)) {
			if child, err := strconv.Atoi(field); err == nil {
				pids = append(pids, child)
			}
		}
	}
	return pids
}

// childrenByScan serves kernels built without CONFIG_PROC_CHILDREN.
func childrenByScan(parent int) []int {
	entries, _ := os.ReadDir("/proc")
	var pids []int
	for _, e := range entries {
		pid, err := strconv.Atoi(e.Name())
		if err != nil {
			continue
		}
		fields := statusFields("/proc/" + e.Name())
		if len(fields) > 1 && fields[1] == strconv.Itoa(parent) {
			pids = append(pids, pid)
		}
	}
	return pids
}

// waitsForStdin reports whether some thread in the tree is blocked reading
// its stdin while none is running. It looks at few enough to be quick.
func waitsForStdin(pid int) bool {
	const most = 64
	running := func(dir string) bool { return slices.Index(statusFields(dir), "R") == 0 }
	// The kill waits for this, and most late bots are busy in their first thread.
	if running(fmt.Sprintf("/proc/%d/task/%[1]d", pid)) {
		return false
	}
	var all []string
	for queue := []int{pid}; len(queue) > 0; queue = append(queue[1:], children(queue[0])...) {
		for _, thread := range threads(queue[0]) {
			if all = append(all, thread); len(all) > most || running(thread) {
				return false
			}
		}
	}
	// Reading a thread's system call can take a tick of the kernel's clock,
	// so it is left until the bot is known to be using no processor.
	return slices.ContainsFunc(all, func(thread string) bool {
		call, _ := os.ReadFile(thread + "/syscall")
		return strings.HasPrefix(string(call), strconv.Itoa(unix.SYS_READ)+" 0x0 ")
	})
}

// exiting reports whether a process has begun to exit, or is gone.
func exiting(pid int) bool {
	const flagsAt, exitingFlag = 6, 0x4 // PF_EXITING
	fields := statusFields("/proc/" + strconv.Itoa(pid))
	if len(fields) <= flagsAt {
		return true
	}
	flags, _ := strconv.ParseUint(fields[flagsAt], 10, 64)
	return flags&exitingFlag != 0
}

// statusFields returns what follows the name, which may hold anything, in a
// /proc folder's stat: the state, the parent, and so on.
func statusFields(dir string) []string {
	stat, _ := os.ReadFile(dir + "/stat")
	return strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
}
