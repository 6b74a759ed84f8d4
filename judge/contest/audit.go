package contest

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"reflect"
	"slices"

	"github.com/sourcegraph/conc/iter"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/contest/internal/results"
	"github.com/gavel-judge/gavel/judge/referee"
	"github.com/gavel-judge/gavel/judge/replay"
)

// auditBatch is how many replays are checked side by side.
const auditBatch = 256

// An Audit is how a folder differs from its plan and the rules.
type Audit struct {
	OK bool `json:"ok"`
	// Verified counts the games that passed, of Planned.
	Verified int `json:"verified"`
	Planned  int `json:"planned"`
	// Unchecked counts the games whose replays were not to be kept. Their results
	// are taken from the index.
	Unchecked int `json:"unchecked,omitempty"`
	// StoppedEarly is set if standings.json says that time ran out. The games
	// after the ones it counts are then not Missing.
	StoppedEarly bool `json:"stopped_early"`
	// Unfinished is set if games are lacking and there is no standings.json, as
	// after an interrupt.
	Unfinished bool `json:"unfinished"`
	// Missing holds runs of indexes, each as its first and last.
	Missing [][2]int  `json:"missing"`
	Extra   []string  `json:"extra"`
	Altered []Altered `json:"altered"`
	// Dropped are games before the last round that standings.json says were
	// still in progress when time ran out. They are not Missing.
	Dropped []int `json:"dropped,omitempty"`
	// AbsentBots names the entrants whose stored copies are gone, and so were not checked.
	AbsentBots []string `json:"absent_bots,omitempty"`
	// Late lists the entrants who were added after the contest began.
	Late []Latecomer `json:"late,omitempty"`
	// RulesChecked is false for a game that is not repeatable, and so was not played again.
	RulesChecked bool `json:"rules_checked"`
	// Digest is a SHA-256 over contest.json and each verified replay file, or
	// unchecked result. Published, it shows up even a change that keeps to the rules.
	Digest string `json:"digest"`
}

// Altered is a file that fails its check.
type Altered struct {
	Path    string `json:"path"`
	Problem string `json:"problem"`
}

// A finding is what came of checking one replay.
type finding struct {
	index  int
	result *replay.Result
	sum    []byte
	err    error
}

// Audit checks every replay against the rules and the plan, standings.json
// against the replays, and the stored bots against their hashes. Its error is for an audit that could not be made.
func (f *Folder) Audit(ctx context.Context) (*Audit, error) { return f.AuditWith(ctx, nil) }

// AuditWith is Audit for any game. If the game has its own referee, the caller
// must give it, since no stored file makes gavel run a program.
func (f *Folder) AuditWith(ctx context.Context, game referee.Referee) (*Audit, error) {
	if err := f.auditGame(game); err != nil {
		return nil, err
	}
	if _, err := f.dealer(); err != nil {
		return nil, badinput.Errorf("%s: %w", f.path(specFile), err)
	}
	l, err := f.list()
	if err != nil {
		return nil, err
	}
	defer l.index.Close()
	spec, err := os.ReadFile(f.path(specFile))
	if err != nil {
		return nil, err
	}
	digest := sha256.New()
	digest.Write(spec)
	a := &Audit{Planned: f.Planned(), Missing: [][2]int{}, Extra: []string{}, Altered: []Altered{}, Late: f.Spec.Latecomers()}
	a.RulesChecked = f.Spec.Settings.Info == nil || f.Spec.Settings.Info.Repeatable
	var batch []finding
	t, err := f.read(reading{listing: l, result: func(fx Fixture) (results.Entry, error) {
		path, indexed := f.listedPath(l, fx.Index), l.index.Entry(fx.Index)
		if l.bare.has(fx.Index) {
			if err := checkEntry(fx, indexed); err != nil {
				a.Altered = append(a.Altered, Altered{f.path(indexFile), fmt.Sprintf("game %d: %v", fx.Index, err)})
				return results.Entry{}, nil
			}
			a.Unchecked++
			fmt.Fprintln(digest, fx.Index, indexed.Result.Scores, indexed.Result.Ranks, indexed.Result.Faults)
			return indexed, ctx.Err()
		}
		if len(batch) == 0 {
			batch = f.examineFrom(ctx, game, fx.Index, l)
		}
		found := batch[0]
		e := entryOf(fx, found.result)
		if batch = batch[1:]; errors.As(found.err, new(*referee.Failure)) {
			return e, fmt.Errorf("%s could not be checked: %w", path, found.err)
		} else if found.err != nil {
			a.Altered = append(a.Altered, Altered{path, found.err.Error()})
		} else if indexed.Result != nil && (f.isBare(indexed) || !l.needsReplay(fx.Index)) && !sameResult(e, indexed) {
			a.Altered = append(a.Altered, Altered{f.path(indexFile), "it has another result than " + path})
		}
		digest.Write(found.sum)
		return e, ctx.Err()
	}})
	if err != nil {
		return nil, err
	}
	a.Verified, a.Digest = t.games-a.Unchecked, hex.EncodeToString(digest.Sum(nil))
	if t.testOver() {
		a.Planned = t.pairs.games()
	} else if t.bracket != nil {
		a.Planned = t.planned()
	}
	f.auditNames(a, l, f.auditRecord(a, t, l))
	if f.Spec.Kind == League {
		a.Planned, a.Dropped = a.Planned-len(a.Dropped), nil
	}
	f.auditBots(a)
	a.OK = len(a.Missing)+len(a.Extra)+len(a.Altered) == 0
	return a, nil
}

