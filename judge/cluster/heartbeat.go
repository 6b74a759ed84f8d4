package cluster

import (
	"sync"
	"time"

	"github.com/nats-io/nats.go/jetstream"
	"github.com/sourcegraph/conc"
)

const (
	// tick is how often a heartbeat notes that the worker is running.
	tick = 100 * time.Millisecond
	// A stall of longStall spoils a game even if no bot timed out, because a bot
	// that watches the clock has had less time to think.
	longStall = 2 * time.Second
)

// A heartbeat keeps a job from being handed out again while its game runs, with
// JetStream's in-progress acknowledgement. It also notices when the worker has
// been stopped, swapped out or starved.
type heartbeat struct {
	done    chan struct{}
	ticking conc.WaitGroup

	mu      sync.Mutex
	last    time.Time
	longest time.Duration
}

func startHeartbeat(msg jetstream.Msg, ackWait time.Duration) *heartbeat {
	h := &heartbeat{done: make(chan struct{}), last: time.Now()}
	h.ticking.Go(func() {
		ticker := time.NewTicker(tick)
		defer ticker.Stop()
		for acked := time.Now(); ; {
			select {
			case <-h.done:
				return
			case <-ticker.C:
			}
			h.longestStall()
			if time.Since(acked) >= ackWait/5 {
				_ = msg.InProgress() // Several more follow before the wait is up.
				acked = time.Now()
			}
		}
	})
	return h
}

// longestStall notes that the worker is running now, and returns the longest
// time between two such notes.
func (h *heartbeat) longestStall() time.Duration {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.longest, h.last = max(h.longest, time.Since(h.last)), time.Now()
	return h.longest
}

func (h *heartbeat) release() {
	close(h.done)
	h.ticking.Wait()
}
