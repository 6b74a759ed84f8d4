//go:build unix

package main

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/sourcegraph/conc/pool"
	"golang.org/x/sys/unix"

	"github.com/gavel-judge/gavel/internal/sched"
	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/game"
	"github.com/gavel-judge/gavel/judge/replay"
)

const forEver = "3600000000" // microseconds

// everyCore runs one job on each core, as the default --jobs does, and joins
// what they return.
func everyCore[T any](job func() ([]T, error)) ([]T, error) {
	jobs := pool.NewWithResults[[]T]().WithErrors()
	for n := range cores() {
		jobs.Go(func() ([]T, error) {
			defer sched.OwnCores(n, cores())()
			return job()
		})
	}
	results, err := jobs.Wait()
	return slices.Concat(results...), err
}

// A moment is a time, and the processor time that this process had used by then.
type moment struct {
	at   time.Time
	used time.Duration
}

func thisMoment() moment {
	var used unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_PROCESS_CPUTIME_ID, &used) // Every system has that clock.
	return moment{time.Now(), time.Duration(used.Nano())}
}

// A stopwatch is a transcript that notes when the last turn was sent.
type stopwatch struct {
	mu   sync.Mutex
	sent moment
}

func (s *stopwatch) Write(line []byte) (int, error) {
	if bytes.Contains(line[:min(len(line), 24)], []byte(`> {"type":"turn"`)) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.sent = thisMoment()
	}
	return len(line), nil
}

func (s *stopwatch) last() moment {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.sent
}

// timedTurns plays games until it has that many turns, and visits each with
// the time at which it was sent.
func (b *bench) timedTurns(turns int, limit time.Duration, think string, visit func(*replay.Turn, moment)) error {
	g, err := b.deal(judge.Options{Limits: replay.Limits{TurnMS: int(limit.Milliseconds())}}, think)
	if err != nil {
		return err
	}
	var watch stopwatch
	g.Hooks.Transcript = &watch
	g.Hooks.Record = func(record replay.Record, _ game.State) error {
		if turn, ok := record.(*replay.Turn); ok && turns > 0 {
			turns--
			visit(turn, watch.last())
		}
		return nil
	}
	var j judge.Judge
	defer j.Close()
	for turns > 0 && err == nil {
		err = b.play(&j, g)
	}
	return err
}

func (b *bench) kill() error {
	if err := b.killsBeside(0, "every core has a game whose bot overruns"); err != nil {
		return err
	}
	return b.killsBeside(cores(), "and a spinning process as well")
}

func (b *bench) killsBeside(spinners int, what string) error {
	const limit = 20 * time.Millisecond
	setup, turn := []byte(`{"type":"setup"}`+"\n"), []byte(`{"type":"turn","turn":0,}`+"\n")
	for range spinners {
		p, err := startBare(b.program("instant"), forEver)
		if err != nil {
			return err
		}
		defer p.kill()
		if err := p.send(turn); err != nil {
			return err
		}
	}
	kills := b.scaled(1000) / cores()
	// A turn is recorded only once its tree is dead and reaped.
	judged, err := everyCore(func() (late []float64, err error) {
		err = b.timedTurns(kills, limit, forEver, func(_ *replay.Turn, sent moment) { late = append(late, millis(time.Since(sent.at)-limit)) })
		return late, err
	})
	if err != nil {
		return err
	}
	plain, err := everyCore(func() (late []float64, err error) {
		for range kills {
			p, err := startBare(b.program("instant"), forEver)
			if err != nil {
				return nil, err
			}
			err = p.ask(setup)
			deadline := time.Now().Add(limit)
			err = errors.Join(err, p.send(turn))
			for left := time.Until(deadline); left > 0; left = time.Until(deadline) {
				wait := unix.NsecToTimeval(int64(left))
				_, _ = unix.Select(0, nil, nil, nil, &wait)
			}
			if p.kill(); err != nil {
				return nil, err
			}
			late = append(late, millis(time.Since(deadline)))
		}
		return late, nil
	})
	if err != nil {
		return err
	}
	fmt.Printf("  %s:\n", what)
	under(figure{"deadline to dead process, 99th percentile", percentile(judged, 99), "ms"}, 5)
	show(figure{"its median", percentile(judged, 50), "ms"},
		figure{"a bare timer, kill and wait, 99th percentile", percentile(plain, 99), "ms"}, figure{"its median", percentile(plain, 50), "ms"})
	return nil
}

func (b *bench) lost() error {
	const limit, think, spare = 50 * time.Millisecond, "45000", 5 * time.Millisecond
	turns := b.scaled(10_000) / cores()
	var slowest sync.Mutex
	var times []float64
	suspect := 0.0
	lost, err := everyCore(func() (why []string, err error) {
		err = b.timedTurns(turns, limit, think, func(turn *replay.Turn, sent moment) {
			used := thisMoment().used - sent.used
			slowest.Lock()
			defer slowest.Unlock()
			if times = append(times, turn.MS); turn.Fault != "" {
				story, woke := timeline(turn, sent.at)
				why = append(why, fmt.Sprintf("%s; the judge, all its jobs together, computed for %.1f ms", story, millis(used)))
				// The judge can hold a bot up only by resuming it late, or by taking its core.
				if woke+used >= spare {
					suspect++
				}
			}
		})
		return why, err
	})
	if err != nil {
		return err
	}
	plain, err := everyCore(func() (times []float64, err error) {
		p, err := startBare(b.program("instant"), think)
		if err != nil {
			return nil, err
		}
		defer p.kill()
		err = p.ask([]byte(`{"type":"setup"}` + "\n"))
		for n := 0; n < turns/4 && err == nil; n++ {
			start := time.Now()
			err = p.askPaused([]byte(`{"type":"turn","turn":0,}` + "\n"))
			times = append(times, millis(time.Since(start)))
		}
		return times, err
	})
	if err != nil {
		return err
	}
	show(figure{fmt.Sprintf("lost of %d turns that compute for 45 of 50 ms", len(times)), float64(len(lost)), "turns"})
	for _, why := range lost {
		fmt.Println("    " + why)
	}
	under(figure{"of those, turns in which the wait to wake and the judge's computing could have taken the spare 5 ms", suspect, "turns"}, 1)
	over := slices.DeleteFunc(slices.Clone(plain), func(ms float64) bool { return ms <= millis(limit) })
	show(figure{"the 99th percentile of their times", percentile(times, 99), "ms"},
		figure{fmt.Sprintf("past 50 ms of %d bare round trips", len(plain)), float64(len(over)), "turns"},
		figure{"the 99th percentile of their times", percentile(plain, 99), "ms"})
	return nil
}

// timeline retells a lost turn from the instant bot's log. A bot that never
// woke is taken to have woken at the end.
func timeline(turn *replay.Turn, sent time.Time) (story string, woke time.Duration) {
	woke = time.Since(sent)
	events := []string{fmt.Sprintf("%s at %.1f ms", turn.Fault, turn.MS)}
	for line := range strings.Lines(turn.Log) {
		what, number, _ := strings.Cut(strings.TrimSpace(line), " ")
		n, _ := strconv.ParseInt(number, 10, 64)
		if what == "woke" {
			woke = time.UnixMicro(n).Sub(sent)
		}
		if what == "stalled" {
			events = append(events, fmt.Sprintf("kept off its core for %.1f ms", float64(n)/1000))
		} else {
			events = append(events, fmt.Sprintf("%s at %.1f ms", what, millis(time.UnixMicro(n).Sub(sent))))
		}
	}
	return strings.Join(events, "; "), woke
}
