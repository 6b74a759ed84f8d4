package sandbox

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Where the pause is a signal, a timer that sends SIGCONT would end it. A
// timer's signal is named in memory, where a filter cannot look, yet GHC 9.0's
// runtime cannot do without timers. So the kernel asks the warden before it
// sets one, and the warden looks up what the kernel has recorded for it.

// maxTimers is how many timers a bot may make in all. The kernel counts their
// ids up to 2^31, so an id that the warden has checked never means another timer.
const maxTimers = 1 << 20

// prTimerRestoreIDs would let a process choose those ids, from Linux 6.16 on.
const prTimerRestoreIDs = 77

// timerPause follows each answer, so that a bot cannot keep the warden busy on
// another game's core.
const timerPause = time.Millisecond

// The kernel's struct seccomp_notif and struct seccomp_notif_resp.
type (
	timerRequest struct {
		id      uint64
		task, _ uint32
		call, _ uint32
		_       uint64
		args    [6]uint64
	}
	timerAnswer struct {
		id           uint64
		_            int64
		errno, flags int32
	}
)

// superviseTimers makes the processes that this thread forks ask for their
// timers. It reports false if the kernel cannot do that.
func superviseTimers() bool {
	if unix.Access("/proc/self/timers", unix.R_OK) != nil {
		return false
	}
	filter := rules{{call: unix.SYS_TIMER_CREATE, errno: askWarden}, {call: unix.SYS_TIMER_SETTIME, errno: askWarden}}.assemble()
	program := &unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	listener, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, unix.SECCOMP_FILTER_FLAG_NEW_LISTENER, uintptr(unsafe.Pointer(program)))
	if errno == 0 {
		go answerTimers(listener)
	}
	return errno == 0
}

// answerTimers never closes the listener: while it is open, the kernel lets the
// bot make none of its own, with which it could answer itself.
func answerTimers(listener uintptr) {
	for made := 0; ; time.Sleep(timerPause) {
		var request timerRequest
		_, _, errno := unix.Syscall(unix.SYS_IOCTL, listener, unix.SECCOMP_IOCTL_NOTIF_RECV, uintptr(unsafe.Pointer(&request)))
		if errors.Is(errno, unix.EINTR) || errors.Is(errno, unix.ENOENT) {
			continue
		} else if errno != 0 {
			return
		}
		var allowed bool
		if request.call == unix.SYS_TIMER_CREATE {
			made++
			allowed = made <= maxTimers
		} else {
			signal, found := signalOfTimer(newestTimers(request.task), int32(request.args[0]))
			allowed = found && signal != unix.SIGCONT
		}
		answer := timerAnswer{id: request.id, errno: -int32(unix.EPERM)}
		if allowed {
			answer.errno, answer.flags = 0, unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE
		}
		// A caller that a signal has interrupted asks again.
		_, _, _ = unix.Syscall(unix.SYS_IOCTL, listener, unix.SECCOMP_IOCTL_NOTIF_SEND, uintptr(unsafe.Pointer(&answer)))
	}
}

// newestTimers returns the kernel's list of a task's timers, up to about fifty.
func newestTimers(task uint32) string {
	f, err := os.Open(fmt.Sprintf("/proc/%d/timers", task))
	if err != nil {
		return ""
	}
	defer f.Close()
	list := make([]byte, 4096)
	n, _ := io.ReadFull(f, list) // Most lists are shorter.
	return string(list[:n])
}

// signalOfTimer finds a timer in such a list, which may be cut off anywhere.
func signalOfTimer(list string, id int32) (signal unix.Signal, found bool) {
	_, rest, _ := strings.Cut("\n"+list, fmt.Sprintf("\nID: %d\n", id))
	_, err := fmt.Sscanf(rest, "signal: %d/", &signal)
	return signal, err == nil
}
