package contest

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/contest/internal/tables"
	"github.com/gavel-judge/gavel/judge/game"
	"github.com/gavel-judge/gavel/judge/rating"
)

// The versions of the contest folders that this package writes.
const (
	Format = 1
	// laterFormat is for a contest that a reader of Format would play wrongly:
	// one with its own referee, time banks, forfeits, late entrants or a bot's Flags, a
	// league, a knockout, or one that does not keep every replay.
	laterFormat = 2
)

// The limits on a contest.
const (
	maxEntrants = 1000
	// maxGraded counts baselines, and hand-ins that later ones have replaced.
	maxGraded    = 2000
	maxAdditions = 1000
	maxGames     = 10_000_000
	// openEnded is where a sequential test without a cap gives up.
	openEnded = 1_000_000
)

const defaultGames = 20

// A Kind says who plays whom.
type Kind string

// The kinds.
const (
	// RoundRobin plays every table in every round.
	RoundRobin Kind = "round-robin"
	// Swiss seats each round by the standings after the one before.
	Swiss Kind = "swiss"
	// Knockout plays ties of two entrants, whose winners go on to the next round.
	// The order of the entrants is the seeding.
	Knockout Kind = "knockout"
	// Gauntlet plays only the tables that hold the first entrant.
	Gauntlet Kind = "gauntlet"
	// Match compares the first two entrants. Any others are the field: then
	// each game is played twice, with the one and the other in the same seat.
	Match Kind = "match"
	// Grade plays each entrant against each baseline, which fills the other seats.
	Grade Kind = "grade"
	// Tune is seated as a Match is. Its first two entrants are one bot, with values
	// that follow from the results so far.
	Tune Kind = "tune"
	// League has no end. It takes entrants at any time, and seats each table by the results so far.
	League Kind = "league"
)

// The ways to give points for a game.
const (
	// PointsStandard gives 1 for each opponent ranked below and ½ for each tie.
	PointsStandard = "standard"
	// PointsICFP gives the number of seats less the number ranked above.
	PointsICFP = "icfp"
)

// A Spec is all that a contest's plan follows from. It is contest.json. Zero
// values mean the defaults, which Create fills in.
type Spec struct {
	Format   int            `json:"format"`
	Kind     Kind           `json:"kind"`
	Seed     int64          `json:"seed"`
	Settings judge.Settings `json:"settings"`
	// GameOrigin is the folder that a game with its own referee was copied from.
	GameOrigin string `json:"game_origin,omitempty"`
	// Players is the number of seats in a game.
	Players int `json:"players"`
	// Games is how many each table plays: in a swiss, each entrant, in a knockout,
	// each tie, and in a match, both sides together. It is rounded up to whole rounds.
	Games int `json:"games"`
	// Tables is about how many tables of three or more seats a round has.
	Tables int    `json:"tables,omitempty"`
	Points string `json:"points"`
	// ExtraPairs is, in a knockout, how many more pairs of games a level tie may play.
	ExtraPairs *int `json:"extra_pairs,omitempty"`
	// Compress stores replays gzipped.
	Compress bool `json:"compress,omitempty"`
	// Keep says which replays stay.
	Keep Keep `json:"keep,omitempty"`
	// Retired names the entrants of a league who play no more.
	Retired []string `json:"retired,omitempty"`
	// SPRT ends a match as soon as it decides.
	SPRT *rating.SPRT `json:"sprt,omitempty"`
	// WeighRepeats makes that test discount pairs that repeat others. Create
	// sets it. A folder without it keeps the stop that it had.
	WeighRepeats bool `json:"weigh_repeats,omitempty"`
	// Needs holds, in a grade, the share of points to take from each baseline.
	// The baselines are the first entrants.
	Needs []float64 `json:"needs,omitempty"`
	// Tuning is set in a tune.
	Tuning *Tuning `json:"tuning,omitempty"`
	// Additions says how the plan has grown. Games and Entrants include them.
	Additions []Addition `json:"additions,omitempty"`
	Entrants  []bot.Bot  `json:"entrants"`
}

