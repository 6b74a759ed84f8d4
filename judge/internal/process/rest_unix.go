//go:build unix

package process

import (
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// Stopping and continuing a bot costs twice what the rest of a quick turn does.
// So a bot that has answered only rests: it is paused once another bot's turn has
// lasted long enough for that to matter, and otherwise gets no signal at all.

const (
	// longestGrace is the most of a turn for which the other bots may be left to
	// run. They are also never left for more than a hundredth of its limit.
	longestGrace = time.Millisecond
	// restlessUse is the processor time in one rest that shows a bot to be at
	// work. Going back to read its input takes far less.
	restlessUse = 250 * time.Microsecond
)

// A runtime collects garbage now and then, and a virtual machine's host takes a
// core for a moment, so one rest proves little. Each rest at work is a strike, and
// each other takes a point off: three strikes in quick succession catch a bot, and
// so does blatantUse at once.
const (
	strike     = 8
	caughtAt   = 20
	blatantUse = 20 * time.Millisecond
)

// The values of a board's rest, beside the time at which a rest began.
const (
	awake    = 0
	stopping = -1 // the keeper is about to pause the bot
	stopped  = -2 // it has
)

// restless holds, by Command.identity, the programs that have been caught at
// work out of turn. No process of theirs rests again.
var restless sync.Map

func (c *Command) identity() string { return c.Path + "\x00" + strings.Join(c.Args, "\x00") }

// A rest is the time from a bot's answer to its next request.
type rest struct {
	// since is 0 while the bot has a turn.
	since time.Duration
	// used is the bot's processor time by then.
	used   time.Duration
	atWork bool
}

// Rest sees to it that the bot, which has answered, takes next to nothing from
// the others until it is asked again. A confined bot is paused at once, as is one
// that has ever been caught at work. Rest, and Ask of the pool's other processes,
// must be called from one goroutine.
func (p *Process) Rest() {
	if _, caught := restless.Load(p.identity); caught || p.cell != nil || !p.keeper.witnesses || p.paused {
		p.Pause()
	} else if p.rest.since == 0 {
		p.rest = rest{since: now(), used: p.meter.exact(p.pid)}
		p.keeper.board.rest.Store(int64(p.rest.since))
		p.pool.resting = append(p.pool.resting, p)
	}
}

// stopResting takes a resting bot back from its keeper, which may have paused it.
func (p *Process) stopResting() {
	if p.rest.since == 0 {
		return
	}
	at := slices.Index(p.pool.resting, p)
	if at < 0 {
		return
	}
	p.pool.resting = slices.Delete(p.pool.resting, at, at+1)
	b := p.keeper.board
	if b.rest.CompareAndSwap(int64(p.rest.since), awake) {
		return
	}
	// A stop that came after the resume would cost the bot its turn.
	for b.rest.Load() == stopping {
		_ = unix.Kill(p.keeper.pid, unix.SIGCONT) // A bot can stop its parent.
		if ready, _ := poll([]unix.PollFd{{Fd: int32(p.keeper.socket), Events: unix.POLLIN}}, time.Millisecond); ready > 0 {
			break
		}
	}
	b.rest.Store(awake)
	p.paused = true
}

// endRest begins a bot's turn.
func (p *Process) endRest(at time.Duration) {
	if p.stopResting(); p.rest.since != 0 && at-p.rest.since > restlessUse {
		p.checkRest()
	}
	if p.rest.atWork {
		p.strikes += strike
	} else {
		p.strikes = max(0, p.strikes-1)
	}
	if p.rest = (rest{}); p.strikes >= caughtAt {
		restless.Store(p.identity, true)
	}
}

// checkRest returns the processor time that the bot has used in its rest, if
// that shows it to be at work.
func (p *Process) checkRest() time.Duration {
	used := p.meter.exact(p.pid) - p.rest.used
	if used <= restlessUse {
		return 0
	}
	if p.rest.atWork = true; used > blatantUse {
		restless.Store(p.identity, true)
	}
	return used
}

// settleDown pauses the resting bots, now that a turn has outlasted its grace.
// If they kept the judge from doing so in time, the turn does not pay for that.
func (pool *Pool) settleDown(c *clock) {
	var taken time.Duration
	for len(pool.resting) > 0 {
		p := pool.resting[0]
		p.Pause()
		taken += p.checkRest()
	}
	if excess := min(taken, c.Elapsed) - graceOf(c.limit); excess > 0 {
		c.Elapsed, c.Stalled = c.Elapsed-excess, c.Stalled+excess
	}
	pool.expectLongWait()
}

func graceOf(limit time.Duration) time.Duration { return min(longestGrace, limit/100) }

// pauseIfResting is the keeper's part. It pauses a bot whose rest no turn has
// ended: the judge may be waiting for a referee, a person, or its next game.
func (b *board) pauseIfResting(bot int, at time.Duration) {
	since := b.rest.Load()
	if bot != 0 && since > 0 && at-time.Duration(since) > longestGrace && b.rest.CompareAndSwap(since, stopping) {
		_ = unix.Kill(-bot, unix.SIGSTOP)
		b.rest.Store(stopped)
	}
}
