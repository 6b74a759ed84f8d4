package cluster

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/referee"
	"github.com/gavel-judge/gavel/judge/replay"
)

const (
	// fetchWait is how long a slot waits for one run's game before it tries the next.
	fetchWait = 2 * time.Second
	// stayFor is how long a slot plays for one run while others want it too.
	stayFor = 10 * time.Second
	// compressPast is the size of replay that is worth compressing.
	compressPast = 32 << 10
)

// A slot plays one game at a time. It asks for a game only when it is free, so
// none waits behind another while some other worker is idle.
type slot struct {
	*worker
	judge *judge.Judge
	// failures counts the games in a row that the slot failed at.
	failures int
	// unfinished is the last job that the slot was interrupted in.
	unfinished jetstream.Msg
}

// runSlot plays games, one at a time, until ctx ends. It returns the job that it
// was interrupted in, if any, so that it can be handed back.
func (w *worker) runSlot(ctx context.Context, n int) jetstream.Msg {
	s := &slot{worker: w, judge: &judge.Judge{}}
	release := func() {
		s.judge.Close()
		s.judge = &judge.Judge{}
	}
	defer release()
	for r := w.pick(ctx, n, release); r != nil; r = w.pick(ctx, n, release) {
		for start := time.Now(); time.Since(start) < stayFor; {
			if !s.playNext(r) {
				break
			}
		}
		n++
	}
	return s.unfinished
}

// playNext handles a run's next job, and reports whether there was one.
func (s *slot) playNext(r *run) bool {
	// With a real deadline, a job that was on its way would be lost until its
	// acknowledgement wait was up.
	msg, err := r.consumer.Next(jetstream.FetchContext(rollingDeadline{r.ctx, fetchWait}))
	if err != nil {
		if !errors.Is(err, nats.ErrTimeout) {
			sleep(r.ctx, 250*time.Millisecond)
		}
		return false
	}
	j, _, err := unseal[job](s.namespace, msg.Data())
	if err != nil {
		s.Log.printf("dropped a message among the games: %v", err)
		_ = msg.Term() // If this is lost, it comes again.
		return true
	}
	if s.playAndReport(r, j, msg) {
		return true
	}
	// Back off. A broken worker fails faster than a good one plays, and would get most games.
	sleep(r.ctx, r.AckWait/30<<min(s.failures, 5))
	s.failures++
	return r.ctx.Err() == nil
}

// playAndReport plays a job, sends the outcome and then acknowledges the job. It
// reports false if the worker failed. It ignores a failure to acknowledge, which
// only means that the game is played twice.
func (s *slot) playAndReport(r *run, j job, msg jetstream.Msg) bool {
	h := startHeartbeat(msg, r.AckWait)
	defer h.release()
	o := outcome{Index: j.Index, Attempt: j.Attempt, Worker: s.Name}
	var body []byte
	var err error
	if meta, _ := msg.Metadata(); meta != nil && meta.NumDelivered > maxDeliveries {
		o.Lost = true
	} else if o.Declined = slices.Contains(j.Avoid, s.Name); !o.Declined {
		if body, err = s.play(r, j, h); err == nil && len(body) > s.largestBody() {
			o.Stored, err = s.put(r.ctx, r.store, bytes.NewReader(body))
			body = nil
		}
	}
	if r.ctx.Err() != nil {
		s.unfinished = msg
		return false
	}
	if err != nil {
		s.Log.printf("game %d failed here: %v", j.Index, err)
		if failure := (*referee.Failure)(nil); errors.As(err, &failure) {
			// JSON may escape one byte as six, and the message must still fit the server's limit.
			log := failure.Log[max(0, len(failure.Log)-s.largestBody()/8):]
			o.Referee = refereeFailure{Step: failure.Step, Cause: oneLine(failure.Cause.Error()), Log: strings.ToValidUTF8(log, "")}
		}
		if o.Failure = oneLine(err.Error()); h.longestStall() >= r.AckWait {
			return false // The job is another worker's by now.
		}
	}
	// Counted before it is sent, since the last replay ends the run.
	played := !o.Lost && !o.Declined && err == nil
	if played {
		r.played.Add(1)
	}
	ctx, cancel := context.WithTimeout(r.ctx, max(r.AckWait, DefaultAckWait))
	defer cancel()
	if _, err := s.publish(ctx, s.outcomes(r.Run), seal(s.namespace, o, body)); err != nil {
		if r.ctx.Err() != nil {
			s.unfinished = msg
			return false
		}
		s.Log.printf("cannot send game %d back: %v", j.Index, err)
		_ = msg.Nak()
		return false
	}
	_ = msg.Ack()
	if played {
		s.failures = 0
	}
	return err == nil
}

// play returns the game's replay, compressed if it is large.
func (s *slot) play(r *run, j job, h *heartbeat) ([]byte, error) {
	g, err := r.game(j, s.Name)
	if err != nil {
		return nil, err
	}
	r.playing.RLock()
	defer r.playing.RUnlock()
	if err := r.ctx.Err(); err != nil {
		return nil, err
	}
	var leases []lease
	for _, b := range r.filesFor(j) {
		l, err := s.cache.lease(r.ctx, r.store, b)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", text.Shell(b.local.Name), err)
		}
		defer l.file.Close()
		leases = append(leases, l)
	}
	var plain, packed bytes.Buffer
	_, err = s.judge.Play(r.ctx, g, &plain)
	// Check this machine first: a lost file or a stall could have caused the referee's failure.
	for _, l := range leases {
		if err := l.check(); err != nil {
			return nil, err
		}
	}
	// The bots' clocks ran on while this machine stood still.
	short := max(2*tick, time.Duration(g.Limits.TurnMS)*time.Millisecond/2)
	if stall := h.longestStall(); stall > longStall || stall > short && hasTimeout(plain.Bytes()) {
		return nil, fmt.Errorf("the worker stood still for %.1f s, which may have cost a bot its time", stall.Seconds())
	}
	if err != nil {
		return nil, err
	}
	if plain.Len() <= min(compressPast, s.largestBody()) {
		return plain.Bytes(), nil
	}
	zipper, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed) // The level is valid.
	_, err = plain.WriteTo(zipper)
	err = errors.Join(err, zipper.Close())
	return packed.Bytes(), err
}

// filesFor returns what a job needs from the cache.
func (r *run) filesFor(j job) (files []*cachedBot) {
	if r.folder != nil {
		files = append(files, r.folder)
	}
	for _, e := range j.Entrants {
		if b := &r.entrants[e]; b.local.Kind != bot.Bundled {
			files = append(files, b)
		}
	}
	return files
}

// hasTimeout reports whether a bot ran out of time in a game, or may have.
func hasTimeout(played []byte) bool {
	r, err := replay.Read(bytes.NewReader(played))
	return err != nil || slices.ContainsFunc(r.Records, func(record replay.Record) bool {
		switch record := record.(type) {
		case *replay.Setup:
			return record.Fault == replay.Timeout
		case *replay.Turn:
			return record.Fault == replay.Timeout
		}
		return false
	})
}
