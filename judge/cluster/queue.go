package cluster

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go/jetstream"
	"github.com/sourcegraph/conc"

	"github.com/gavel-judge/gavel/judge/contest"
)

// A queue is one run of a contest, as its coordinator sees it.
type queue struct {
	*Coordinator
	run       string
	announced announcement
	localJobs int

	stream    jetstream.Stream
	store     jetstream.ObjectStore
	consumer  jetstream.Consumer // the workers'
	receiving jetstream.ConsumeContext
	// largestBatch is the most messages that the server lets one request ask for.
	largestBatch int
	// ctx ends when the queue closes or breaks, with the cause.
	ctx     context.Context
	stop    context.CancelCauseFunc
	watcher conc.WaitGroup

	workers  workerSet
	capacity capacity
	attempts atomic.Int64
	// drained is whether, at the last look, no job was waiting or being played.
	drained atomic.Bool
	// verifying bounds how many replays are in memory unpacked.
	verifying chan struct{}
	// waiting holds a chan delivery for the index of each Play under way.
	waiting sync.Map
}

// Open makes a queue for one run of a contest, and announces it to the workers.
func (c *Coordinator) Open(ctx context.Context, f *contest.Folder, localJobs int) (contest.Queue, error) {
	if err := errors.Join(checkGame(f), CheckBots(f.Spec.Entrants)); err != nil {
		return nil, err
	}
	prefix := runPrefix(f)
	c.sweep(ctx, prefix)
	q := &queue{
		Coordinator: c, run: prefix + rand.Text()[:8], localJobs: localJobs,
		verifying: make(chan struct{}, runtime.GOMAXPROCS(0)),
	}
	q.ctx, q.stop = context.WithCancelCause(context.Background())
	q.announced = announcement{build: thisBuild(), Run: q.run, Title: filepath.Base(f.Dir), AckWait: c.ackWait}
	err := q.create(ctx)
	if err != nil {
		err = fmt.Errorf("cannot make a queue on the NATS server at %s: %w", c.hosts, explainLimit(err))
	} else {
		q.announced.Manifest, err = q.ship(ctx, f)
	}
	if err != nil {
		_ = q.Close() // The first failure is the one to report.
		return nil, err
	}
	c.mu.Lock()
	c.queues[q.run] = q
	c.mu.Unlock()
	q.watcher.Go(q.watch)
	_ = c.conn.Publish(c.announcements(), seal(c.namespace, q.announced, nil)) // Workers also ask.
	return q, nil
}

// runPrefix returns how the name of every run of a contest's folder starts.
func runPrefix(f *contest.Folder) string {
	// If either fails, runs are only harder to tell apart.
	host, _ := os.Hostname()
	dir, _ := filepath.Abs(f.Dir)
	return "gavel_" + hashOf(fmt.Appendf(nil, "%q %q %d", host, dir, f.Spec.Seed))[:12] + "_"
}

// sweep removes what a killed run of the same folder left on the server.
func (c *Coordinator) sweep(ctx context.Context, prefix string) {
	var stale []string
	for name := range c.js.StreamNames(ctx).Name() {
		// An object store is a stream too.
		if strings.HasPrefix(strings.TrimPrefix(name, "OBJ_"), prefix) {
			stale = append(stale, name)
		}
	}
	for _, name := range stale {
		if err := c.js.DeleteStream(ctx, name); err != nil {
			c.log.printf("cannot remove the stream %s, which an earlier run left: %v", name, err)
		}
	}
}

// Close tells the workers that the run is over, and removes it from the server.
func (q *queue) Close() error {
	q.mu.Lock()
	delete(q.queues, q.run)
	q.mu.Unlock()
	q.stop(context.Canceled)
	q.watcher.Wait()
	if q.receiving != nil {
		q.receiving.Stop()
	}
	// A worker that misses this finds the stream gone.
	_ = q.conn.Publish(q.announcements(), seal(q.namespace, announcement{build: thisBuild(), Run: q.run, Over: true}, nil))
	wait := 10 * time.Second
	if !q.conn.IsConnected() {
		wait = 0
	}
	ctx, cancel := context.WithTimeout(context.Background(), wait)
	defer cancel()
	for _, name := range []string{q.run, "OBJ_" + q.run} {
		// The games are in the folder, so this is no failure of the contest.
		if err := q.js.DeleteStream(ctx, name); err != nil && !errors.Is(err, jetstream.ErrStreamNotFound) {
			q.log.printf("cannot remove the stream %s from the NATS server at %s: %v", name, q.hosts, err)
		}
	}
	return nil
}