func (s *Spec) format() int {
	if s.Kind == League || s.Kind == Knockout || s.Keep != KeepAll {
		return laterFormat
	}
	if limits := s.Settings.Limits; s.Settings.Info != nil || limits.Banked() || limits.Forfeit || s.Kind == Grade || len(s.Latecomers()) > 0 {
		return laterFormat
	}
	if slices.ContainsFunc(s.Entrants, func(b bot.Bot) bool { return len(b.Flags) > 0 }) {
		return laterFormat
	}
	return Format
}

// twoSided reports whether the games are pairs that compare the first two entrants.
func (s *Spec) twoSided() bool { return s.Kind == Match || s.Kind == Tune }

// hasField reports whether the two sides of a match take turns in the same seat,
// and never meet. With one seat, the field is empty.
func (s *Spec) hasField() bool { return s.twoSided() && (len(s.Entrants) > 2 || s.solo()) }

// perTable is the number of games that a table plays in a round.
func (s *Spec) perTable() int {
	if s.Kind == Knockout {
		return 2
	}
	if s.hasField() {
		return 2 * s.Players
	}
	return s.Players
}

// complete checks the spec, which may come from anyone, and fills in defaults.
func (s *Spec) complete() error {
	if err := s.Check(); err != nil {
		return err
	}
	if err := s.checkEntrants(); err != nil {
		return err
	}
	step := s.perTable()
	switch cycle := step * s.Settings.Cycle(); {
	case s.Games > 0:
	case s.SPRT != nil:
		s.Games = openEnded
	case s.Kind == Tune:
		s.Games = defaultTuneGames
	case s.solo() && len(s.Settings.Maps) > 1:
		s.Games = cycle
	case len(s.Settings.Variants) > 1:
		s.Games = roundUp(defaultGames, cycle)
	default:
		s.Games = max(defaultGames, cycle)
	}
	s.Games = roundUp(s.Games, step)
	if s.Kind == Tune {
		return s.completeTuning()
	}
	return s.checkAdditions()
}

func roundUp(n, step int) int { return (n + step - 1) / step * step }

// Check fills in Kind, Players and Points, and reports what is wrong with the
// spec, leaving its entrants aside.
func (s *Spec) Check() error {
	s.Kind, s.Players, s.Points = cmp.Or(s.Kind, RoundRobin), cmp.Or(s.Players, s.Settings.UsualSeats()), cmp.Or(s.Points, PointsStandard)
	switch {
	case !slices.Contains([]Kind{RoundRobin, Swiss, Knockout, Gauntlet, Match, League, Grade, Tune}, s.Kind):
		return badinput.Flag("format", fmt.Errorf("there is no format called %q: choose round-robin, swiss, knockout or gauntlet", text.Clip(string(s.Kind), 40)))
	case s.Points != PointsStandard && s.Points != PointsICFP:
		return badinput.Flagf("points", "must be standard or icfp, not %q", text.Clip(s.Points, 40))
	case s.Seed < 0 || s.Seed > judge.MaxSeed:
		return fmt.Errorf("the seed must be from 0 to %d, not %d", judge.MaxSeed, s.Seed)
	case s.Settings.Info != nil && s.Settings.Info.CheckSeats(s.Players) != nil:
		return badinput.Flagf("players", "cannot be %d: %w", s.Players, s.Settings.Info.CheckSeats(s.Players))
	case s.solo() && (s.Kind == Swiss || s.Kind == Gauntlet):
		return fmt.Errorf("with one seat each entrant plays each case alone, so there is no %s: play a round robin", s.Kind)
	case s.Settings.Info == nil && s.Players < 2 || s.Players > game.MaxSeats:
		return badinput.Flagf("players", "must be from 2 to the limit of %d, not %d", game.MaxSeats, s.Players)
	case s.Games < 0 || s.Games > maxGames:
		return badinput.Flagf("games", "must be from 1 to the limit of %s, not %d", text.Number(maxGames), s.Games)
	case s.Tables < 0 || s.Tables > tables.MaxDesign:
		return badinput.Flagf("tables", "must be from 1 to the limit of %s, not %d", text.Number(tables.MaxDesign), s.Tables)
	}
	return s.checkFormat()
}

