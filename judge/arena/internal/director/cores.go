package director

import (
	"context"
	"slices"
	"sync"
)

// A priority says who gets a free core. The highest does.
type priority int

const (
	forLadder priority = iota
	forFinale
	forCheck
)

// cores lets only so many games run at once, whatever they are for. A ladder
// game gives way at once to any other work, and is played again later.
type cores struct {
	mu      sync.Mutex
	free    int
	waiting []*claim // in order of arrival
	held    []*claim
}

type claim struct {
	priority priority
	granted  chan struct{}
	cancel   context.CancelFunc
	evicted  bool
}

// acquire waits for a core. The context that it returns ends when the holder must give way.
func (c *cores) acquire(ctx context.Context, p priority) (held context.Context, release func(), err error) {
	held, cancel := context.WithCancel(ctx)
	own := &claim{priority: p, granted: make(chan struct{}), cancel: cancel}
	c.mu.Lock()
	c.waiting = append(c.waiting, own)
	c.assign()
	c.mu.Unlock()
	release = func() {
		cancel()
		c.mu.Lock()
		defer c.mu.Unlock()
		if at := slices.Index(c.held, own); at >= 0 {
			c.held, c.free = slices.Delete(c.held, at, at+1), c.free+1
		}
		c.waiting = slices.DeleteFunc(c.waiting, func(other *claim) bool { return other == own })
		c.assign()
	}
	select {
	case <-own.granted:
		return held, release, nil
	case <-ctx.Done():
		release()
		return nil, nil, ctx.Err()
	}
}

func (c *cores) assign() {
	slices.SortStableFunc(c.waiting, func(a, b *claim) int { return int(b.priority - a.priority) })
	for ; c.free > 0 && len(c.waiting) > 0; c.free-- {
		close(c.waiting[0].granted)
		c.held, c.waiting = append(c.held, c.waiting[0]), c.waiting[1:]
	}
	needed := 0
	for _, w := range c.waiting {
		if w.priority > forLadder {
			needed++
		}
	}
	for _, h := range c.held {
		if h.evicted {
			needed--
		}
	}
	// The game that began last has the least to lose.
	for _, h := range slices.Backward(c.held) {
		if needed > 0 && h.priority == forLadder && !h.evicted {
			h.evicted, needed = true, needed-1
			h.cancel()
		}
	}
}
