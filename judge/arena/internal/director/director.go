// Package director does an arena's work in the background: it checks
// submissions, plays the ladder, freezes entries and plays the finales. All
// that it must remember is in the store, so it can be killed at any moment.
package director

import (
	"context"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/sourcegraph/conc"

	"github.com/gavel-judge/gavel/examples"
	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/arena/internal/results"
	"github.com/gavel-judge/gavel/judge/arena/internal/store"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/contest"
	"github.com/gavel-judge/gavel/judge/gamedir"
	"github.com/gavel-judge/gavel/judge/internal/build"
)

// tick is how often the store is read for deadlines, and for what other processes changed.
const tick = 500 * time.Millisecond

// Config is what a Director needs.
type Config struct {
	Store *store.Store
	Plan  *store.Plan
	// Results gives the director and the pages the same Folder for each finale.
	Results *results.Results
	Log     *slog.Logger
	// Jobs is how many games this machine plays at once, of all kinds together.
	Jobs int
	// Remote, if set, plays finales' games too.
	Remote contest.Remote
	// RemoteOnly leaves all of the finales' games to Remote.
	RemoteOnly bool
	// LadderBytes is the most that the ladder's replays may take.
	LadderBytes int64
	// Executable is the path of a gavel that entrants may download, or "".
	Executable string
}

// A Director runs an arena.
type Director struct {
	Config
	dealer  *judge.Dealer
	bundled []bot.Bot
	cores   cores
	files   submissionFiles

	languages onDemand[[]build.Language]
	exchange  onDemand[Exchange]

	// gate is read-locked while an upload is being stored, so that entries
	// freeze only after the last one that came in time.
	gate sync.RWMutex

	mu         sync.Mutex
	changed    chan struct{}
	checking   map[int64]bool
	pairing    map[player]bool // in a ladder round now
	sittingOut map[player]time.Time
	trouble    map[string]string
}

// New returns a Director for a store that has been claimed, and a plan whose
// game is open.
func New(ctx context.Context, c Config) (*Director, error) {
	d := &Director{
		Config: c, cores: cores{free: c.Jobs}, changed: make(chan struct{}),
		checking: map[int64]bool{}, pairing: map[player]bool{}, sittingOut: map[player]time.Time{}, trouble: map[string]string{},
	}
	settings := c.Plan.Contest.Settings
	d.files = submissionFiles{store: c.Store, game: settings.Game, limits: settings.Limits, bots: map[int64]*unpackedSubmission{}}
	var err error
	if d.bundled, err = baselines(ctx, &settings, d.seats()); err != nil {
		return nil, err
	}
	d.dealer, err = judge.NewDealer(settings, d.seats())
	return d, err
}

// baselines returns the bots that come with a game, which may be none. Some are
// repeated, if that is what it takes for them and one entry to fill a table.
func baselines(ctx context.Context, settings *judge.Settings, seats int) ([]bot.Bot, error) {
	names := slices.DeleteFunc(examples.Names(settings.Game), func(name string) bool { return name == examples.Sparring || examples.IsExtra(name) })
	for _, baseline := range settings.Referee.Info().Baselines {
		names = append(names, baseline.Name)
	}
	for at := 0; len(names) > 0 && len(names) < seats-1; at++ {
		names = append(names, names[at])
	}
	resolver, bots := gamedir.Resolver(settings.Referee, settings.Referee.Info().Dir), make([]bot.Bot, len(names))
	for i, name := range names {
		var err error
		if bots[i], err = resolver.Resolve(ctx, name, settings.Limits); err != nil {
			return nil, err
		}
	}
	bot.MakeNamesUnique(bots)
	for i := range bots {
		bots[i].Name += store.BundledSuffix
	}
	return bots, nil
}

func (d *Director) seats() int { return d.Plan.Seats() }

// Run works until ctx ends. A failure is logged and tried again.
func (d *Director) Run(ctx context.Context) {
	var workers conc.WaitGroup
	defer workers.Wait()
	for range d.Jobs {
		workers.Go(func() { d.repeat(ctx, "checks", d.checkNext) })
		workers.Go(func() { d.repeat(ctx, "ladder", d.ladderNext) })
	}
	workers.Go(func() { d.repeat(ctx, "listing the languages", d.languages.step(d, findLanguages)) })
	workers.Go(func() { d.repeat(ctx, "the protocol page's game", d.exchange.step(d, d.playExchange)) })
	finales := map[int64]context.CancelFunc{}
	d.repeat(ctx, "deadlines", func(ctx context.Context) (bool, error) { return false, d.advance(ctx, &workers, finales) })
}

// repeat calls step until ctx ends. When step had nothing to do, it waits for a change.
func (d *Director) repeat(ctx context.Context, task string, step func(context.Context) (busy bool, err error)) {
	for failures := 0; ctx.Err() == nil; {
		changed, pause := d.Changed(), tick
		busy, err := step(ctx)
		if ctx.Err() != nil {
			return
		}
		d.recordFailure(task, err)
		if err != nil {
			changed, pause, failures = nil, backoff(failures), failures+1
		} else if failures = 0; busy {
			continue
		}
		select {
		case <-ctx.Done():
		case <-changed:
		case <-time.After(pause):
		}
	}
}

func backoff(failures int) time.Duration { return min(time.Second<<min(failures, 6), time.Minute) }

// recordFailure keeps a task's last failure for the organiser, until the task succeeds.
func (d *Director) recordFailure(task string, err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if delete(d.trouble, task); err != nil {
		d.trouble[task] = err.Error()
		d.Log.Error("the judge failed, and will try again", "task", task, "error", err)
	}
}

// Trouble returns the error of each task that is still failing.
func (d *Director) Trouble() map[string]string {
	d.mu.Lock()
	defer d.mu.Unlock()
	return maps.Clone(d.trouble)
}

// Changed returns a channel that closes at the next submission, result or change of stage.
func (d *Director) Changed() <-chan struct{} {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.changed
}

// Wake tells whoever waits that the store has changed.
func (d *Director) Wake() {
	d.mu.Lock()
	defer d.mu.Unlock()
	close(d.changed)
	d.changed = make(chan struct{})
}

// Freeze closes a section's entries at the organiser's request. Its finale follows.
func (d *Director) Freeze(section string) error { return d.freeze(section, false) }

func (d *Director) freeze(section string, ifDue bool) error {
	d.gate.Lock()
	defer d.gate.Unlock()
	defer d.Wake()
	d.Log.Info("freezing entries", "section", section, "deadline", ifDue)
	return d.Store.Freeze(section, time.Now(), ifDue)
}
