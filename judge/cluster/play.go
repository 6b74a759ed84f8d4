package cluster

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/contest"
	"github.com/gavel-judge/gavel/judge/referee"
	"github.com/gavel-judge/gavel/judge/replay"
)

const (
	// maxDeliveries is how many workers may take one game and never answer. It is
	// limited because the game itself may be what kills them.
	maxDeliveries = 5
	// maxRepeats is how often a game is tried again once every worker has failed
	// at it, and maxFailures how often it may fail in all.
	maxRepeats  = 2
	maxFailures = 20
	// maxReplayBytes is the most that a worker may send for one game.
	maxReplayBytes = 1 << 30
)

// A delivery tells the Play that waits for a game what has happened to it.
type delivery struct {
	outcome
	body []byte
	// reclaimed says that the job is off the queue, unplayed.
	reclaimed bool
	// missing says that the server has neither the job nor an outcome for it.
	missing bool
}

// receive acknowledges an outcome before its replay is stored. That is safe: if the
// coordinator dies in between, the resumed run plays the game again.
func (q *queue) receive(msg jetstream.Msg) {
	o, body, err := unseal[outcome](q.namespace, msg.Data())
	if err != nil {
		q.log.printf("dropped a message among the replays: %v", err)
	} else if !q.deliver(delivery{outcome: o, body: body}) {
		_ = msg.NakWithDelay(lookEvery) // If this is lost, it comes again later.
		return
	}
	_ = msg.Ack() // If this is lost, it comes again and is dropped.
}

// deliver passes d to the game's Play, and reports false if its inbox is full.
// If no Play waits for the game, d is dropped, so that each game counts once.
func (q *queue) deliver(d delivery) bool {
	inbox, ok := q.waiting.Load(d.Index)
	if !ok {
		return true
	}
	select {
	case inbox.(chan delivery) <- d:
		return true
	default:
		return false
	}
}

// Play implements contest.Queue.
func (q *queue) Play(ctx context.Context, fx contest.Fixture, g *judge.Game, out io.Writer) (*replay.Result, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(q.ctx, func() { cancel(context.Cause(q.ctx)) })()
	inbox := make(chan delivery, 2)
	q.waiting.Store(fx.Index, inbox)
	defer q.waiting.Delete(fx.Index)

	j := job{Index: fx.Index, Round: fx.Round, Seed: g.Seed, SeatSeeds: g.SeatSeeds, Entrants: fx.Entrants}
	if slices.ContainsFunc(g.Bots, func(b bot.Bot) bool { return len(b.Flags) > 0 }) {
		for _, b := range g.Bots {
			j.Flags = append(j.Flags, b.Flags)
		}
	}
	var h failureHistory
	for {
		j.Attempt = q.attempts.Add(1)
		sent, err := q.submit(ctx, j)
		if err != nil {
			return nil, err
		}
		r, d, err := q.await(ctx, inbox, sent, g)
		switch {
		case err != nil:
			return nil, err
		case r != nil:
			q.capacity.finished.Add(1)
			return r.Result, write(out, r)
		case d.reclaimed:
			return nil, contest.ErrReturned
		case d.missing:
			q.log.printf("the NATS server at %s has lost game %d, which is sent again", q.hosts, j.Index)
			continue
		case d.Lost:
			return nil, fmt.Errorf("%w: %s took it and never answered", contest.ErrUnplayable, text.Count(maxDeliveries, "worker"))
		case d.Declined:
			sleep(ctx, q.ackWait/30)
		default:
			if h.failures == 0 {
				q.capacity.failed.Add(1)
				defer q.capacity.failed.Add(-1)
			}
			h.add(d.Worker, d.Failure)
		}
		if j.Avoid = h.workers; !q.workers.hasOther(h.workers, h.last, q.ackWait) {
			j.Avoid = nil
			h.repeats++
		}
		if h.repeats > maxRepeats || h.failures >= maxFailures {
			return nil, fmt.Errorf("%w: it failed %s, last on worker %s", contest.ErrUnplayable, text.Count(h.failures, "time"), h.reason)
		}
	}
}

// A failureHistory is how a game has failed so far.
type failureHistory struct {
	workers           []string
	failures, repeats int
	last              time.Time
	reason            string
}

func (h *failureHistory) add(worker, reason string) {
	if !slices.Contains(h.workers, worker) {
		h.workers = append(h.workers, worker)
	}
	h.failures++
	h.last, h.reason = time.Now(), oneLine(worker)+": "+oneLine(reason)
}

