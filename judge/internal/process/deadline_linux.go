package process

import (
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// The runtime promises to keep these two: see go.dev/issue/67401.
//
//go:linkname entersyscall runtime.entersyscall
func entersyscall()

//go:linkname exitsyscall runtime.exitsyscall
func exitsyscall()

// processorClock is the clock that clock_getcpuclockid(3) gives.
func processorClock(pid int) int32 {
	const exact = 2 // CPUCLOCK_SCHED
	return int32(^pid<<3 | exact)
}

// processorTime returns what all of a process's threads have used, or 0.
func processorTime(pid int) time.Duration {
	var used unix.Timespec
	_ = unix.ClockGettime(processorClock(pid), &used)
	return time.Duration(used.Nano())
}

// pollOrKill is poll, but if nothing is ready when the time is up, and pid's
// processorTime has passed busy, it kills pid's group.
//
// On the way back from a system call Go's scheduler wakes other threads, and a
// busy bot can then have the core for a whole tick. So to the runtime, the poll
// and the kill are one system call.
func pollOrKill(fds []unix.PollFd, timeout time.Duration, pid int, busy time.Duration) (killed bool, err error) {
	wait := unix.NsecToTimespec(int64(timeout))
	signal, errno := rawPollOrKill(&fds[0], len(fds), &wait, pid, processorClock(pid), int64(busy))
	if errno != 0 {
		return false, errno
	}
	return signal != 0, nil
}

// Between entersyscall and exitsyscall nothing may grow the stack, and there
// may be no branch, since coverage would add a call to it. Signal 0 does nothing.
//
//go:nosplit
//go:norace
func rawPollOrKill(fds *unix.PollFd, count int, wait *unix.Timespec, pid int, clock int32, busy int64) (signal uint64, errno syscall.Errno) {
	var used unix.Timespec
	entersyscall()
	ready, _, errno := syscall.RawSyscall6(unix.SYS_PPOLL, uintptr(unsafe.Pointer(fds)), uintptr(count), uintptr(unsafe.Pointer(wait)), 0, 0, 0)
	_, _, _ = syscall.RawSyscall6(unix.SYS_CLOCK_GETTIME, uintptr(clock), uintptr(unsafe.Pointer(&used)), 0, 0, 0, 0)
	isLate := ^(uint64(ready) | -uint64(ready)) >> 63
	isBusy := uint64(busy-int64(used.Sec)*1e9-int64(used.Nsec)) >> 63 //nolint:unconvert // They have 32 bits on some processors.
	signal = isLate * isBusy * uint64(unix.SIGKILL)
	_, _, _ = syscall.RawSyscall6(unix.SYS_KILL, uintptr(-pid), uintptr(signal), 0, 0, 0, 0)
	exitsyscall()
	return signal, errno
}