// checkFormat reports the settings that the kind of contest cannot have, or lacks.
func (s *Spec) checkFormat() error {
	mayBeDesigned := s.Kind == RoundRobin && s.Players > 2 || s.Kind == Gauntlet && s.Players > 3
	switch {
	case s.Tables > 0 && !mayBeDesigned:
		return badinput.Flagf("tables", "is for a round robin with --players 3 or more, or a gauntlet with 4 or more")
	case (s.Kind == Grade) != (len(s.Needs) > 0) || slices.ContainsFunc(s.Needs, func(share float64) bool { return !(share >= 0 && share <= 1) }):
		return errors.New(`a grade, and no other format, has "needs": a share from 0 to 1 for each baseline`)
	case (s.Kind == Tune) != (s.Tuning != nil):
		return badinput.Flag("format", errors.New(`a tune, and no other format, has "tuning": start one with gavel tune`))
	case s.Settings.Cycle() == 0:
		return errors.New("the settings have no map or no rules")
	case s.checkKnockout() != nil:
		return s.checkKnockout()
	case s.checkKeep() != nil:
		return s.checkKeep()
	case s.SPRT != nil && s.Kind != Match:
		return errors.New("only a match can have a sequential test")
	case s.SPRT != nil:
		return s.SPRT.Check()
	}
	return nil
}

func (s *Spec) checkEntrants() error {
	switch n, _ := s.beginning(); {
	case s.Kind == Grade && len(s.Entrants) > maxGraded:
		return fmt.Errorf("%s with the baselines is past the limit of %s in a grade: grade the class in parts, with the same --seed",
			text.Count(len(s.Entrants), "hand-in"), text.Number(maxGraded))
	case s.Kind == Grade && n < len(s.Needs):
		return errors.New(`it has more "needs" than entrants`)
	case s.Kind == Grade, s.Kind == League && n > 0 && len(s.Entrants) <= maxEntrants:
	case n < 2 && s.Kind != League || n < 1:
		return fmt.Errorf("a contest needs at least 2 entrants, and has %d", n)
	case len(s.Entrants) > maxEntrants:
		return fmt.Errorf("%s is past the limit of %s in a contest", text.Count(len(s.Entrants), "entrant"), text.Number(maxEntrants))
	case !s.twoSided() && s.Kind != Knockout && n < s.Players:
		return badinput.Flagf("players", "%d needs at least as many entrants, and there are %d", s.Players, n)
	case s.twoSided() && s.checkField(n) != nil:
		return s.checkField(n)
	}
	seen := map[string]bool{}
	for i, e := range s.Entrants {
		if e.Name == "" {
			return fmt.Errorf("entrant %d has no name", i+1)
		}
		if seen[e.Name] {
			return fmt.Errorf("two entrants are called %q", e.Name)
		}
		seen[e.Name] = true
	}
	return s.checkRetired()
}

// checkField reports why n entrants are not two sides and a field for the other seats.
func (s *Spec) checkField(n int) error {
	switch {
	case n == 2 && s.Players > 2:
		return fmt.Errorf("a %s with --players %d needs --field BOT to fill the other seats", s.Kind, s.Players)
	case n > 2 && s.solo():
		return errors.New("a game with one seat has no room for a --field")
	case n-2 >= s.Players:
		return fmt.Errorf("a --field of %s needs --players %d or more", text.Count(n-2, "bot"), n-1)
	}
	return nil
}
