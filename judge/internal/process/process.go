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
	// strikes counts against it the recent rests in which it worked.
	strikes int
	rest    rest
	// identity is its Command's.
	identity string
	killed   bool // by the judge
	gone     bool // the whole tree is dead
	status   unix.WaitStatus
	// killedBusy is set when it has been killed at a deadline, and unpausable
	// when it has been for running on after a pause.
	killedBusy, unpausable bool
	wroteLate              bool
	// These are set when one of the judge's own processes has died under it.
	keeperLost, wardenLost bool

	meter   meter
	stopped stopWatcher

	cell        *sandbox.Cell // nil outside the sandbox
	memoryLimit int64
	releaseCore func()

	stdin, stdout, stderr int
	outbox                []byte // what stdin has had no room for yet
	lastSent              bool   // stdin closes once the outbox is empty
	buffer                *[readSize]byte
}

// PID returns the bot's process id.
func (p *Process) PID() int { return p.pid }

func (p *Process) signal(signal unix.Signal) {
	// Once the tree is gone, its id may be another process's.
	if !p.gone {
		_ = unix.Kill(-p.pid, signal)
	}
}

// Kill kills the whole tree, waits until it is dead, and passes its last
// output to sink. Afterwards the Process is fit only for Excuse.
func (p *Process) Kill(sink Sink) {
	p.stopResting()
	p.Drain(sink)
	if !p.gone {
		p.killTree()
		p.Drain(sink)
	}
	p.closePipes()
	p.stopped.close()
	p.leaveCore()
	p.closeCell()
	lost := p.keeper.lost
	p.pool.release(p.keeper)
	// Outside the sandbox a bot can kill its parent, and must not end a contest so.
	p.keeperLost = lost && (p.memoryLimit > 0 || !p.keeper.status.Signaled())
}

func (p *Process) killTree() {
	p.killed = true
	p.signal(unix.SIGKILL)
	p.keeper.order(orderKill, nil, nil)
	p.noteGone(p.keeper.awaitReport())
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
	p.pool.expectLongWait()
	p.awaitExit(time.Now().Add(250*time.Millisecond), sink)
	if !p.gone && exiting(p.pid) {
		// Only a busy machine, or much memory to free, holds the news up.
		p.awaitExit(time.Now().Add(5*time.Second), sink)
	}
	switch {
	case !p.gone:
		return "closed its stdout"
	case p.unpausable:
		return fmt.Sprintf("ran on for %d s after its pause, and was killed", pausePatience/time.Second)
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
		if _, err := p.pump(left, sink); err != nil {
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
		} else {
			p.wardenLost = !p.killed
		}
	}
	p.gone, p.status = true, unix.WaitStatus(status)
}
