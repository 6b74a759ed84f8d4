package cluster

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"sync"
	"sync/atomic"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/gavel-judge/gavel/examples"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/internal/stored"
	"github.com/gavel-judge/gavel/judge/referee"
	"github.com/gavel-judge/gavel/judge/replay"
)

// A run is one run of a contest, as a worker that is ready to play it sees it.
type run struct {
	announcement
	store    jetstream.ObjectStore
	consumer jetstream.Consumer
	entrants []cachedBot
	// folder is the game's, if it has one.
	folder  *cachedBot
	referee referee.Referee
	limits  replay.Limits
	dealer  *judge.Dealer
	played  atomic.Int64
	// ctx ends when the run is over, or the worker leaves.
	ctx context.Context
	end context.CancelFunc
	// playing is read-locked by each game, so that the referee is closed after them.
	playing sync.RWMutex

	// The games of a round share a map, which can be costly to draw.
	mu    sync.Mutex
	round int
	dealt judge.Deal
}

// A cachedBot is what was sent, and what that is on this machine.
type cachedBot struct {
	sent  shippedBot
	local bot.Bot
}

// close abandons the run's games, and ends the referee's processes.
func (r *run) close() {
	r.end()
	r.playing.Lock()
	defer r.playing.Unlock()
	r.referee.Close()
}

// An unfitError is why this machine cannot play a contest, however often it tries.
type unfitError struct{ error }

// join fetches all that a run needs before taking a game, so that a worker that
// lacks something takes none, and no download competes with a bot on the clock.
func (w *worker) join(ctx context.Context, a announcement) (_ *run, err error) {
	if a.AckWait <= 0 {
		return nil, fmt.Errorf("the contest's announcement: %w", errDamaged)
	}
	r := &run{announcement: a}
	if r.consumer, err = w.js.Consumer(ctx, a.Run, jobsConsumer); err != nil {
		return nil, err
	}
	if r.store, err = w.js.ObjectStore(ctx, a.Run); err != nil {
		return nil, err
	}
	var m manifest
	data, err := getBytes(ctx, r.store, a.Manifest, maxManifestBytes)
	if err != nil {
		return nil, fmt.Errorf("the list of bots and maps: %w", err)
	}
	if err := decode(data, &m); err != nil || len(m.Maps) != len(m.Settings.Maps) {
		return nil, fmt.Errorf("the list of bots and maps: %w", errDamaged)
	}
	if r.limits, err = w.limitsFor(m.Settings.Limits); err != nil {
		return nil, unfitError{err}
	}
	if err := w.fetchGame(ctx, r, &m); err != nil {
		return nil, err
	}
	for _, s := range m.Entrants {
		b, err := w.cache.fetchBot(ctx, r.store, s)
		if err == nil {
			err = checkRunnable(ctx, &b, m.Settings.Game, r.limits)
		}
		if err != nil {
			return nil, unfitIfLocal(fmt.Errorf("bot %s: %w", text.Shell(s.Bot.Name), err))
		}
		r.entrants = append(r.entrants, cachedBot{s, b})
	}
	r.ctx, r.end = context.WithCancel(ctx)
	return r, nil
}

// unfitIfLocal marks a disk error as permanent. A network error may be temporary.
func unfitIfLocal(err error) error {
	if path := (*fs.PathError)(nil); errors.As(err, &path) {
		return unfitError{err}
	}
	return err
}

// limitsFor adds the sandbox to a contest's limits, and never takes it away.
func (w *worker) limitsFor(limits replay.Limits) (replay.Limits, error) {
	switch {
	case w.NoSandbox && limits.Sandbox:
		return limits, errors.New("the contest requires the sandbox: start the worker without --no-sandbox")
	case !w.NoSandbox && !limits.Sandbox:
		limits.Sandbox, limits.Memory = true, judge.DefaultMemory
	}
	return limits, nil
}

// fetchGame gives a run its referee and its dealer. Neither has started a process.
func (w *worker) fetchGame(ctx context.Context, r *run, m *manifest) error {
	var fetchErr error
	err := stored.OpenGame(ctx, &m.Settings, r.limits, func() (string, error) {
		if m.Game == nil {
			return "", fmt.Errorf("the game's folder: %w", errDamaged)
		}
		r.folder = &cachedBot{sent: *m.Game}
		if r.folder.local, fetchErr = w.cache.fetchBot(ctx, r.store, *m.Game); fetchErr != nil {
			return "", fmt.Errorf("the game's folder: %w", fetchErr)
		}
		return r.folder.local.Path, nil
	})
	if err == nil {
		err = stored.LoadMaps(&m.Settings, func(at int) (data []byte, _ error) {
			data, fetchErr = w.cache.fetchMap(ctx, r.store, m.Maps[at])
			return data, fetchErr
		})
	}
	if r.referee = m.Settings.Referee; err == nil {
		// Each job brings its own seats.
		r.dealer, err = judge.NewDealer(m.Settings, r.referee.Info().Seats[0])
	}
	if err == nil || fetchErr != nil || ctx.Err() != nil {
		return unfitIfLocal(err)
	}
	return unfitError{err}
}

// checkRunnable builds a bot, and reports anything that this machine lacks to run
// it. During a game, such a lack would look like the bot's own crash.
func checkRunnable(ctx context.Context, b *bot.Bot, game string, limits replay.Limits) error {
	var err error
	switch {
	case b.Kind == bot.Bundled && len(b.Args) == 0:
		return errDamaged
	case b.Kind == bot.Bundled:
		err = examples.Check(game, b.Args[0], b.Args[1:])
	case b.Kind == bot.File && b.Dialect != bot.Course:
		_, err = bot.Open(b.Path, b.Dialect, game)
	}
	if b.Stored = true; err == nil {
		err = b.Build(ctx, limits)
	}
	if err != nil && ctx.Err() == nil {
		return unfitError{err}
	}
	return err
}

// game returns the game that a job stands for.
func (r *run) game(j job, worker string) (*judge.Game, error) {
	if j.Round < 0 || r.referee.Info().CheckSeats(len(j.Entrants)) != nil || len(j.SeatSeeds) != len(j.Entrants) {
		return nil, errors.New("the job has no valid round or seats")
	}
	g := &judge.Game{Limits: r.limits, Index: &j.Index, Worker: worker}
	for seat, e := range j.Entrants {
		if e < 0 || e >= len(r.entrants) {
			return nil, fmt.Errorf("there is no entrant %d", e)
		}
		g.Bots = append(g.Bots, r.entrants[e].local)
		if seat < len(j.Flags) {
			g.Bots[seat].Flags = j.Flags[seat]
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.dealt.Board == nil || r.round != j.Round || r.dealt.Seed != j.Seed {
		deal, err := r.dealer.Deal(j.Round, j.Seed)
		if err != nil {
			return nil, err
		}
		r.round, r.dealt = j.Round, deal
	}
	g.Deal = r.dealt
	g.SeatSeeds = j.SeatSeeds
	return g, nil
}