// A sentJob is a job that the server has acknowledged.
type sentJob struct {
	attempt  int64
	sequence uint64
	data     []byte
}

// submit puts a job on the queue, however long the server is away.
func (q *queue) submit(ctx context.Context, j job) (sent sentJob, err error) {
	sent = sentJob{attempt: j.Attempt, data: seal(q.namespace, j, nil)}
	sent.sequence, err = q.publish(ctx, q.jobs(q.run), sent.data)
	if ctx.Err() != nil {
		return sent, context.Cause(ctx)
	} else if err != nil {
		return sent, fmt.Errorf("the NATS server at %s refuses game %d: %w", q.hosts, j.Index, err)
	}
	return sent, nil
}

// isMissing reports whether the server answers, but has lost the job. The server
// acknowledges a message before it is on the disk. After a power cut the message may
// be gone, another may have its number, or the consumer may have moved past it.
func (q *queue) isMissing(ctx context.Context, sent sentJob) bool {
	ctx, cancel := withRequestWait(ctx)
	defer cancel()
	msg, err := q.stream.GetMsg(ctx, sent.sequence)
	return errors.Is(err, jetstream.ErrMsgNotFound) || err == nil && (!bytes.Equal(msg.Data, sent.data) || q.drained.Load())
}

// await returns a verified replay from any attempt, or else how this attempt ended.
func (q *queue) await(ctx context.Context, inbox <-chan delivery, sent sentJob, g *judge.Game) (*replay.Replay, delivery, error) {
	look := time.NewTimer(q.ackWait)
	defer look.Stop()
	for missed := false; ; {
		var d delivery
		select {
		case <-ctx.Done():
			return nil, d, context.Cause(ctx)
		case <-look.C:
			// A job that has been played is gone too, so look twice: its outcome may be on its way.
			missing := q.isMissing(ctx, sent)
			if missing && missed && len(inbox) == 0 {
				return nil, delivery{missing: true}, nil
			}
			missed = missing
			look.Reset(q.ackWait)
			continue
		case d = <-inbox:
		}
		// Trying again would choose among results, and hide a fault in the rules.
		if f := d.Referee; f.Cause != "" {
			failure := &referee.Failure{Game: g.Game.Name(), Step: f.Step, Cause: errors.New(oneLine(f.Cause)), Log: f.Log}
			return nil, d, fmt.Errorf("on worker %s: %w", oneLine(d.Worker), failure)
		}
		if !d.reclaimed && !d.Declined && !d.Lost && d.Failure == "" {
			r, err := q.verify(ctx, d, g)
			if err == nil {
				return r, d, nil
			} else if ctx.Err() != nil {
				return nil, d, context.Cause(ctx)
			} else if errors.As(err, new(*referee.Failure)) {
				return nil, d, fmt.Errorf("checking the replay from worker %s: %w", oneLine(d.Worker), err)
			}
			d.Failure = "its replay is rejected: " + err.Error()
		}
		if d.Failure != "" {
			q.log.printf("game %d failed on worker %s: %s", d.Index, oneLine(d.Worker), oneLine(d.Failure))
		}
		if d.Attempt == sent.attempt {
			return nil, d, nil
		}
	}
}

func (q *queue) verify(ctx context.Context, d delivery, g *judge.Game) (_ *replay.Replay, err error) {
	select {
	case q.verifying <- struct{}{}:
		defer func() { <-q.verifying }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if d.Stored != (blob{}) {
		if d.body, err = getBytes(ctx, q.store, d.Stored, maxReplayBytes); err != nil {
			return nil, err
		}
	}
	r, err := replay.Read(bytes.NewReader(d.body))
	if err != nil {
		return nil, err
	}
	if d.Stored != (blob{}) {
		// Delete it only once it has parsed as a replay: the worker could have named a bot or a map.
		_ = q.store.Delete(ctx, d.Stored.SHA256) // Failing that, it goes with the store.
	}
	switch {
	case d.Worker == "" || r.Header.Worker != d.Worker:
		return nil, errors.New("it does not name the worker that sent it")
	case r.Header.Redacted:
		return nil, errors.New("it is a public copy, without the logs")
	}
	return r, contest.VerifyContext(ctx, g, r)
}

// write stores the records that were verified, not the bytes that were sent,
// which could read differently to another program.
func write(out io.Writer, r *replay.Replay) error {
	buffered := bufio.NewWriterSize(out, 16<<10)
	w := replay.NewWriter(buffered)
	for _, record := range r.All() {
		if err := w.Write(record); err != nil {
			return err
		}
	}
	return buffered.Flush()
}
