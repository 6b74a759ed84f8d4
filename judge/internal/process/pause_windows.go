package process

import (
	"math"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Windows has no call that stops a job, so a pause suspends each thread of each of
// its processes. Suspensions are counted, and a resume undoes just those that the
// pause made. A thread that the bot's own runtime has suspended therefore stays so,
// which NtSuspendProcess and NtResumeProcess do not promise for a new thread.

// These bound a pause, since a bot could start threads faster than it follows.
const (
	mostSearches  = 8
	mostSuspended = 1 << 14
)

// Rest sees to it that the bot, which has answered, takes next to nothing from the
// others until it is asked again. It is paused at once, because Windows counts
// processor time too coarsely to show that a bot was idle.
func (p *Process) Rest() { p.Pause() }

// Pause stops every thread of the bot and its descendants.
func (p *Process) Pause() {
	if p.paused || p.gone {
		return
	}
	p.paused = true
	// A process may start another before it is stopped, so this ends only with a
	// search that finds none.
	seen := map[uintptr]bool{}
	for range mostSearches {
		found := p.job.open(windows.PROCESS_QUERY_INFORMATION, seen)
		if len(found) == 0 {
			return
		}
		for _, process := range found {
			p.suspend(process)
			closeHandle(&process)
		}
	}
}

// suspend suspends a process's threads. They come oldest first, so those that
// start meanwhile are found too. The documented way to list threads would copy
// those of the whole machine, at every turn.
func (p *Process) suspend(process windows.Handle) {
	var thread windows.Handle
	for len(p.threads) < mostSuspended {
		if status, _, _ := ntGetNextThread.Call(uintptr(process), uintptr(thread), windows.THREAD_SUSPEND_RESUME, 0, 0, uintptr(unsafe.Pointer(&thread))); uint32(status) != 0 {
			return
		}
		// It fails for a thread that is ending.
		count, _, _ := suspendThread.Call(uintptr(thread))
		p.threads = append(p.threads, pausedThread{thread, uint32(count) != math.MaxUint32})
	}
}

// A pausedThread is one that a pause has found.
type pausedThread struct {
	handle    windows.Handle
	suspended bool
}

// Resume undoes Pause.
func (p *Process) Resume() {
	for _, thread := range p.threads {
		if thread.suspended && !p.gone {
			_, _ = windows.ResumeThread(thread.handle)
		}
		closeHandle(&thread.handle)
	}
	p.paused, p.threads = false, p.threads[:0]
}

// stopResting has nothing to do, since a bot at rest is paused.
func (p *Process) stopResting() {}
