package process

import (
	"context"
	"math"
	"time"
	_ "unsafe" // for go:linkname

	"golang.org/x/sys/unix"
)

// The judge looks at a running clock ten times in each limit, within these
// bounds. A stall shows as a look that comes late. The longest also bounds how
// late a cancelled context is noticed, and keeps the deadline sharp, since the
// kernel lets a poll overrun by 0.1% of its length.
const (
	shortestLook = 2 * time.Millisecond
	longestLook  = 50 * time.Millisecond
)

const (
	// tolerance is how late a look may come without anyone asking why.
	tolerance = 10 * time.Millisecond
	// longestQueue is the longest wait for a core that is put down to a busy
	// machine, which a bot can bring about. A longer one is a stall.
	longestQueue = 200 * time.Millisecond
	// notableStall is the shortest stall that is reported even if the request
	// was dealt with inside its limit all the same.
	notableStall = 500 * time.Millisecond
)

// reminders is how often a bot that has not answered is sent SIGCONT again. If
// a stop and its continue both come while a process forks, Linux hands the stop
// on to the child, and drops the continue as a signal that nobody handles.
const reminders = 4

// NoLimit is the limit of a request that has none.
const NoLimit = time.Duration(math.MaxInt64 / 2)

// An Outcome is why a wait for a bot ended.
type Outcome int

// The outcomes.
const (
	Done    Outcome = iota
	Overdue         // the limit passed
	Closed          // the bot exited, or closed its stdout
)

// A Timing is how long a request took.
type Timing struct {
	// Elapsed is the time that counts against the bot.
	Elapsed time.Duration
	// Stalled is the time that does not, because the bot could not run or the
	// judge was not there to take its answer. It is 0 if it was short and made
	// no difference.
	Stalled time.Duration
}

// The runtime promises to keep this: see go.dev/issue/67401.
//
//go:linkname nanotime runtime.nanotime
func nanotime() int64

// now reads the monotonic clock. Unlike a time.Time's, its reading means the
// same to a keeper.
func now() time.Duration { return time.Duration(nanotime()) }

// A clock times one request.
type clock struct {
	limit time.Duration
	// Timing is as of looked.
	Timing
	looked time.Duration
	// grace, unless 0, is the Elapsed at which the pool is to settle down.
	grace time.Duration
	// reminders is how many of the next looks send SIGCONT again.
	reminders int
}

func (c *clock) left() time.Duration { return c.limit - c.Elapsed }

func (c *clock) interval() time.Duration { return min(max(c.limit/10, shortestLook), longestLook) }

// nextLook returns how long the judge may wait.
func (c *clock) nextLook() time.Duration {
	wait := min(c.interval(), c.left())
	if c.grace > 0 {
		return min(wait, c.grace-c.Elapsed)
	}
	return wait
}

// advance moves the clock to a time, and counts used of the way there.
func (c *clock) advance(to, used time.Duration) {
	c.Elapsed, c.Stalled, c.looked = c.Elapsed+used, c.Stalled+to-c.looked-used, to
}

// Ask sends a request, resumes the bot, and passes its output to sink until
// done reports true or the bot has had limit. If the request is the last, stdin
// closes behind it. A bot that is Overdue may have been sent its SIGKILL
// already, and is fit only for Kill.
func (p *Process) Ask(ctx context.Context, request []byte, last bool, limit time.Duration, sink Sink, done func() bool) (Outcome, Timing, error) {
	// The judge needs a moment to wake, and to send the signals.
	c, at := clock{limit: limit, grace: max(1, graceOf(limit)*3/4)}, now()
	p.endRest(at)
	p.meter.refresh(p.pid, at, c.interval()/2)
	began := time.Now()
	c.looked = now()
	p.Send(request)
	if p.lastSent = last; last && p.Unsent() == 0 {
		closePipe(&p.stdin)
	}
	if p.paused {
		// It can do nothing until it is resumed, so the judge's delay so far is not its own.
		c.looked = now()
		p.announce(&c, resuming, c.looked)
		// A thaw waits for a lock that all the machine's cgroups share.
		if thawed := p.resume(c.looked); thawed && now()-c.looked < tolerance {
			c.looked = now()
		} else if !thawed {
			c.reminders = reminders
		}
	}
	outcome, err := p.run(ctx, &c, sink, done)
	if c.Stalled < notableStall && c.Elapsed+c.Stalled <= limit {
		c.Stalled = 0
	}
	// The monotonic clock stands still while the machine sleeps, and the calendar does not.
	ended := time.Now()
	if slept := ended.Round(0).Sub(began.Round(0)) - ended.Sub(began); slept >= notableStall {
		c.Stalled += slept
	}
	return outcome, c.Timing, err
}

// Await is Ask without a request or a resume. A zero deadline is none, and a
// stall puts any other off.
func (p *Process) Await(ctx context.Context, deadline time.Time, sink Sink, done func() bool) (Outcome, error) {
	c := clock{limit: NoLimit, looked: now()}
	if !deadline.IsZero() {
		c.limit = max(0, time.Until(deadline))
	}
	return p.run(ctx, &c, sink, done)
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

// outcome is that of a wait that can go on no longer.
func (p *Process) outcome(done func() bool) Outcome {
	switch {
	case done():
		return Done
	case p.hasClosed():
		return Closed
	}
	return Overdue
}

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

// WroteLate reports whether an Overdue bot wrote more after its limit, while
// the judge was held up.
func (p *Process) WroteLate() bool { return p.wroteLate }
