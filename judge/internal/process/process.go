package process

import (
	"context"
	"fmt"
	"time"

	"golang.org/x/sys/unix"

	"github.com/gavel-judge/gavel/judge/internal/sandbox"
)

// Farewell is how long a dismissed bot has to exit.
const Farewell = 100 * time.Millisecond

const idlePriority = 19

// A Process is a running bot and its descendants. It is not safe for
// concurrent use.
type Process struct {
	// Tap, if set, sees every byte that passes through a pipe.
	Tap func(Stream, []byte)

	pool   *Pool
	keeper *keeper
	pid    int
	paused bool
	gone   bool // the whole tree is dead
	status unix.WaitStatus
	// killedBusy is set when Await has killed it at a deadline.
	killedBusy bool

	cell        *sandbox.Cell // nil outside the sandbox
	memoryLimit int64
	releaseCore func()

	stdin, stdout, stderr int
	outbox                []byte // what stdin has had no room for yet
	buffer                *[readSize]byte
}

// PID returns the bot's process id.
func (p *Process) PID() int { return p.pid }

// Pause stops the bot's process group, or all that is in its sandbox.
func (p *Process) Pause() {
	if !p.paused && (p.cell == nil || !p.cell.Freeze(true)) {
		p.signal(unix.SIGSTOP)
	}
	p.paused = true
}

// Paused reports whether the bot is paused.
func (p *Process) Paused() bool { return p.paused }

// Resume undoes Pause, and returns the time from which the bot could run.
func (p *Process) Resume() time.Time {
	now, paused := time.Now(), p.paused
	p.paused = false
	if paused && p.cell != nil && p.cell.Freeze(false) {
		// A thaw waits for a lock that all the machine's cgroups share.
		return time.Now()
	}
	if paused {
		p.signal(unix.SIGCONT)
	}
	return now
}

func (p *Process) signal(signal unix.Signal) {
	// Once the tree is gone, its id may be another process's.
	if !p.gone {
		_ = unix.Kill(-p.pid, signal)
	}
}

// Kill kills the whole tree, waits until it is dead, and passes its last
// output to sink. The Process must not be used afterwards.
func (p *Process) Kill(sink Sink) {
	p.Drain(sink)
	if !p.gone {
		p.signal(unix.SIGKILL)
		p.keeper.order(orderKill, nil, nil)
		p.noteGone(p.keeper.awaitReport())
		p.Drain(sink)
	}
	p.closePipes()
	p.leaveCore()
	p.closeCell()
	p.pool.release(p.keeper)
}

// Dismiss closes the bot's stdin once all is sent, gives it Farewell at idle
// priority to exit, and then kills the tree. It does not wait for any of that.
// The Process must not be used afterwards.
func (p *Process) Dismiss() {
	if p.Drain(Discard); !p.gone {
		_ = unix.Setpriority(unix.PRIO_PGRP, p.pid, idlePriority)
	}
	if p.Unsent() == 0 {
		closePipe(&p.stdin)
	}
	p.Resume()
	p.leaveCore()
	deadline := time.Now().Add(Farewell)
	p.pool.linger(func() {
		_, _ = p.Await(context.Background(), deadline, Discard, func() bool { return p.Unsent() == 0 })
		closePipe(&p.stdin)
		p.awaitExit(deadline, Discard)
		p.Kill(Discard)
	})
}

// Ending says how a bot whose stdout has closed came to its end, as in
// "exited with status 3". It waits a moment for that to be known.
func (p *Process) Ending(sink Sink) string {
	p.awaitExit(time.Now().Add(250*time.Millisecond), sink)
	if !p.gone && exiting(p.pid) {
		// Only a busy machine, or much memory to free, holds the news up.
		p.awaitExit(time.Now().Add(5*time.Second), sink)
	}
	switch {
	case !p.gone:
		return "closed its stdout"
	case p.keeper.lost:
		return "lost its parent process"
	case p.cell != nil && p.status.Signaled() && p.status.Signal() == unix.SIGSYS:
		return "was killed by signal SIGSYS (the sandbox runs only 64-bit programs)"
	case p.status.Signaled():
		return fmt.Sprintf("was killed by signal %s (%v)", unix.SignalName(p.status.Signal()), p.status.Signal())
	}
	return fmt.Sprintf("exited with status %d", p.status.ExitStatus())
}

// Unread returns how many of the bytes sent the bot has not read.
func (p *Process) Unread() int {
	if p.stdin == closed {
		return 0
	}
	return p.Unsent() + bytesInPipe(p.stdin)
}

// WaitsForInput reports whether the bot is known to do nothing but wait for
// more on its stdin.
func (p *Process) WaitsForInput() bool { return !p.gone && !p.killedBusy && waitsForStdin(p.pid) }

func (p *Process) awaitExit(deadline time.Time, sink Sink) {
	for left := time.Until(deadline); !p.gone && left > 0; left = time.Until(deadline) {
		if _, err := p.pump(left, 0, sink); err != nil {
			return
		}
	}
}

func (p *Process) noteGone(_, status uint32) {
	if p.keeper.lost {
		// Nobody is left to sweep, but the group at least can be reached.
		p.signal(unix.SIGKILL)
	}
	if p.cell != nil {
		// Bubblewrap's own status does not tell a signal from an exit.
		if own, known := p.cell.Status(); known {
			status = own
		}
	}
	p.gone, p.status = true, unix.WaitStatus(status)
}
