package sched

import (
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

// shortSlice, in nanoseconds, is well under the kernel's default of at least
// 0.7 ms, and yet long enough to rule on a turn and signal its bot in one go.
const shortSlice = 200_000

// OwnCores keeps the calling goroutine, and every process that it starts, to
// one job's share of the cores, until it calls release. A bot's threads then
// cannot take another game's core, and a turn never waits for an idle core to
// wake up.
func OwnCores(job, jobs int) (release func()) {
	runtime.LockOSThread()
	var all, own unix.CPUSet
	var cores []int
	if unix.SchedGetaffinity(0, &all) == nil {
		for core := range 8 * int(unsafe.Sizeof(all)) {
			if all.IsSet(core) {
				cores = append(cores, core)
			}
		}
	}
	for _, core := range share(cores, job, jobs) {
		own.Set(core)
	}
	if own.Count() == 0 || unix.SchedSetaffinity(0, &own) != nil {
		runtime.UnlockOSThread()
		return func() {}
	}
	return func() {
		// A thread that stays locked ends with its goroutine, so no other gets it.
		if unix.SchedSetaffinity(0, &all) == nil {
			runtime.UnlockOSThread()
		}
	}
}

// Punctual lets the calling goroutine take a core from a busy bot the moment
// that it wakes, until it calls release. It asks for a short time slice, which
// needs no privilege, gains no more processor time, and is not inherited. Linux
// heeds it from 6.12; before that, a deadline can be a few milliseconds late.
func Punctual() (release func()) {
	runtime.LockOSThread()
	// Not being inherited would also take a raised priority from the bots.
	if attr, err := unix.SchedGetAttr(0, 0); err == nil && attr.Policy == unix.SCHED_NORMAL && attr.Nice >= 0 && attr.Runtime != shortSlice {
		attr.Runtime, attr.Flags = shortSlice, unix.SCHED_FLAG_RESET_ON_FORK
		_ = unix.SchedSetAttr(0, attr, 0)
	}
	return runtime.UnlockOSThread
}

// share returns job's part of the cores. There is none to keep to for a lone
// job, or when there are too few to go round.
func share(cores []int, job, jobs int) []int {
	if jobs < 2 || jobs > len(cores) {
		return nil
	}
	return cores[job*len(cores)/jobs : (job+1)*len(cores)/jobs]
}
