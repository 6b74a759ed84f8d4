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
	core   *sandbox.Core
	onCore int // how many processes share core
}

func (pool *Pool) start(command Command) (*Process, error) {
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
		if command.Sandbox != nil {
			err = p.startConfined(command, theirs)
		} else {
			p.pid, err = p.keeper.start(orderStart, command, theirs)
		}
		if err == nil {
			p.meter.resumed = now()
			return p, nil
		}
		pool.release(p.keeper)
		if !p.keeper.lost {
			break
		}
	}
	p.closePipes()
	if !errors.As(err, new(*StartError)) {
		// This says more than what a process that it stopped had to say.
		err = cmp.Or(checkRoom(roomToPlay), err)
	}
	return nil, err
}

func (pool *Pool) close() {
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
