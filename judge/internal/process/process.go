package process

import (
	"context"
	"time"
)

// Farewell is how long a dismissed bot has to exit.
const Farewell = 100 * time.Millisecond

// A Process is a running bot and its descendants. It is not safe for
// concurrent use.
type Process struct {
	// Tap, if set, sees every byte that passes through a pipe.
	Tap func(Stream, []byte)

	pool      *Pool
	pid       int
	paused    bool
	gone      bool // the whole tree is dead
	wroteLate bool
	outbox    []byte // what stdin has had no room for yet
	lastSent  bool   // stdin closes once the outbox is empty
	systemProcess
}

// PID returns the bot's process id.
func (p *Process) PID() int { return p.pid }

// Kill kills the whole tree, waits until it is dead, and passes its last
// output to sink. Afterwards the Process is fit only for Excuse.
func (p *Process) Kill(sink Sink) {
	p.stopResting()
	p.Drain(sink)
	if !p.gone {
		p.killTree()
		p.Drain(sink)
	}
	p.release()
}

// Dismiss closes the bot's stdin once all is sent, gives it Farewell at idle
// priority to exit, and then kills the tree. It does not wait for any of that.
// The Process must not be used afterwards.
func (p *Process) Dismiss() {
	if p.Drain(Discard); !p.gone {
		p.lowerPriority()
	}
	if p.Unsent() == 0 {
		p.closeStdin()
	}
	p.Resume()
	p.leaveCore()
	deadline := time.Now().Add(Farewell)
	p.pool.linger(func() {
		_, _ = p.Await(context.Background(), deadline, Discard, func() bool { return p.Unsent() == 0 })
		p.closeStdin()
		p.awaitExit(deadline, Discard)
		p.Kill(Discard)
	})
}

// Ending says how a bot whose stdout has closed came to its end, as in
// "exited with status 3". It waits a moment for that to be known.
func (p *Process) Ending(sink Sink) string {
	p.pool.expectLongWait()
	p.awaitExit(time.Now().Add(250*time.Millisecond), sink)
	if !p.gone && p.isExiting() {
		// Only a busy machine, or much memory to free, holds the news up.
		p.awaitExit(time.Now().Add(5*time.Second), sink)
	}
	if !p.gone {
		return "closed its stdout"
	}
	return p.ending()
}

func (p *Process) awaitExit(deadline time.Time, sink Sink) {
	for left := time.Until(deadline); !p.gone && left > 0; left = time.Until(deadline) {
		if _, err := p.pump(left, sink); err != nil {
			return
		}
	}
}

// Running reports whether the program is not known to have ended.
func (p *Process) Running() bool { return !p.gone }
