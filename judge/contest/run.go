package contest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/sourcegraph/conc"

	"github.com/gavel-judge/gavel/internal/atomicfile"
	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/sched"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/contest/internal/results"
	"github.com/gavel-judge/gavel/judge/referee"
	"github.com/gavel-judge/gavel/judge/replay"
)

// Progress is how far a run has come.
type Progress struct {
	// Planned is 0 in a league that plays until it is stopped.
	Done, Planned int
	// Last is the game that has just finished. It is nil in a run's first
	// report, which counts the games that were there before.
	Last *Outcome
	// Test is set in a match that has a sequential test.
	Test *Test
}

// Options say how a contest is run. They never change a game's result.
type Options struct {
	// Jobs is how many games this machine plays at once. It may be 0 only
	// with a Remote.
	Jobs   int
	Remote Remote
	// Time, if set, ends the run after the last whole round that fits in it,
	// going by the pace so far. If not even one fits, that one is cut short.
	// Games still in progress a twentieth of Time past it, or a second if that
	// is longer, are dropped.
	Time time.Duration
	// Games, if set, is how many more games a league plays. Without it or Time, a
	// league plays until ctx ends.
	Games *int
	// Even orders a round of two-seat games so that all entrants have played
	// about equally often at every moment, at the cost of starting bots more
	// often. Time implies it, and so do fresh processes.
	Even bool
	// MendedGame is the folder of a game that takes the place of the contest's
	// own copy, provided that it rules every finished game as before.
	MendedGame string
	// Acquire, if set, is called before each game on this machine, and release
	// after it, so that several runs can share the cores.
	Acquire func(context.Context) (release func(), err error)
	// Progress and Notice, if set, are called by the goroutine that called Run.
	// No game starts while they run. A notice is a sentence for the user.
	Progress func(Progress)
	Notice   func(string)
	// Finished, if set, gets the table that goes into standings.json. That
	// saves Standings from reading every replay again.
	Finished func(*Standings)
}

// Run plays the games that the folder lacks, and writes standings.json. When
// ctx ends it drops the games in progress, and keeps the finished ones.
func (f *Folder) Run(ctx context.Context, o Options) error {
	if o.Jobs < 0 || o.Jobs == 0 && o.Remote == nil {
		return badinput.Flagf("jobs", "must be at least 1, not %d", o.Jobs)
	}
	if o.Notice == nil {
		o.Notice = func(string) {}
	}
	unlock, err := f.lock()
	if err != nil {
		return err
	}
	defer unlock()
	r := &run{Folder: f, Options: o, ended: make(chan ending)}
	if err := r.openLeague(); err != nil {
		return err
	}
	return r.withIndex(func() error { return r.recoverAndPlay(ctx) })
}

func (r *run) recoverAndPlay(ctx context.Context) error {
	if err := r.recover(ctx); err != nil {
		return err
	}
	r.live.Store(r.tally)
	defer r.live.Store(nil)
	r.report(nil)
	if r.league != nil {
		return r.playLeague(ctx)
	}
	if !r.over() {
		if err := r.closeGame(r.playAll(ctx)); err != nil {
			return err
		}
	}
	return r.finish()
}

// A run is one call of Run. Its own goroutine hands out the games and counts
// the results, so that none of its state is shared.
type run struct {
	*Folder
	Options
	schedule

	tally   *tally
	found   *listing
	watches []botWatch
	queue   Queue
	index   *results.Writer
	// league is nil in any other format.
	league *leagueRun
	// game is nil for a built-in game.
	game referee.Referee

	jobs []*job
	// busy counts all the games under way; away, those that the queue has.
	busy, away int
	ended      chan ending
	unplayable []ending
}

// A job plays one game at a time on this machine.
type job struct {
	next chan int
	busy bool
	// share holds games that it should play next, as it has their bots running.
	share []int
}

// An ending is how an attempt at a game came out.
type ending struct {
	Outcome
	turns turnSummary
	// job is nil for a remote game.
	job *job
	err error
}

func (r *run) over() bool {
	if r.league != nil {
		return r.leagueOver()
	}
	return r.tally.games == r.tally.planned() || r.tally.testOver()
}

func (r *run) report(last *Outcome) {
	if r.Progress == nil {
		return
	}
	p := Progress{Done: r.tally.games, Planned: r.tally.planned(), Last: last}
	if r.league != nil {
		if p.Planned = 0; r.Games != nil {
			p.Planned = p.Done - r.played + *r.Games
		}
	}
	if r.tally.pairs != nil {
		p.Test = new(r.tally.pairs.test)
	}
	r.Progress(p)
}

