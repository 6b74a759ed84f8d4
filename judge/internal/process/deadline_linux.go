package process

import (
	"strconv"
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

// The kinds of a process's clock.
const (
	byTicks = 0 // CPUCLOCK_PROF
	exactly = 2 // CPUCLOCK_SCHED
)

// processorClock is a clock such as clock_getcpuclockid(3) gives.
func processorClock(pid, kind int) int32 { return int32(^pid<<3 | kind) }

func readClock(clock int32) time.Duration {
	var used unix.Timespec
	_ = unix.ClockGettime(clock, &used)
	return time.Duration(used.Nano())
}

// processorTime returns what all of a process's threads have used, or 0.
func processorTime(pid int) time.Duration { return readClock(processorClock(pid, exactly)) }

// readingOf adds what some processes have used to what their finished children did.
func readingOf(pids []int, reaped time.Duration) reading {
	r := reading{reaped, reaped}
	for _, pid := range pids {
		r.exact += processorTime(pid)
		r.ticks += readClock(processorClock(pid, byTicks))
	}
	return r
}

// reapedBy returns the processor time of the children that some processes have waited for.
func reapedBy(pids []int) (used time.Duration) {
	const userAt, systemAt, unit = 13, 14, 10 * time.Millisecond
	for _, pid := range pids {
		if fields := statusFields("/proc/" + strconv.Itoa(pid)); len(fields) > systemAt {
			user, _ := strconv.Atoi(fields[userAt])
			system, _ := strconv.Atoi(fields[systemAt])
			used += time.Duration(user+system) * unit
		}
	}
	return used
}

// pollOrKill is poll, but if nothing is ready when the time is up, and pid's
// processorTime has passed busy, it kills pid's group. It does not if now has
// reached until, since the time may then have gone in a stall.
//
// On the way back from a system call Go's scheduler wakes other threads, and a
// busy bot can then have the core for a whole tick. So to the runtime, the poll
// and the kill are one system call.
func pollOrKill(fds []unix.PollFd, timeout time.Duration, pid int, busy, until time.Duration) (killed bool, err error) {
	wait := unix.NsecToTimespec(int64(timeout))
	signal, errno := rawPollOrKill(&fds[0], len(fds), &wait, pid, processorClock(pid, exactly), int64(busy), int64(until))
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
func rawPollOrKill(fds *unix.PollFd, count int, wait *unix.Timespec, pid int, clock int32, busy, until int64) (signal uint64, errno syscall.Errno) {
	var used, at unix.Timespec
	entersyscall()
	ready, _, errno := syscall.RawSyscall6(unix.SYS_PPOLL, uintptr(unsafe.Pointer(fds)), uintptr(count), uintptr(unsafe.Pointer(wait)), 0, 0, 0)
	_, _, _ = syscall.RawSyscall6(unix.SYS_CLOCK_GETTIME, uintptr(clock), uintptr(unsafe.Pointer(&used)), 0, 0, 0, 0)
	_, _, _ = syscall.RawSyscall6(unix.SYS_CLOCK_GETTIME, unix.CLOCK_MONOTONIC, uintptr(unsafe.Pointer(&at)), 0, 0, 0, 0)
	isPrompt := uint64(int64(at.Sec)*1e9+int64(at.Nsec)-until) >> 63 //nolint:unconvert // As below.
	isLate := ^(uint64(ready) | -uint64(ready)) >> 63
	isBusy := uint64(busy-int64(used.Sec)*1e9-int64(used.Nsec)) >> 63 //nolint:unconvert // They have 32 bits on some processors.
	signal = isLate * isPrompt * isBusy * uint64(unix.SIGKILL)
	_, _, _ = syscall.RawSyscall6(unix.SYS_KILL, uintptr(-pid), uintptr(signal), 0, 0, 0, 0)
	exitsyscall()
	return signal, errno
}
