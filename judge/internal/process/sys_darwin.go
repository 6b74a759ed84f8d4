package process

import (
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// Self returns a path that runs this executable.
func Self() (string, error) { return os.Executable() }

// withCloseOnExec marks new descriptors before any fork can copy them.
func withCloseOnExec(open func() ([]int, error)) ([]int, error) {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	ends, err := open()
	if err == nil {
		unix.CloseOnExec(ends[0])
		unix.CloseOnExec(ends[1])
	}
	return ends, err
}

func pipe() ([]int, error) {
	return withCloseOnExec(func() ([]int, error) {
		ends := make([]int, 2)
		return ends, unix.Pipe(ends)
	})
}

func socketPair() ([]int, error) {
	return withCloseOnExec(func() ([]int, error) {
		ends, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM, 0)
		return ends[:], err
	})
}

func poll(fds []unix.PollFd, timeout time.Duration) (int, error) {
	if timeout < 0 {
		return unix.Poll(fds, -1)
	}
	return unix.Poll(fds, int((timeout+time.Millisecond-1)/time.Millisecond))
}

func pollOrKill(fds []unix.PollFd, timeout time.Duration, _ int, _, _ time.Duration) (bool, error) {
	_, err := poll(fds, timeout)
	return false, err
}

func processorTime(int) time.Duration { return 0 }

func botAttributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

// macOS cannot adopt orphans or look into another process, so a kill reaches
// only the bot's process group, and a timeout's detail is less exact.

func adoptOrphans() error    { return nil }
func withholdFiles()         {}
func ignoreChildStops()      {}
func children(int) []int     { return nil }
func exiting(int) bool       { return false }
func bytesInPipe(int) int    { return 0 }
func waitsForStdin(int) bool { return false }

const stackFault = unix.SIGEMT

// Nor can a keeper be a witness there, so all of a long stall is taken off the clock.

type witness struct{}

func newWitness() witness                    { return witness{} }
func (witness) look(int) time.Duration       { return -1 }
func (k *keeper) dropBoard()                 {}
func family(int) ([]int, int)                { return nil, 0 }
func reapedBy([]int) time.Duration           { return 0 }
func readingOf([]int, time.Duration) reading { return reading{} }
func spareTasks(enough int) (int, string)    { return enough, "" }

func (k *keeper) shareBoard() int {
	k.board = new(board)
	return closed
}

// These serve only the sandbox.

type stopWatcher struct{}

func (stopWatcher) check(int) func() bool { return func() bool { return true } }
func (stopWatcher) close()                {}
func yield()                              {}
