//go:build unix

package process

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/gavel-judge/gavel/judge/internal/sandbox"
)

// systemPool is the part of a Pool that only Unix has.
type systemPool struct {
	// resting holds the bots that are between turns, and not paused.
	resting []*Process

	// The Pool's mutex guards these.
	idle   []*keeper
	spares []spare // the oldest first
	core   *sandbox.Core
	onCore int // how many processes share core
}

func (pool *Pool) start(command Command) (p *Process, err error) {
	// A spare may have been killed since. If the cause lies elsewhere, a new sandbox finds it too.
	if p = pool.takeSpare(&command); p == nil || p.startInCell(command.Sandbox) != nil {
		if p, err = pool.launch(command, nil); err == nil && p.cell != nil {
			err = p.startInCell(command.Sandbox)
		}
	}
	if errors.As(err, new(*StartError)) {
		return nil, err
	} else if err != nil {
		// This says more than what a process that it stopped had to say.
		return nil, cmp.Or(checkRoom(roomToPlay), err)
	}
	p.meter.resumed = now()
	pool.prepareSpare(command)
	return p, nil
}

// launch has a keeper start the command, or the sandbox for it. If cores is set,
// the keeper and what it starts keep to those.
func (pool *Pool) launch(command Command, cores *sandbox.Cores) (*Process, error) {
	p := &Process{pool: pool}
	p.identity, p.stdin, p.stdout, p.stderr = command.identity(), closed, closed, closed
	theirs, err := p.openPipes()
	defer closeAll(theirs)
	if err != nil {
		p.closePipes()
		return nil, fmt.Errorf("cannot make pipes for a bot: %w", err)
	}
	// An idle keeper may have been killed since, so a new one gets a try too.
	for fresh := false; !fresh; {
		if p.keeper, fresh, err = pool.take(); err != nil {
			break
		}
		if cores != nil {
			_ = cores.Hold(p.keeper.pid) // Only a keeper that has died refuses.
		}
		if command.Sandbox != nil {
			err = p.launchConfined(command, theirs)
		} else {
			p.pid, err = p.keeper.start(orderStart, command, theirs)
		}
		if err == nil {
			return p, nil
		}
		if cores != nil {
			// It must not pass those cores on to a later bot.
			p.keeper.lost = true
		}
		pool.release(p.keeper)
		if !p.keeper.lost {
			break
		}
	}
	p.closePipes()
	return nil, err
}

func (pool *Pool) close() {
	pool.dropSpares()
	pool.mu.Lock()
	defer pool.mu.Unlock()
	for _, k := range pool.idle {
		k.close()
	}
	pool.idle = nil
}

func (pool *Pool) take() (k *keeper, fresh bool, err error) {
	pool.mu.Lock()
	if last := len(pool.idle) - 1; last >= 0 {
		k, pool.idle = pool.idle[last], pool.idle[:last]
	}
	pool.mu.Unlock()
	if k != nil {
		return k, false, nil
	}
	k, err = newKeeper()
	return k, true, err
}

func (pool *Pool) release(k *keeper) {
	if k.lost {
		k.close()
		return
	}
	pool.mu.Lock()
	defer pool.mu.Unlock()
	pool.idle = append(pool.idle, k)
}
