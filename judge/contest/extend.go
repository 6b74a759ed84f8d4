package contest

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/gavel-judge/gavel/internal/atomicfile"
	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/bot"
)

// An Addition is one time that a plan grew. Its games come after all that were
// planned before it.
type Addition struct {
	Time time.Time `json:"time"`
	// Entrants is how many came late. They are the next in Spec.Entrants.
	Entrants int `json:"entrants,omitempty"`
	// Games is how much Spec.Games grew.
	Games int `json:"games,omitempty"`
}

// A Latecomer is an entrant who was added after the contest began.
type Latecomer struct {
	Name string    `json:"name"`
	Time time.Time `json:"time"`
}

// beginning returns the number of entrants, and the Games, before any addition.
func (s *Spec) beginning() (entrants, games int) {
	entrants, games = len(s.Entrants), s.Games
	for _, a := range s.Additions {
		entrants, games = entrants-a.Entrants, games-a.Games
	}
	return entrants, games
}

// Latecomers lists the entrants of the additions.
func (s *Spec) Latecomers() (late []Latecomer) {
	next, _ := s.beginning()
	for _, a := range s.Additions {
		for range a.Entrants {
			late, next = append(late, Latecomer{s.Entrants[next].Name, a.Time}), next+1
		}
	}
	return late
}

func (s *Spec) checkAdditions() error {
	if len(s.Additions) > maxAdditions {
		return fmt.Errorf("a contest can be added to at most %s: start a new one", text.Count(maxAdditions, "time"))
	}
	_, games := s.beginning()
	for _, a := range s.Additions {
		if games < 1 || a.Entrants < 0 || a.Entrants > len(s.Entrants) || a.Games < 0 || a.Games > s.Games || a.Games%s.perTable() != 0 {
			return errors.New(`its "additions" do not fit its "games" and "entrants"`)
		}
		if a.Entrants > 0 && s.CheckLate() != nil {
			return s.CheckLate()
		}
	}
	return nil
}

// CheckLate reports why the format cannot take a late entrant.
func (s *Spec) CheckLate() error {
	switch s.Kind {
	case RoundRobin, Gauntlet, League, Grade:
		return nil
	case Match:
		return badinput.Errorf("a match compares its two bots, so it cannot take a late entry: play another match, or a contest")
	}
	return badinput.Errorf("a %s cannot take a late entry, because earlier results decide who meets in each round: start a new contest, or use a round robin", s.Kind)
}

// RankedByMean reports whether the standings go by points a game, because some
// entrants play more games than others.
func (f *Folder) RankedByMean() bool { return f.plan.uneven || f.unevenlyExcluded() }

// A Growth is what Extend adds to a contest.
type Growth struct {
	// Entrants must have names of their own.
	Entrants []bot.Bot
	// Games, if set, is the new Spec.Games.
	Games int
	// Retire names entrants of a league who are to play no more.
	Retire []string
}

// Extend adds to the plan, and returns the folder as it then is. No game changes
// its index, and no replay is touched. It stores late entrants as Create does.
// A league may be running meanwhile: that Run ends with ErrChanged.
func (f *Folder) Extend(g Growth) (*Folder, error) {
	if len(g.Entrants)+len(g.Retire) == 0 && (g.Games == 0 || roundUp(g.Games, f.Spec.perTable()) == f.Spec.Games) {
		return f, nil
	}
	unlock, err := f.lockToGrow()
	if err != nil {
		return nil, err
	}
	defer unlock()
	// Another process may have added to it since it was opened.
	if f, err = Open(f.Dir); err != nil {
		return nil, err
	}
	grown, err := f.grown(g)
	if err != nil {
		return nil, badinput.Mark(err)
	}
	var stored Spec
	if err := readJSON(f.path(specFile), &stored); err != nil {
		return nil, fmt.Errorf("%s: %w", f.path(specFile), err)
	}
	late, err := grown.storeBots(len(stored.Entrants))
	if err != nil {
		return nil, err
	}
	stored.Format, stored.Games, stored.Additions = max(stored.Format, grown.Spec.format()), grown.Spec.Games, grown.Spec.Additions
	stored.Entrants, stored.Retired = append(stored.Entrants, late...), grown.Spec.Retired
	// The old table would fail the audit of the new plan.
	if err := atomicfile.Remove(f.path(standingsFile)); err != nil {
		return nil, err
	}
	if err := writeJSON(f.path(specFile), &stored); err != nil {
		return nil, err
	}
	return Open(f.Dir)
}

// grown returns the contest with an addition, and writes nothing.
func (f *Folder) grown(g Growth) (*Folder, error) {
	if f.Spec.Kind == League {
		return f.grownLeague(g)
	}
	spec := f.Spec
	a := Addition{Time: time.Now().UTC().Truncate(time.Second), Entrants: len(g.Entrants)}
	if g.Games != 0 {
		a.Games = roundUp(min(g.Games, maxGames), spec.perTable()) - spec.Games
	}
	switch {
	case a.Entrants > 0 && spec.CheckLate() != nil:
		return nil, spec.CheckLate()
	case g.Games > maxGames:
		return nil, badinput.Flagf("games", "must be from 1 to the limit of %s, not %d", text.Number(maxGames), g.Games)
	case a.Games < 0 && f.OpenEnded():
		return nil, badinput.Flagf("games", "cannot limit a sequential test that began without --games: leave it out")
	case a.Games < 0:
		return nil, badinput.Flagf("games", "is the new total, and cannot be less than the %s that are planned", text.Number(spec.Games))
	}
	t, err := f.tally(nil)
	if err != nil {
		return nil, err
	} else if t.testOver() {
		return nil, fmt.Errorf("the test ended this match after %s, and more would bias it: start a new match", text.Count(t.pairs.games(), "game"))
	}
	spec.Entrants, spec.Games, spec.Additions = slices.Concat(spec.Entrants, g.Entrants), spec.Games+a.Games, append(slices.Clone(spec.Additions), a)
	return newFolder(f.Dir, spec)
}
