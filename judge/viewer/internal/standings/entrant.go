package standings

import (
	"slices"

	"github.com/gavel-judge/gavel/judge/contest"
)

// An Entrant is one entrant's results, game by game.
type Entrant struct {
	Row
	Opponents []Opponent
	Played    []GameResult
}

// An Opponent is another entrant that it met.
type Opponent struct {
	Cell
	// Games is empty if tables have more than two seats.
	Games []GameResult
}

// A GameResult is a finished game, from one entrant's side.
type GameResult struct {
	Index, Seat, Rank, Faults int
	// Outcome is "won", "drawn" or "lost".
	Outcome string
	Deal    string
	Score   int64
	// Rival is the best of the other seats.
	Rival      string
	RivalScore int64
}

// Letter is the Outcome in one letter.
func (g GameResult) Letter() string { return string(g.Outcome[0] - 'a' + 'A') }

// Duel reports whether each game has two seats.
func (s *Snapshot) Duel() bool { return s.folder.Spec.Players == 2 }

// Entrant gathers the games of the entrant at a position in the contest's list.
func (s *Snapshot) Entrant(entrant int) (*Entrant, error) {
	outcomes, err := s.Outcomes()
	if err != nil {
		return nil, err
	}
	e := &Entrant{Row: s.Rows[slices.IndexFunc(s.Rows, func(r Row) bool { return r.Entrant == entrant })]}
	against := map[int][]GameResult{}
	for _, o := range outcomes {
		seat := slices.Index(o.Entrants, entrant)
		if seat < 0 {
			continue
		}
		g, rival := s.game(o, seat)
		e.Played = append(e.Played, g)
		if s.Duel() {
			against[rival] = append(against[rival], g)
		}
	}
	for _, cell := range e.Against {
		if cell.Met > 0 && !cell.Self {
			e.Opponents = append(e.Opponents, Opponent{cell, against[cell.Entrant]})
		}
	}
	return e, nil
}

// game also returns the position of the Rival.
func (s *Snapshot) game(o contest.Outcome, seat int) (GameResult, int) {
	r := o.Result
	rival := (seat + 1) % len(r.Scores)
	for other, rank := range r.Ranks {
		if other != seat && rank < r.Ranks[rival] {
			rival = other
		}
	}
	g := GameResult{
		Index: o.Index, Seat: seat, Rank: r.Ranks[seat], Faults: r.Faults[seat], Outcome: "lost", Deal: s.deal(o.Fixture),
		Score: r.Scores[seat], Rival: s.folder.Spec.Entrants[o.Entrants[rival]].Name, RivalScore: r.Scores[rival],
	}
	if g.Rank < r.Ranks[rival] {
		g.Outcome = "won"
	} else if g.Rank == r.Ranks[rival] {
		g.Outcome = "drawn"
	}
	return g, o.Entrants[rival]
}

// deal names a round's map, and its rules if those vary.
func (s *Snapshot) deal(fx contest.Fixture) string {
	settings := &s.folder.Spec.Settings
	mapAt, variantAt := settings.Pick(fx.Round)
	if len(settings.Variants) == 1 {
		return settings.Maps[mapAt].Name
	}
	return settings.Maps[mapAt].Name + ", " + settings.Variants[variantAt].Name
}
