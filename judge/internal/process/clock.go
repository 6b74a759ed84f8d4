package process

import (
	"context"
	"math"
	"time"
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
	c, began := clock{limit: limit}, time.Now()
	p.begin(&c, request, last)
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

// WroteLate reports whether an Overdue bot wrote more after its limit, while
// the judge was held up.
func (p *Process) WroteLate() bool { return p.wroteLate }
