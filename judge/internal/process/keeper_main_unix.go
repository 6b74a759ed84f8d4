//go:build unix

package process

import (
	"errors"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/gavel-judge/gavel/internal/sched"
	"github.com/gavel-judge/gavel/judge/internal/sandbox"
)

// keeperSocket is the keeper's end of its socket to the judge.
const keeperSocket = 3

// keeperBoard is its descriptor of the board.
const keeperBoard = 4

// A keeper runs during initialisation. That skips the start-up of most other
// packages, and it holds the main thread, which matters because a child's
// parent-death signal fires when the thread that started it ends.
func init() {
	if len(os.Args) == 1 && os.Args[0] == keeperName {
		keep()
		os.Exit(0)
	}
}

// A tree is the bot that a keeper has started, and all its descendants.
type tree struct {
	pid    int // 0 when there is none
	exited bool
	status unix.WaitStatus
	// cgroups are the judge's to remove, for as long as it lives.
	cgroups []string
}

// keep serves the judge's orders until its socket closes.
func keep() {
	unix.CloseOnExec(keeperSocket)
	unix.CloseOnExec(keeperBoard)
	withholdFiles()
	defer sched.Punctual()()
	leaveTerminal()
	wake, err := wakeOnSignals()
	if err != nil || adoptOrphans() != nil {
		return
	}
	var t tree
	defer func() {
		t.kill()
		sandbox.RemoveCgroups(t.cgroups)
	}()
	for w := newWitness(); ; {
		fds := []unix.PollFd{{Fd: keeperSocket, Events: unix.POLLIN}, {Fd: int32(wake), Events: unix.POLLIN}}
		if _, err := poll(fds, w.look(t.pid)); err != nil {
			continue
		}
		if fds[1].Revents != 0 {
			_, _ = unix.Read(wake, make([]byte, 64))
			if t.reap(); t.exited {
				t.kill()
			}
		}
		if fds[0].Revents != 0 && !t.obey() {
			return
		}
	}
}

// wakeOnSignals returns a pipe that becomes readable when a child has exited.
// Signals that would end the keeper are caught rather than ignored, because
// bots would inherit their being ignored.
func wakeOnSignals() (int, error) {
	ends, err := pipe()
	if err != nil {
		return 0, err
	}
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, unix.SIGCHLD, unix.SIGINT, unix.SIGTERM, unix.SIGHUP, unix.SIGQUIT,
		// The runtime answers these with an exit status, which would pass for a failure of its own.
		unix.SIGABRT, unix.SIGILL, unix.SIGTRAP, unix.SIGSYS, unix.SIGBUS, unix.SIGFPE, unix.SIGSEGV, stackFault)
	ignoreChildStops()
	go func() {
		for range signals {
			_, _ = unix.Write(ends[1], []byte{0})
		}
	}()
	return ends[0], nil
}

// leaveTerminal keeps bots from the judge's terminal. A new session would do
// that too, but the scheduler would then weigh it as much as all the judge's,
// whatever its priority.
func leaveTerminal() {
	if tty, err := unix.Open("/dev/tty", unix.O_RDWR|unix.O_NOCTTY|unix.O_CLOEXEC, 0); err == nil {
		_ = unix.IoctlSetInt(tty, unix.TIOCNOTTY, 0)
		_ = unix.Close(tty)
	}
}

// obey carries out one order, or reports that the judge has gone.
func (t *tree) obey() bool {
	head, control := make([]byte, frameSize), make([]byte, unix.CmsgSpace(maxFiles*4))
	n, controlSize, _, _, err := unix.Recvmsg(keeperSocket, head, control, 0)
	if errors.Is(err, unix.EINTR) {
		return true
	}
	if err != nil || n == 0 || readFull(keeperSocket, head[n:]) != nil {
		return false
	}
	kind, size := unframe(head)
	if kind == orderKill {
		t.kill()
	}
	if kind == orderKill || kind == orderLook {
		return true
	}
	body := make([]byte, size)
	if readFull(keeperSocket, body) != nil {
		return false
	}
	if kind == orderMind {
		t.cgroups = strings.Split(string(body), "\x00")
		return true
	}
	messages, err := unix.ParseSocketControlMessage(control[:controlSize])
	if err != nil || len(messages) != 1 {
		return false
	}
	files, err := unix.ParseUnixRights(&messages[0])
	if err != nil {
		return false
	}
	t.start(decodeCommand(body), files, kind == orderStartMapped)
	return true
}

func (t *tree) start(command Command, files []int, mapIDs bool) {
	attr := &syscall.ProcAttr{Dir: command.Dir, Env: command.Env, Sys: botAttributes()}
	if mapIDs {
		sandbox.MapIDs(attr.Sys)
	}
	for _, fd := range files {
		unix.CloseOnExec(fd)
		attr.Files = append(attr.Files, uintptr(fd))
	}
	pid, err := syscall.ForkExec(command.Path, command.Args, attr)
	// A file that was just written is busy for as long as any process that
	// was forked meanwhile has not yet called exec.
	for pause := time.Millisecond; errors.Is(err, unix.ETXTBSY) && pause < 2*time.Second; pause *= 2 {
		time.Sleep(pause)
		pid, err = syscall.ForkExec(command.Path, command.Args, attr)
	}
	closeAll(files)
	if err != nil {
		errno := unix.EINVAL
		errors.As(err, &errno)
		report(reportRefused, uint32(errno))
		return
	}
	*t = tree{pid: pid, cgroups: t.cgroups}
	report(reportStarted, uint32(pid))
}

// reap collects the children that have exited, and reports whether any is left.
func (t *tree) reap() bool {
	for {
		pid, err := t.wait(unix.WNOHANG)
		if pid <= 0 {
			return !errors.Is(err, unix.ECHILD)
		}
	}
}

func (t *tree) wait(options int) (int, error) {
	var status unix.WaitStatus
	pid, err := unix.Wait4(-1, &status, options, nil)
	if pid == t.pid && pid > 0 {
		t.exited, t.status = true, status
	}
	return pid, err
}

// kill kills every descendant. Killing a child hands its own children to the
// keeper, so it goes on until it has no child at all.
func (t *tree) kill() {
	if t.pid == 0 {
		return
	}
	_ = unix.Kill(-t.pid, unix.SIGKILL)
	if !t.exited {
		_ = unix.Kill(t.pid, unix.SIGKILL)
	}
	sandbox.Thaw(t.cgroups)
	for t.reap() {
		orphans := children(os.Getpid())
		for _, pid := range orphans {
			// The group goes too, so that forking cannot outrun this loop.
			if group, err := unix.Getpgid(pid); err == nil && group == pid {
				_ = unix.Kill(-pid, unix.SIGKILL)
			}
			_ = unix.Kill(pid, unix.SIGKILL)
		}
		if len(orphans) > 0 || !t.exited {
			_, _ = t.wait(0)
		}
	}
	report(reportGone, uint32(t.status))
	*t = tree{cgroups: t.cgroups}
}

func report(kind, value uint32) {
	// If the judge has gone, the next read of its socket says so.
	_, _ = unix.Write(keeperSocket, frame(kind, value))
}
