package process

import (
	"context"
	"time"
)

// accountingTick is the step in which Windows counts processor time.
const accountingTick = 15625 * time.Microsecond

// begin sends a request, resumes the bot, and starts its clock.
func (p *Process) begin(c *clock, request []byte, last bool) {
	// Any turn may be long. A virus scanner can hold up a write, so that is kept off the clock.
	p.pool.expectLongWait()
	c.looked = now()
	if p.sendRequest(request, last); !p.paused {
		return
	}
	// It can do nothing until it is resumed, so the judge's delay so far is not its own.
	c.looked = now()
	p.Resume()
	// Nor is the time that its threads take to resume, unless the first kept the judge waiting.
	if at := now(); at-c.looked < tolerance {
		c.looked = at
	}
}

// run runs the clock, and serves the pipes.
func (p *Process) run(ctx context.Context, c *clock, sink Sink, done func() bool) (Outcome, error) {
	// used is the bot's processor time at the last look, and worked is the Elapsed
	// at which that last grew.
	used, worked := p.job.processorTime(), c.Elapsed
	p.overdue = false
	for !done() {
		if p.hasClosed() {
			p.Drain(sink)
			return p.outcome(done), nil
		}
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		due := c.looked + c.nextLook()
		woke, err := p.wait(due - now())
		if err != nil {
			return 0, err
		}
		at, before := now(), used
		used = p.job.processorTime()
		if c.lookAfter(at, used-before) {
			size, _ := p.unreadOutput(Stdout)
			p.overdue, p.idle, p.wroteLate = true, false, size > 0
			return Overdue, nil
		}
		if used != before {
			worked = c.Elapsed
		}
		// What was in the pipes when the judge woke counts, so that its own
		// delay costs the bot nothing.
		if more := p.serve(woke, sink); c.left() <= 0 {
			if more {
				p.Drain(sink)
			}
			outcome := p.outcome(done)
			p.overdue, p.idle = outcome == Overdue, c.Elapsed-worked >= min(2*accountingTick, c.limit/2)
			return outcome, nil
		}
	}
	return Done, nil
}

// lookAfter moves the clock to a look, given the processor time that the bot has
// used since the one before. Nothing on Windows watches the bot while the judge is
// away. So a short absence is put down to a busy machine, and of a long one only
// the processor time counts. It reports whether that alone was past the limit.
func (c *clock) lookAfter(at, used time.Duration) (spent bool) {
	away := at - c.looked
	if away < longestQueue+longestLook || c.limit == NoLimit {
		c.advance(at, away)
		return false
	}
	if used = min(used, away); used < c.left() {
		c.advance(at, used)
		return false
	}
	// What it did past its limit is of no account.
	c.Elapsed, c.Stalled, c.looked = c.limit, c.Stalled+away-used, at
	return true
}
