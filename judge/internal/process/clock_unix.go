//go:build unix

package process

import (
	"context"
	"time"
	_ "unsafe" // for go:linkname

	"golang.org/x/sys/unix"
)

// reminders is how often a bot that has not answered is sent SIGCONT again. If
// a stop and its continue both come while a process forks, Linux hands the stop
// on to the child, and drops the continue as a signal that nobody handles.
const reminders = 4

// The runtime promises to keep this: see go.dev/issue/67401.
//
//go:linkname nanotime runtime.nanotime
func nanotime() int64

// now reads the monotonic clock. Unlike a time.Time's, its reading means the
// same to a keeper.
func now() time.Duration { return time.Duration(nanotime()) }

// begin sends a request, resumes the bot, and starts its clock.
func (p *Process) begin(c *clock, request []byte, last bool) {
	// The judge needs a moment to wake, and to send the signals.
	c.grace = max(1, graceOf(c.limit)*3/4)
	at := now()
	p.endRest(at)
	p.meter.refresh(p.pid, at, c.interval()/2)
	c.looked = now()
	p.sendRequest(request, last)
	if p.paused {
		// It can do nothing until it is resumed, so the judge's delay so far is not its own.
		c.looked = now()
		p.announce(c, resuming, c.looked)
		// A thaw waits for a lock that all the machine's cgroups share.
		if thawed := p.resume(c.looked); thawed && now()-c.looked < tolerance {
			c.looked = now()
		} else if !thawed {
			c.reminders = reminders
		}
	}
}

// run runs the clock, and serves the pipes.
func (p *Process) run(ctx context.Context, c *clock, sink Sink, done func() bool) (Outcome, error) {
	defer p.keeper.board.phase.Store(idle)
	var busy time.Duration
	for checked := c.looked; !done(); {
		if p.hasClosed() {
			p.Drain(sink)
			return p.outcome(done), nil
		}
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		p.meter.refresh(p.pid, c.looked, c.interval()/2)
		// Cgroup v1 kills only the largest process, and the rest may wait for it.
		if p.cell != nil && c.looked-checked >= longestLook {
			if checked = c.looked; p.OverMemory() {
				p.signal(unix.SIGKILL)
			}
		}
		if c.grace > 0 && c.Elapsed >= c.grace {
			c.grace = 0
			p.pool.settleDown(c)
		}
		wait := c.nextLook()
		due := c.looked + wait
		p.announce(c, waiting, due)
		// A bot that computes for a third of the last stretch dies at the deadline.
		// An idle one is in nobody's way, and lives until WaitsForInput has seen it.
		if wait == c.left() && busy == 0 && wait > 0 {
			busy = processorTime(p.pid) + wait/3
		}
		ready, err := p.poll(max(0, due-now()), busy, due+tolerance)
		if err != nil {
			return 0, err
		}
		at := now()
		if at >= due && c.reminders > 0 && !p.killedBusy {
			c.reminders--
			p.signal(unix.SIGCONT)
		}
		if at-due > tolerance && !p.killedBusy && c.limit != NoLimit {
			if busy = 0; p.catchUp(c, sink, done) {
				return Done, nil
			} else if c.left() <= 0 {
				return Overdue, nil
			}
			continue
		}
		// What was in the pipes when the judge woke counts, so that its own
		// delay costs the bot nothing.
		c.advance(at, at-c.looked)
		// If the judge is stopped while it serves the pipes, its keeper must be
		// counting from this look, and not from the one before.
		p.announce(c, waiting, at+c.interval())
		if more := p.serve(&ready, sink); p.killedBusy {
			return Overdue, nil
		} else if c.left() <= 0 {
			if more {
				p.Drain(sink)
			}
			return p.outcome(done), nil
		}
	}
	return Done, nil
}

func (p *Process) hasClosed() bool { return p.gone || p.stdout == closed }

// catchUp works out how much of the judge's absence the bot had the use of: the
// time that its keeper saw it free to run, or the processor time that it took,
// whichever is more. Stopping the judge and the keeper therefore wins a bot no
// time to compute. It reports whether the bot was done within its limit.
func (p *Process) catchUp(c *clock, sink Sink, done func() bool) bool {
	seen, witnessed := p.keeper.testimony(c.looked, c.left())
	at := now()
	away := at - c.looked
	unseen := max(0, p.meter.usedSince(p.pid, c.looked)-seen.ran)
	used := min(away, seen.ran+unseen)
	if !witnessed && away < longestQueue+longestLook {
		// Nothing tells this from a busy machine.
		c.advance(at, away)
		p.Drain(sink)
		return done()
	}
	if took := seen.ranToOutput + min(seen.missedToOutput, unseen); seen.output > 0 && took <= c.left() {
		// The log comes first, as it does from a poll.
		p.readUpTo(Stderr, bytesInPipe(p.stderr), sink)
		if p.readUpTo(Stdout, seen.output, sink); done() {
			c.advance(at, min(took, away))
			return true
		}
	}
	if used >= c.left() {
		// What it did past its limit is of no account.
		c.Elapsed, c.Stalled, c.looked = c.limit, c.Stalled+away-used, at
		p.wroteLate = bytesInPipe(p.stdout) > 0
		return false
	}
	c.advance(at, used)
	p.meter.sample(p.pid, at)
	return false
}