func (r *run) playAll(parent context.Context) (err error) {
	if err := r.restoreBots(); err != nil {
		return err
	}
	if r.watches, err = r.watchBots(r.Notice); err != nil {
		return err
	}
	if _, err := r.dealer(); err != nil {
		return badinput.Mark(err)
	}
	if r.Spec.Settings.Limits.Sandbox && r.Jobs > 0 {
		if err := judge.CheckSandbox(); err != nil {
			return badinput.Mark(err)
		}
	}
	if err := r.openGame(parent); err != nil {
		return err
	}
	if r.Jobs > 0 {
		if err := r.buildBots(parent); err != nil {
			return err
		}
	}
	if err := atomicfile.Remove(r.path(standingsFile)); err != nil {
		return err
	}
	if r.Remote != nil {
		if r.queue, err = r.Remote.Open(parent, r.Folder, r.Jobs); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, r.queue.Close()) }()
	}
	ctx, cancel := context.WithCancel(parent)
	var players conc.WaitGroup
	jobs := min(r.Jobs, r.plan.games-r.tally.games)
	for n := range jobs {
		j := &job{next: make(chan int, 1)}
		r.jobs = append(r.jobs, j)
		players.Go(func() {
			// Runs that take turns at the cores cannot each divide them.
			if r.Acquire == nil {
				defer sched.OwnCores(n, jobs)()
			}
			r.work(ctx, j)
		})
	}
	defer func() {
		cancel()
		for r.busy > 0 {
			// A game that finished just now has its replay, so the standings must have it.
			if e := <-r.ended; e.err == nil && err == nil && !r.over() {
				err = r.settle(e)
			} else {
				r.busy--
			}
		}
		for _, j := range r.jobs {
			close(j.next)
		}
		players.Wait()
	}()
	// An interrupt is how a league ends, so its standings are still to be written.
	if err := r.loop(ctx, &players); r.league == nil || parent.Err() == nil {
		return err
	}
	return nil
}

func (r *run) loop(ctx context.Context, players *conc.WaitGroup) error {
	r.start()
	var timeUp, graceUp <-chan time.Time
	if r.Time > 0 {
		timeUp, graceUp = time.After(r.Time), time.After(r.Time+r.grace())
	}
	roster := r.rosterTicks()
	for !r.over() {
		for _, j := range r.jobs {
			if !j.busy {
				r.feed(j)
			}
		}
		roomChanged := r.feedQueue(ctx, players)
		if r.failure != nil || r.busy == 0 && !r.hasMore() || r.deserted() {
			return r.failure
		}
		select {
		case e := <-r.ended:
			if err := r.settle(e); err != nil {
				return err
			}
		case <-roster:
			if r.specChanged() {
				return nil
			}
		case <-roomChanged:
		case <-timeUp:
		case <-graceUp:
			if r.busy > 0 {
				r.Notice(fmt.Sprintf("the time is up: dropped %s in progress", text.Count(r.busy, "game")))
			}
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

func (r *run) feed(j *job) {
	if index, ok := r.takeLocal(j); ok {
		j.busy = true
		r.busy++
		j.next <- index
	}
}

func (r *run) work(ctx context.Context, j *job) {
	var local judge.Judge
	defer local.Close()
	for index := range j.next {
		r.attempt(j, index, func(_ Fixture, g *judge.Game, out io.Writer) (*replay.Result, error) {
			if r.Acquire != nil {
				release, err := r.Acquire(ctx)
				if err != nil {
					return nil, err
				}
				defer release()
			}
			return local.Play(ctx, g, out)
		})
	}
}

func (r *run) feedQueue(ctx context.Context, players *conc.WaitGroup) <-chan struct{} {
	if r.queue == nil {
		return nil
	}
	room, changed := r.queue.Room()
	for r.away < room {
		index, ok := r.takeRemote()
		if !ok {
			break
		}
		r.away++
		r.busy++
		players.Go(func() {
			r.attempt(nil, index, func(fx Fixture, g *judge.Game, out io.Writer) (*replay.Result, error) {
				return r.playRemotely(ctx, fx, g, out)
			})
		})
	}
	return changed
}

// attempt plays a game, and reports its ending even if it panics: the run would
// otherwise wait for ever, and never get to show the panic.
func (r *run) attempt(j *job, index int, play playFunc) {
	e := ending{Outcome: Outcome{Fixture: r.Fixture(index)}, job: j, err: errors.New("the judge panicked")}
	defer func() { r.ended <- e }()
	entry, err := r.playToFile(e.Fixture, play)
	e.Result, e.turns, e.err = entry.Result, entry.Turns, err
}

func (r *run) settle(e ending) error {
	r.busy--
	if e.job != nil {
		e.job.busy = false
	} else {
		r.away--
	}
	switch {
	case e.err == nil:
		r.played++
		if r.tally.count(e.Outcome, e.turns); r.league != nil {
			r.league.add(e.Outcome)
		}
		r.report(&e.Outcome)
		r.warnOfLongRound()
	case errors.Is(e.err, ErrReturned):
		r.returned = append(r.returned, e.Index)
	case errors.Is(e.err, ErrUnplayable) && len(r.jobs) > 0:
		r.localOnly = append(r.localOnly, e.Index)
	case errors.Is(e.err, ErrUnplayable):
		r.unplayable = append(r.unplayable, e)
	default:
		return e.err
	}
	return nil
}