// examineFrom checks the next few replays, as far as they are seated.
func (f *Folder) examineFrom(ctx context.Context, game referee.Referee, first int, l *listing) []finding {
	end := l.end
	if round := f.plan.roundOf(first); f.plan.pairing(round) != nil {
		end = min(end, f.plan.start(round+1))
	}
	var batch []finding
	for index := first; index < end && len(batch) < min(auditBatch, 4*f.RoundSize()); index++ {
		if l.hasFile(index) {
			batch = append(batch, finding{index: index})
		}
	}
	iter.ForEach(batch, func(found *finding) {
		if found.err = ctx.Err(); found.err == nil {
			found.result, found.sum, found.err = f.examine(ctx, game, found.index, f.listedPath(l, found.index))
		}
	})
	return batch
}

func (f *Folder) examine(ctx context.Context, game referee.Referee, index int, path string) (result *replay.Result, sum []byte, err error) {
	g, err := f.Game(f.Fixture(index))
	if err != nil {
		return nil, nil, err
	}
	if game != nil {
		g.Game = game
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, nil, text.Cause(err)
	}
	defer file.Close()
	hash := sha256.New()
	r, err := replay.Read(io.TeeReader(file, hash))
	if err == nil {
		err = VerifyContext(ctx, g, r)
	}
	if err != nil {
		return nil, nil, err
	}
	return r.Result, hash.Sum(nil), nil
}

// auditRecord compares standings.json with the replays, and returns how many
// rounds, from the first, must be there.
func (f *Folder) auditRecord(a *Audit, t *tally, l *listing) (due int) {
	var stored record
	err := readJSON(f.path(standingsFile), &stored)
	if a.Unfinished = errors.Is(err, fs.ErrNotExist) && t.games < a.Planned; errors.Is(err, fs.ErrNotExist) {
		return f.plan.rounds
	}
	if err == nil && len(a.Altered) == 0 && (stored.Games <= t.games || f.Spec.Kind == League && stored.Games+len(stored.Dropped) != a.Planned) {
		err = compareRows(&stored.Standings, t.standings())
	}
	if err != nil {
		a.Altered = append(a.Altered, Altered{f.path(standingsFile), err.Error()})
		return f.plan.rounds
	}
	// A gap keeps a sequential test from reaching the pair that decided it.
	if t.pairs != nil && !t.testOver() && stored.Planned == stored.Games && stored.Games > t.games {
		a.Planned = min(a.Planned, stored.Games)
	}
	if a.StoppedEarly = stored.Stopped == "time"; !a.StoppedEarly && f.Spec.Kind != League {
		return f.plan.rounds
	}
	a.Dropped = slices.Sorted(slices.Values(slices.DeleteFunc(stored.Dropped, func(i int) bool { return i < 0 || i >= a.Planned || l.has(i) })))
	if f.Spec.Kind == League {
		return f.plan.rounds
	}
	last := f.plan.lastRound(l.has, l.end)
	if stored.Games > t.games+len(a.Altered) {
		counted, _ := f.plan.roundAt(stored.Games - 1)
		return max(last, counted) + 1
	}
	// Only the last round may have been cut short.
	return last
}

func compareRows(stored, derived *Standings) error {
	if stored.Games != derived.Games || len(stored.Rows) != len(derived.Rows) {
		return fmt.Errorf("it has %s and %s, and the replays give %d and %d",
			text.Count(stored.Games, "game"), text.Count(len(stored.Rows), "row"), derived.Games, len(derived.Rows))
	}
	for i, want := range derived.Rows {
		got := stored.Rows[i]
		rated := nearElo(got.Elo, want.Elo) && nearElo(got.EloLow, want.EloLow) && nearElo(got.EloHigh, want.EloHigh)
		got.Elo, got.EloLow, got.EloHigh, got.Entrant = want.Elo, want.EloLow, want.EloHigh, want.Entrant
		if got.Relative != nil && want.Relative != nil && *got.Relative == *want.Relative {
			got.Relative = want.Relative
		}
		if got != want {
			return fmt.Errorf("its row %d is not what the replays give: %s, with %v points and a score of %d", i+1, want.Name, want.Points, want.Score)
		} else if !rated {
			return fmt.Errorf("the rating of %s is not what the replays give", want.Name)
		}
	}
	if !reflect.DeepEqual(stored.Bracket, derived.Bracket) {
		return errors.New("its bracket is not what the replays give")
	}
	return nil
}

// nearElo allows for rounding, which differs between processors.
func nearElo(a, b *float64) bool {
	if a == nil || b == nil {
		return a == b
	}
	return math.Abs(*a-*b) < 0.05
}

func (f *Folder) auditNames(a *Audit, l *listing, due int) {
	end := a.Planned
	if f.Spec.Kind == Knockout {
		end = f.Planned()
	}
	for index := range end {
		_, dropped := slices.BinarySearch(a.Dropped, index)
		if last := len(a.Missing) - 1; l.has(index) || dropped || f.plan.roundOf(index) >= due || f.plan.spare(index) {
			continue
		} else if last >= 0 && a.Missing[last][1] == index-1 {
			a.Missing[last][1] = index
		} else {
			a.Missing = append(a.Missing, [2]int{index, index})
		}
	}
	slices.Sort(l.extra)
	for _, name := range l.extra {
		a.Extra = append(a.Extra, f.path(gamesDir, name))
	}
	for index := end; index < l.end; index++ {
		if l.has(index) {
			a.Extra = append(a.Extra, f.ReplayPath(index))
		}
	}
}
