package process

import "golang.org/x/sys/windows"

// systemProcess is the part of a Process that only Windows has.
type systemProcess struct {
	job     job
	process windows.Handle
	status  uint32
	timer   windows.Handle
	threads []pausedThread

	pipes   [3]pipe // by Stream
	reading windows.Overlapped
	buffer  *[readSize]byte
	// theirStdin is the bot's own end, which is kept for examine.
	theirStdin windows.Handle

	// overdue is set from the end of a wait that was Overdue until examine, and
	// idle if the bot had stopped computing by then.
	overdue, idle bool
	// These are what examine has found.
	unread        int
	waitsForInput bool
}

func (p *Process) killTree() {
	p.job.kill()
	// The program has ended by now, unless a driver holds it.
	_, _ = windows.WaitForSingleObject(p.process, uint32(Farewell.Milliseconds()))
	_ = windows.GetExitCodeProcess(p.process, &p.status)
	p.gone = true
}

// release gives up all that a dead tree held.
func (p *Process) release() {
	p.Resume()
	for stream := range p.pipes {
		p.pipes[stream].close()
	}
	for _, handle := range []*windows.Handle{&p.theirStdin, &p.reading.HEvent, &p.timer, &p.process, &p.job.handle} {
		closeHandle(handle)
	}
	buffers.Put(p.buffer)
	p.buffer = nil
}

func (p *Process) lowerPriority() {
	for _, process := range p.job.open(windows.PROCESS_SET_INFORMATION, map[uintptr]bool{}) {
		_ = windows.SetPriorityClass(process, windows.IDLE_PRIORITY_CLASS)
		closeHandle(&process)
	}
}

// isExiting reports whether the program has begun to exit. It has its status
// from then on.
func (p *Process) isExiting() bool {
	var status uint32
	return windows.GetExitCodeProcess(p.process, &status) == nil && status != stillActive
}

// Unread returns how many of the bytes sent the bot has not read. Unless it is
// Overdue, those that are in the pipe cannot be counted.
func (p *Process) Unread() int {
	if p.examine(); p.pipes[Stdin].handle == 0 {
		return 0
	}
	return p.Unsent() + p.unread
}

// WaitsForInput reports whether the bot is known to do nothing but wait for
// more on its stdin. That can be known only once it is Overdue.
func (p *Process) WaitsForInput() bool {
	p.examine()
	return p.waitsForInput
}

// examine finds out what an Overdue bot was doing with its stdin, and kills it.
//
// Only the reading end of a pipe tells what is in it, and a call on that would wait
// for as long as the bot's own read does. So the paused bot is sent one byte, which
// leaves the pipe only if a read was waiting, and the pipe is measured once it is dead.
func (p *Process) examine() {
	stdin, overdue := &p.pipes[Stdin], p.overdue
	if p.overdue = false; !overdue || p.gone || stdin.handle == 0 || p.Unsent() > 0 {
		return
	}
	p.Pause()
	probe, err := stdin.put([]byte("\n"))
	if p.killTree(); err != nil || p.status == stillActive {
		return
	}
	if left, err := bytesInPipe(p.theirStdin); err == nil {
		p.unread, p.waitsForInput = max(0, left-probe), left == 0 && p.idle
	}
}

// Excuse returns the failure of the machine that may be why a bot ended. It is
// nil if there was none, and is for after Kill.
func (p *Process) Excuse() error { return excuseFor(p.status) }

// MemoryLimit is 0, since Windows has no sandbox.
func (p *Process) MemoryLimit() int64 { return 0 }

// OverMemory is false, since Windows has no sandbox.
func (p *Process) OverMemory() bool { return false }

// WorkspaceError is nil, since Windows has no sandbox.
func (p *Process) WorkspaceError() error { return nil }

// HasWritten is false, since Windows has no sandbox.
func (p *Process) HasWritten() bool { return false }

// leaveCore has nothing to do, since only a sandbox holds a core.
func (p *Process) leaveCore() {}
