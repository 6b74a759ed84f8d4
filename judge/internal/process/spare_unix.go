//go:build unix

package process

import (
	"fmt"
	"runtime"
	"slices"

	"github.com/gavel-judge/gavel/judge/internal/sandbox"
)

// Making a sandbox takes several times as long as a quick game. So while a bot
// plays, the one for its next game is made, up to the moment before its program
// would run. That is done only on a core that no bot has: elsewhere it would be
// on somebody's clock.

const (
	mostSpares = 8
	// roomForSpares is how many more threads and processes the machine must allow.
	roomForSpares = 256
)

// A spare is a sandbox that is ready, or soon will be.
type spare struct {
	key string
	// ready gives nil if it could not be made.
	ready chan *Process
}

func (c *Command) spareKey() string {
	if c.Sandbox == nil || c.Sandbox.Again == "" || c.Sandbox.OwnCore {
		return ""
	}
	return fmt.Sprintf("%q %q %#v", c.identity(), c.Dir, *c.Sandbox)
}

// takeSpare returns the command's launched sandbox, or nil.
func (pool *Pool) takeSpare(command *Command) *Process {
	key := command.spareKey()
	pool.mu.Lock()
	at := slices.IndexFunc(pool.spares, func(s spare) bool { return s.key == key })
	if at < 0 {
		pool.mu.Unlock()
		return nil
	}
	taken := pool.spares[at]
	pool.spares = slices.Delete(pool.spares, at, at+1)
	pool.mu.Unlock()
	return <-taken.ready
}

// prepareSpare begins a sandbox for the next start of a command, if a core is free for that.
func (pool *Pool) prepareSpare(command Command) {
	key := command.spareKey()
	if key == "" {
		return
	}
	allowed, unclaimed := sandbox.Unclaimed()
	if unclaimed == nil {
		return
	}
	next := spare{key, make(chan *Process, 1)}
	var oldest []spare
	pool.mu.Lock()
	if pool.spares = append(pool.spares, next); len(pool.spares) > mostSpares {
		oldest, pool.spares = pool.spares[:1], pool.spares[1:]
	}
	pool.mu.Unlock()
	pool.exits.Go(func() {
		var p *Process
		defer func() { next.ready <- p }()
		// The thread stays locked, so it ends with the goroutine and no other gets its cores.
		runtime.LockOSThread()
		held := unclaimed.Hold(0) == nil
		if abandonAll(oldest); held && checkRoom(roomForSpares) == nil {
			// The start that needs the sandbox meets the same failure, and reports it.
			if p, _ = pool.launch(command, unclaimed); p != nil {
				_ = allowed.Hold(p.keeper.pid)
			}
		}
	})
}

func (pool *Pool) dropSpares() {
	pool.mu.Lock()
	all := pool.spares
	pool.spares = nil
	pool.mu.Unlock()
	abandonAll(all)
}

func abandonAll(spares []spare) {
	for _, s := range spares {
		if p := <-s.ready; p != nil {
			p.abandon()
		}
	}
}
