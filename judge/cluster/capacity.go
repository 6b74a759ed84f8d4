package cluster

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

const (
	// lookEvery is how often the coordinator looks at the workers' consumer.
	lookEvery = 100 * time.Millisecond
	// reclaimAfter is how long games may wait for a worker while local jobs
	// could play them.
	reclaimAfter = time.Second
	// failedPerSlot bounds the failed games that wait beside the others.
	failedPerSlot = 4
)

// capacity is how many games to keep queued: one for each that the workers hold or
// are asking for. As many more as they finish in lookEvery are added, so that no
// worker waits for the coordinator between games.
type capacity struct {
	finished atomic.Int64 // since the last look
	// failed counts the games under way that some worker has failed at. They
	// must not take the place of games that it can play.
	failed atomic.Int64

	mu      sync.Mutex
	size    int
	changed chan struct{}
}

// Room implements contest.Queue.
func (q *queue) Room() (int, <-chan struct{}) {
	c := &q.capacity
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.changed == nil {
		c.changed = make(chan struct{})
	}
	return c.size, c.changed
}

func (c *capacity) set(size int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if size != c.size && c.changed != nil {
		close(c.changed)
		c.changed = nil
	}
	c.size = size
}

// watch follows the workers, through what JetStream knows of their consumer.
func (q *queue) watch() {
	// A look can catch a worker between two games, so the last few count.
	var slots [3]int
	var delivered uint64
	var held int
	lastTaken := time.Now()
	for look := 0; sleep(q.ctx, lookEvery); look++ {
		info, err := q.look()
		if err != nil {
			if err := q.fatal(err); err != nil {
				q.stop(err)
				// Only Play can return the error to the contest, so let one start.
				q.capacity.set(1)
			}
			continue
		}
		q.drained.Store(info.NumPending == 0 && info.NumAckPending == 0)
		finished := int(q.capacity.finished.Swap(0))
		// A game that is being declined is held too, but not for long.
		if finished > 0 || held > 0 && info.NumAckPending > 0 && info.Delivered.Consumer == delivered {
			q.workers.seenPlaying()
		}
		if info.Delivered.Consumer != delivered || info.NumWaiting > 0 || info.NumPending == 0 && info.NumAckPending == 0 {
			lastTaken = time.Now()
		}
		delivered, held = info.Delivered.Consumer, info.NumAckPending
		slots[look%len(slots)] = held + info.NumWaiting
		if q.localJobs > 0 && time.Since(lastTaken) > reclaimAfter {
			if lastTaken = time.Now(); q.reclaim(held + int(info.NumPending)) {
				slots = [3]int{}
				continue
			}
		}
		most := slices.Max(slots[:])
		q.capacity.set(most + finished + min(int(q.capacity.failed.Load()), failedPerSlot*most))
	}
}

func (q *queue) look() (*jetstream.ConsumerInfo, error) {
	ctx, cancel := withRequestWait(q.ctx)
	defer cancel()
	return q.consumer.Info(ctx)
}

// fatal explains a failure that ends the run, and returns nil for a temporary one.
func (q *queue) fatal(err error) error {
	switch {
	case q.conn.IsClosed() && isRefusal(q.conn.LastError()):
		return q.explain(q.conn.LastError())
	case q.conn.IsClosed():
		return fmt.Errorf("the NATS server at %s ended the connection: %w", q.hosts, q.conn.LastError())
	case isGone(err):
		return fmt.Errorf("the NATS server at %s no longer has this run's stream, %s: go on with --resume", q.hosts, q.run)
	}
	return nil
}

func isGone(err error) bool {
	return errors.Is(err, jetstream.ErrStreamNotFound) || errors.Is(err, jetstream.ErrConsumerNotFound) || errors.Is(err, jetstream.ErrBucketNotFound)
}

// reclaim takes games off the queue for the local jobs, and reports whether there
// were any. It asks as a worker would, so it gets none that a live worker holds.
func (q *queue) reclaim(most int) (some bool) {
	batch, err := q.consumer.FetchNoWait(min(most, q.largestBatch))
	if err != nil {
		return false
	}
	for msg := range batch.Messages() {
		// Otherwise the contest would send the game straight back.
		q.capacity.set(0)
		some = true
		if j, _, err := unseal[job](q.namespace, msg.Data()); err == nil {
			if !q.deliver(delivery{outcome: outcome{Index: j.Index, Attempt: j.Attempt}, reclaimed: true}) {
				continue
			}
		}
		_ = msg.Ack() // If this is lost, a worker plays a game that nobody waits for.
	}
	return some
}

// A workerSet is the workers that have joined a run and not said that they left.
type workerSet struct {
	mu      sync.Mutex
	names   map[string]bool
	playing time.Time
}

func (c *workerSet) set(name string, present bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.names == nil {
		c.names = map[string]bool{}
	}
	c.names[name] = present
}

func (c *workerSet) seenPlaying() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.playing = time.Now()
}

// hasOther reports whether a worker that has not failed at a game may yet take
// it. A killed worker never says that it left. So the answer is no once timeout
// has passed since both the game's last failure and the last sign of any play.
func (c *workerSet) hasOther(failed []string, lastFailure time.Time, timeout time.Duration) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if time.Since(c.playing) > timeout && time.Since(lastFailure) > timeout {
		return false
	}
	for name, present := range c.names {
		if present && !slices.Contains(failed, name) {
			return true
		}
	}
	return false
}
