package contest

import (
	"cmp"
	"math"
	"slices"

	"github.com/gavel-judge/gavel/judge/game"
	"github.com/gavel-judge/gavel/judge/rating"
)

// Standings are a contest's table.
type Standings struct {
	// Games is the number finished, of Planned.
	Games   int `json:"games"`
	Planned int `json:"planned"`
	// Rounds is how many are whole. The table is balanced if they hold all of Games.
	Rounds int `json:"rounds"`
	// Torn counts the replays that lack their end, and are left out.
	Torn int   `json:"torn,omitempty"`
	Rows []Row `json:"standings"`
	// Excluded names the entrants who are left out. Their ExcludedGames are not in Games or Planned.
	Excluded      []string `json:"excluded,omitempty"`
	ExcludedGames int      `json:"excluded_games,omitempty"`
	// Bracket is set in a knockout, whose Rounds are the bracket's.
	Bracket *Bracket `json:"bracket,omitempty"`
	// Cross holds the points that each row's entrant took from each other's,
	// at 1 for ranking above it and ½ for a tie, in the Met games that they shared.
	Cross [][]float64 `json:"-"`
	Met   [][]int     `json:"-"`
}

// A Row is one entrant's results. A win is first place alone, a draw is a
// shared first place, and anything else is a loss.
type Row struct {
	Rank   int     `json:"rank"`
	Name   string  `json:"name"`
	Games  int     `json:"games"`
	Wins   int     `json:"wins"`
	Draws  int     `json:"draws"`
	Losses int     `json:"losses"`
	Points float64 `json:"points"`
	Score  int64   `json:"score"`
	Faults int     `json:"faults"`
	// Relative is set in a game with one seat: the mean, over the cases, of its
	// score as a share of the best that any entrant made there.
	Relative *float64 `json:"relative,omitempty"`
	// Elo is from the field's average, with a 95% interval. All three are nil
	// for an entrant who has not played.
	Elo     *float64 `json:"elo"`
	EloLow  *float64 `json:"elo_low"`
	EloHigh *float64 `json:"elo_high"`
	// Reached is set in a knockout: the name of the last round that it got to, or "winner".
	Reached string `json:"reached,omitempty"`
	// Retired is set for an entrant of a league who plays no more.
	Retired bool `json:"retired,omitempty"`
	// Entrant is the position in Spec.Entrants.
	Entrant int `json:"-"`
}

// Standings derives the table from the index and the replays. While Run
// runs on this Folder it reads nothing.
func (f *Folder) Standings() (*Standings, error) {
	if t := f.live.Load(); t != nil && f.excluded == nil {
		return t.standings(), nil
	}
	t, err := f.tally(nil)
	if err != nil {
		return nil, err
	}
	return t.standings(), nil
}

// Tabulate returns the standings of games that are in no folder. It takes only
// Entrants, Players, Points and Settings from spec, and no Index from the outcomes.
// With one seat, those with the same Round are compared. A result without ranks is ranked by its scores.
func Tabulate(spec *Spec, outcomes []Outcome) *Standings {
	var oneRound plan
	oneRound.add(stage{rounds: 1, size: len(outcomes)})
	t := newTally(&Spec{Entrants: spec.Entrants, Players: cmp.Or(spec.Players, 2), Points: spec.Points, Settings: spec.Settings}, &oneRound)
	for i, o := range outcomes {
		o.Index = i
		if o.Result.Ranks == nil {
			ranked := *o.Result
			ranked.Ranks, o.Result = game.Ranks(ranked.Scores), &ranked
		}
		t.add(o)
	}
	return t.standings()
}

func (t *tally) standings() *Standings {
	s := t.unrated()
	// The results of one game against several opponents are not independent.
	// Between equals, this weight gives their sum its true variance.
	weight := 3 / float64(t.spec.Players+1)
	if t.spec.solo() {
		weight = 3 / float64(len(s.Rows)+1)
	}
	points := grid[float64](len(s.Rows))
	for i := range points {
		for j := range points {
			points[i][j] = weight * s.Cross[i][j]
		}
	}
	for i, e := range rating.Fit(points) {
		s.Rows[i].Elo, s.Rows[i].EloLow, s.Rows[i].EloHigh = hundredths(e.Elo), hundredths(e.Low), hundredths(e.High)
	}
	if t.plan.league != nil {
		s.rankByElo()
	}
	return s
}

// unrated is the standings without their ratings.
func (t *tally) unrated() *Standings {
	t.mu.Lock()
	defer t.mu.Unlock()
	sum := t.sum()
	sum.rows = slices.DeleteFunc(sum.rows, func(r Row) bool { return t.excluded.has(r.Entrant) })
	n := len(sum.rows)
	s := &Standings{
		Games: t.games, Planned: t.planned() - t.excludedGames, Rounds: t.wholeRounds(), Torn: t.torn,
		Rows: sum.rows, Cross: grid[float64](n), Met: grid[int](n),
		Excluded: t.spec.namesIn(t.excluded), ExcludedGames: t.excludedGames,
	}
	if t.bracket != nil {
		t.bracket.describe(s)
	}
	if t.testOver() || t.plan.league != nil {
		s.Planned = s.Games
	}
	slices.SortStableFunc(s.Rows, func(a, b Row) int { return t.order(&a, &b) })
	for i := range s.Rows {
		row := &s.Rows[i]
		if row.Rank = i + 1; i > 0 && t.order(&s.Rows[i-1], row) == 0 {
			row.Rank = s.Rows[i-1].Rank
		}
		for j := range s.Rows {
			other := s.Rows[j].Entrant
			s.Cross[i][j], s.Met[i][j] = float64(sum.halves[row.Entrant][other])/2, sum.met(row.Entrant, other)
		}
	}
	return s
}

// hundredths rounds away the digits that differ between processors.
func hundredths(x *float64) *float64 {
	if x == nil {
		return nil
	}
	return new(math.Round(*x*100)/100 + 0) // Adding 0 turns -0 into 0.
}

// A record is standings.json. Nothing is derived from it: an audit compares it
// with the replays.
type record struct {
	Format int `json:"format"`
	// Stopped is "time" if the run ended early because its time was up.
	Stopped string `json:"stopped,omitempty"`
	// Dropped then lists the games that are lacking before the last round that has any.
	// In a league it lists those that were seated, and not played.
	Dropped []int `json:"dropped,omitempty"`
	Standings
}
