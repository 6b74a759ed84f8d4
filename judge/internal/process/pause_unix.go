//go:build unix

package process

import (
	"time"

	"golang.org/x/sys/unix"
)

// pausePatience is how long a confined bot may run on after its pause.
const pausePatience = 10 * time.Second

// Pause stops the bot's process group, or all that is in its sandbox. A
// confined bot shares its core with its opponents, and a thread stops only once
// it leaves the kernel, so there Pause waits until all have. It kills a bot that
// takes longer than pausePatience.
func (p *Process) Pause() {
	if p.stopResting(); p.paused {
		return
	}
	p.paused = true
	p.meter.pause(now())
	switch {
	case p.cell == nil:
		p.signal(unix.SIGSTOP)
	case p.cell.Freeze(true):
		p.settle(p.cell.Frozen)
	default:
		p.signal(unix.SIGSTOP)
		p.settle(p.stopped.check(p.pid))
	}
}

// settle waits until the pause has taken hold. It adds up its own sleeps and
// does not read a clock, so that a stall uses none of the bot's allowance.
func (p *Process) settle(hasStopped func() bool) {
	const yields = 4
	for try, slept := 0, time.Duration(0); !p.gone && !hasStopped(); try++ {
		if slept > pausePatience {
			p.unpausable = true
			p.killTree()
		} else if try < yields {
			// Its threads need the core in order to stop, and mostly a moment of it will do.
			yield()
		} else {
			if slept > longestGrace {
				p.pool.expectLongWait()
			}
			nap := min(20*time.Microsecond+slept/4, 5*time.Millisecond)
			_, _ = poll(nil, nap)
			slept += nap
		}
	}
}

// Resume undoes Pause.
func (p *Process) Resume() {
	if p.endRest(now()); p.paused {
		p.resume(now())
	}
}

func (p *Process) resume(at time.Duration) (thawed bool) {
	p.paused, p.meter.resumed = false, at
	if thawed = p.cell != nil && p.cell.Freeze(false); !thawed {
		p.signal(unix.SIGCONT)
	}
	return thawed
}
