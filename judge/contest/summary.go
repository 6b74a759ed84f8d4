package contest

import (
	"fmt"

	"github.com/gavel-judge/gavel/internal/text"
)

// Summary describes the plan in a line, starting with its number of games.
func (f *Folder) Summary() string {
	s := &f.Spec
	if s.Kind == Match {
		return f.matchSummary()
	}
	if s.Kind == Tune {
		return fmt.Sprintf("%s: a tune of %s, before a match of %s", text.Count(f.Planned(), "game"), text.Count(len(s.Tuning.Params), "parameter"), text.Number(s.Tuning.MatchGames))
	}
	if s.Kind == League {
		return fmt.Sprintf("a league of %s", text.Count(len(s.Entrants)-len(s.Retired), "bot"))
	}
	if s.Kind == Knockout {
		return f.knockoutSummary()
	}
	if s.Kind == Grade {
		return fmt.Sprintf("%s: %s against %s, in %s", text.Count(f.Planned(), "game"),
			text.Count(len(s.Entrants)-len(s.Needs), "hand-in"), text.Count(len(s.Needs), "baseline"), text.Count(f.plan.rounds, "round"))
	}
	who := fmt.Sprintf("%s at %s", text.Count(len(s.Entrants), "entrant"), text.Count(f.plan.tables, "table"))
	if s.solo() {
		return fmt.Sprintf("%s: each of %s alone, in %s", text.Count(f.Planned(), "game"), text.Count(len(s.Entrants), "entrant"), text.Count(f.plan.rounds, "round"))
	}
	if s.Players > 2 {
		who += fmt.Sprintf(" of %d", s.Players)
	}
	if f.plan.designed {
		who += " (a balanced sample)"
	}
	return fmt.Sprintf("%s: %s of %s, %s", text.Count(f.Planned(), "game"), s.Kind, who, text.Count(f.plan.rounds, "round"))
}

func (f *Folder) matchSummary() string {
	s := &f.Spec
	games := text.Count(f.Planned(), "game")
	if f.OpenEnded() {
		games = "until the test decides"
	} else if s.SPRT != nil {
		games = "up to " + games
	}
	who := s.Entrants[0].Name + " against " + s.Entrants[1].Name
	if s.solo() {
		who += ", each alone on the same cases"
	} else if s.hasField() {
		who += fmt.Sprintf(", each in turn at a table of %d", s.Players)
	}
	return games + ": " + who
}

// Coverage returns a warning if the plan is too short to play every map with
// every variant of the rules, and otherwise "".
func (f *Folder) Coverage() string {
	s := &f.Spec
	cycle, what := s.Settings.Cycle(), "maps"
	rounds := f.plan.rounds
	if s.Kind == Knockout {
		rounds = f.plan.knockout.pairs
	}
	if rounds >= cycle {
		return ""
	}
	if len(s.Settings.Variants) > 1 {
		what = "combinations of map and rules"
	}
	return fmt.Sprintf("--games %d plays only %d of the %d %s; --games %d plays them all", s.Games, rounds, cycle, what, cycle*s.perTable())
}
