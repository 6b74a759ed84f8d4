//go:build unix

package process

import (
	"fmt"
	"time"

	"golang.org/x/sys/unix"

	"github.com/gavel-judge/gavel/judge/internal/sandbox"
)

const idlePriority = 19

// systemProcess is the part of a Process that only Unix has.
type systemProcess struct {
	keeper *keeper
	// strikes counts against it the recent rests in which it worked.
	strikes int
	rest    rest
	// identity is its Command's.
	identity string
	killed   bool // by the judge
	status   unix.WaitStatus
	// killedBusy is set when it has been killed at a deadline, and unpausable
	// when it has been for running on after a pause.
	killedBusy, unpausable bool
	// These are set when one of the judge's own processes has died under it.
	keeperLost, wardenLost bool

	meter   meter
	stopped stopWatcher

	cell        *sandbox.Cell // nil outside the sandbox
	memoryLimit int64
	releaseCore func()

	stdin, stdout, stderr int
	buffer                *[readSize]byte
}

func (p *Process) signal(signal unix.Signal) {
	// Once the tree is gone, its id may be another process's.
	if !p.gone {
		_ = unix.Kill(-p.pid, signal)
	}
}

// release gives up all that a dead tree held.
func (p *Process) release() {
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

func (p *Process) lowerPriority() { _ = unix.Setpriority(unix.PRIO_PGRP, p.pid, idlePriority) }

func (p *Process) isExiting() bool { return exiting(p.pid) }

// ending says how a tree that is gone came to its end.
func (p *Process) ending() string {
	switch {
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

// ExitStatus returns the status with which the program exited, once Ending has
// been called. It is -1 if a signal killed it, or if it has not ended.
func (p *Process) ExitStatus() int {
	if !p.gone || p.keeper.lost {
		return -1
	}
	return p.status.ExitStatus()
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
