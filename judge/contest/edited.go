package contest

import (
	"fmt"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/judge/replay"
)

// A planCheck notices a contest.json that no longer describes the games played.
// Reading every header would make a long contest slow to resume. An edit shows
// in the first game of some entrant, of some map and set of rules, or in the last.
type planCheck struct {
	folder *Folder
	last   int
	// entrants and rounds hold those that a checked game has covered.
	entrants, rounds indexSet
}

func (c *planCheck) game(fx Fixture, l *listing) error {
	// One round past the cycle shows a map that was taken off the list.
	due := fx.Index == c.last || fx.Round <= c.folder.Spec.Settings.Cycle() && !c.rounds.has(fx.Round)
	for _, e := range fx.Entrants {
		due = due || !c.entrants.has(e)
	}
	if !due || !l.hasFile(fx.Index) {
		return nil
	}
	path := c.folder.listedPath(l, fx.Index)
	played, _ := replay.ReadFile(path) // One that cannot be read is played again.
	if played == nil {
		return nil
	}
	g, err := c.folder.Game(fx)
	if err != nil {
		return badinput.Errorf("%s: %w", c.folder.path(specFile), err)
	}
	if err := compareHeaders(played.Header, g.Header()); err != nil {
		return c.folder.notPlanned(fx, path, err)
	}
	c.rounds.add(fx.Round)
	for _, e := range fx.Entrants {
		c.entrants.add(e)
	}
	return nil
}

func (f *Folder) notPlanned(fx Fixture, path string, difference error) error {
	return badinput.Errorf("%s is not this contest's game %d: %w\nIf %s has been edited, put it back as it was. If not, move the replay away, and --resume plays the game again",
		path, fx.Index, difference, f.path(specFile))
}

// checkLength refuses a plan that now ends before games that counted, and warns
// if the same games now give another table.
func (r *run) checkLength() error {
	var stored record
	known := readJSON(r.path(standingsFile), &stored) == nil
	switch cure := "put it back as it was, or start a new contest"; {
	case r.found.beyond > 0 && !r.tally.testOver():
		return badinput.Errorf("%s plans %d games, but game %d has been played. If its \"games\" or \"entrants\" have been edited, %s; if not, move that replay away",
			r.path(specFile), r.Planned(), r.found.beyond, cure)
	case known && r.tally.testOver() && stored.Games > r.tally.pairs.games():
		return badinput.Errorf("the \"sprt\" in %s stops after %d games, but %d were played and counted: %s", r.path(specFile), r.tally.pairs.games(), stored.Games, cure)
	case known && stored.Games == r.tally.games && r.league == nil:
		if err := compareRows(&stored.Standings, r.tally.standings()); err != nil {
			r.Notice(fmt.Sprintf("warning: %s will be written again, as %v. Has it, or \"points\" in %s, been edited?", r.path(standingsFile), err, specFile))
		}
	}
	return nil
}
