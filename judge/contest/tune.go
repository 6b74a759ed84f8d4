package contest

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/gavel-judge/gavel/internal/paths"
	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/bot"
)

// closingDir holds a tune's closing match, which is a match folder like any other.
const closingDir = "match"

// pathPoints is at how many places after its start a tune's path is reported.
const pathPoints = 100

// Tuned is what a tune has found.
type Tuned struct {
	// Params holds the best values so far, and Command is the bot with them.
	Params  map[string]float64 `json:"params"`
	Command string             `json:"command"`
	Start   map[string]float64 `json:"start"`
	Seed    int64              `json:"seed"`
	// Games counts those that the values follow from.
	Games   int `json:"games"`
	Planned int `json:"planned"`
	// Faults counts the tuned bot's, in all those games.
	Faults int `json:"faults"`
	// Path holds each parameter's value after each number of games in PathGames.
	Path      map[string][]float64 `json:"path"`
	PathGames []int                `json:"path_games"`
	// Match is that of the tuned values, as A, against the starting ones. It is nil
	// until it has begun.
	Match *Report `json:"match"`
	// Gain is set only if that match is over, and shows the tuned values to be stronger.
	Gain bool `json:"gain"`

	best []float64
}

// Tuned returns a tune's values, and the report of its closing match. While Run
// runs, it reads no file.
func (f *Folder) Tuned() (*Tuned, error) {
	if t := f.live.Load(); t != nil && t.path != nil {
		return t.tuned(), nil
	}
	tuned, err := f.readTuned()
	if err != nil {
		return nil, err
	}
	match, err := f.openClosing(tuned)
	if match == nil {
		return tuned, err
	}
	r, err := match.Report()
	if err != nil {
		return nil, err
	}
	tuned.Match, tuned.Gain = r, r.Games == r.Planned && r.showsGain()
	return tuned, nil
}

func (f *Folder) readTuned() (*Tuned, error) {
	if f.Spec.Kind != Tune {
		return nil, fmt.Errorf("%s holds a %s, and not a tune", f.Dir, f.Spec.Kind)
	}
	t, err := f.tally(nil)
	if err != nil {
		return nil, err
	}
	return t.tuned(), nil
}

// showsGain agrees with the verdict: it needs the exact test and the interval.
func (r *Report) showsGain() bool {
	return r.Wins > r.Losses && r.sample().Chance() < significance && (r.Low == nil || r.High == nil || *r.Low > 0)
}

func (t *tally) tuned() *Tuned {
	t.mu.Lock()
	defer t.mu.Unlock()
	tuning, search, path := t.spec.Tuning, t.path.search, t.path.values
	best, pairs := path[0], t.path.pairs()
	if pairs > 0 {
		best = search.Best(path)
	}
	tuned := &Tuned{
		Params: tuning.byName(best), Command: tuning.fill(tuning.Command, best), Start: tuning.byName(path[0]), Seed: t.spec.Seed,
		Games: 2 * pairs, Planned: t.spec.Games, Faults: t.rows[0].Faults + t.rows[1].Faults, Path: map[string][]float64{}, best: best,
	}
	points := min(pairs, pathPoints)
	for point := range points + 1 {
		at := point * pairs / max(1, points)
		tuned.PathGames = append(tuned.PathGames, 2*at)
		for i, p := range tuning.Params {
			// An integer's path has fractions too.
			axis := search.Axes[i]
			axis.Whole = false
			tuned.Path[p.Name] = append(tuned.Path[p.Name], axis.Round(path[at][i]))
		}
	}
	return tuned
}

// closingSpec is the match of the tuned values against the starting ones. Its
// seed is derived for it alone, so it plays none of the tune's deals.
func (f *Folder) closingSpec(tuned *Tuned) Spec {
	s := &f.Spec
	match := Spec{
		Kind: Match, Seed: judge.DeriveSeed(s.Seed, "closing", 0), Settings: s.Settings, Players: s.Players,
		Games: s.Tuning.MatchGames, Compress: s.Compress, Keep: s.Keep, Entrants: slices.Clone(s.Entrants),
	}
	match.Entrants[0], match.Entrants[1] = s.Tuning.with(s.Entrants[0], tuned.best), s.Tuning.with(s.Entrants[0], s.search().Start())
	match.Entrants[0].Name, match.Entrants[1].Name = "tuned", "start"
	bot.MakeNamesUnique(match.Entrants)
	return match
}

// openClosing returns nil if there is no closing match of these values.
func (f *Folder) openClosing(tuned *Tuned) (*Folder, error) {
	if tuned.Games < tuned.Planned || !paths.Exists(f.path(closingDir, specFile)) {
		return nil, nil
	}
	match, err := Open(f.path(closingDir))
	if err != nil {
		return nil, err
	}
	want := f.closingSpec(tuned)
	same := func(a, b bot.Bot) bool { return a.SHA256 == b.SHA256 && slices.Equal(a.Flags, b.Flags) }
	if match.Spec.Kind != Match || match.Spec.Seed != want.Seed || !slices.EqualFunc(match.Spec.Entrants, want.Entrants, same) {
		return nil, nil
	}
	return match, nil
}

// Closing opens or creates the match of a tune's values against its starting
// ones. It returns nil while the tune lacks games. One that was played with other
// values, before a lost game was played again, is set aside.
func (f *Folder) Closing() (*Folder, error) {
	tuned, err := f.readTuned()
	if err != nil || tuned.Games < tuned.Planned {
		return nil, err
	}
	if match, err := f.openClosing(tuned); match != nil || err != nil {
		return match, err
	}
	if paths.Exists(f.path(closingDir, specFile)) {
		if _, err := (&run{Folder: f}).setAside(f.path(closingDir)); err != nil {
			return nil, err
		}
	}
	spec := f.closingSpec(tuned)
	if info := spec.Settings.Info; info != nil {
		spec.Settings.Info = new(*info)
		if spec.Settings.Info.Dir, err = filepath.Abs(f.GameDir()); err != nil {
			return nil, err
		}
	}
	return Create(f.path(closingDir), spec)
}

// A Relay is a Remote for one run after another. It keeps a run's queue until the
// next is open, so that workers that leave with the last run stay for the next.
// It must be closed.
type Relay struct {
	Remote
	held Queue
}

type heldQueue struct{ Queue }

func (heldQueue) Close() error { return nil }

// Open implements Remote.
func (r *Relay) Open(ctx context.Context, f *Folder, localJobs int) (Queue, error) {
	next, err := r.Remote.Open(ctx, f, localJobs)
	err = errors.Join(err, r.Close())
	if r.held = next; err != nil {
		return nil, err
	}
	return heldQueue{next}, nil
}

// Close closes the last run's queue.
func (r *Relay) Close() error {
	held := r.held
	if r.held = nil; held == nil {
		return nil
	}
	return held.Close()
}
