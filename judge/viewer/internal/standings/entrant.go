package standings

import (
	"cmp"
	"slices"
	"strings"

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
	// Games have that opponent as their Rival. There are none with one seat.
	Games []GameResult
}

// A GameResult is a finished game, from one entrant's side.
type GameResult struct {
	Page, Seat, Rank, Faults int
	// Outcome is "won", "drawn" or "lost", against the Rival.
	Outcome string
	Deal    string
	Score   int64
	// Rival is the best of the other seats, or with one seat, of the other
	// entrants on that case.
	Rival      string
	RivalScore int64
	// Kept says that it has a replay, and so a page.
	Kept bool

	mapAt int
}

// Letter is the Outcome in one letter.
func (g GameResult) Letter() string { return strings.ToUpper(g.Outcome[:1]) }

// Duel reports whether each game has two seats.
func (s *Snapshot) Duel() bool { return s.folder.Spec.Players == 2 }

// Solo reports whether each game has one seat.
func (s *Snapshot) Solo() bool { return s.folder.Spec.Players == 1 }

// A Finished game has a page if its replay is Kept. Its Entrants are page numbers.
type Finished struct {
	contest.Outcome
	Page int
	Kept bool
}

type gameList struct {
	all       []Finished
	byEntrant map[int][]Finished
	// cases holds, with one seat, each round's games as one game with a seat for each.
	cases map[int]contest.Outcome
}

// Finished returns the games, which it reads on its first call.
func (s *Snapshot) Finished() ([]Finished, error) {
	games, err := s.games()
	return games.all, err
}

func (s *Snapshot) readGames() (*gameList, error) {
	l := &gameList{byEntrant: map[int][]Finished{}, cases: map[int]contest.Outcome{}}
	err := s.folder.Outcomes(func(o contest.Outcome) error {
		kept := s.folder.HasReplay(o)
		o.Entrants = slices.Clone(o.Entrants)
		for seat, entrant := range o.Entrants {
			o.Entrants[seat] = s.cast.Pages[entrant]
		}
		l.all = append(l.all, Finished{o, o.Index, kept})
		return nil
	})
	if s.cast.Anonymous {
		// A game's index tells who played it to anyone who knows the order of entry.
		slices.SortStableFunc(l.all, func(a, b Finished) int {
			return cmp.Or(slices.Compare(a.Entrants, b.Entrants), a.Round-b.Round)
		})
		for page := range l.all {
			l.all[page].Page = page
		}
	}
	rounds := map[int][]contest.Outcome{}
	for _, g := range l.all {
		for seat, entrant := range g.Entrants {
			if slices.Index(g.Entrants, entrant) == seat { // It may have several seats.
				l.byEntrant[entrant] = append(l.byEntrant[entrant], g)
			}
		}
		if s.Solo() {
			rounds[g.Round] = append(rounds[g.Round], g.Outcome)
		}
	}
	for round, games := range rounds {
		l.cases[round] = s.folder.Spec.Compare(games)
	}
	return l, err
}

// Entrant gathers the games of the entrant that has a page.
func (s *Snapshot) Entrant(page int) (*Entrant, error) {
	games, err := s.games()
	if err != nil {
		return nil, err
	}
	e := &Entrant{Row: s.Rows[s.rowOf[page]]}
	against := map[int][]GameResult{}
	for _, g := range games.byEntrant[page] {
		if s.Solo() {
			g.Outcome = games.cases[g.Round]
		}
		seat := slices.Index(g.Entrants, page)
		e.Played = append(e.Played, s.result(g, seat, bestRival(g.Outcome, seat)))
		for rival := 0; rival < len(g.Entrants) && !s.Solo(); rival++ {
			against[g.Entrants[rival]] = append(against[g.Entrants[rival]], s.result(g, seat, rival))
		}
	}
	for _, cell := range s.Against(e.Row) {
		if cell.Met > 0 && !cell.Self {
			e.Opponents = append(e.Opponents, Opponent{cell, against[cell.Entrant]})
		}
	}
	return e, nil
}

// bestRival returns seat itself if there is no other.
func bestRival(o contest.Outcome, seat int) int {
	ranks := o.Result.Ranks
	rival := (seat + 1) % len(ranks)
	for other, rank := range ranks {
		if o.Entrants[other] != o.Entrants[seat] && rank < ranks[rival] {
			rival = other
		}
	}
	return rival
}

func (s *Snapshot) result(g Finished, seat, rival int) GameResult {
	r, settings := g.Result, &s.folder.Spec.Settings
	mapAt, variantAt := settings.Pick(g.Round)
	result := GameResult{
		Page: g.Page, Seat: seat, Rank: r.Ranks[seat], Faults: r.Faults[seat], Deal: s.maps[mapAt], mapAt: mapAt,
		Outcome: [...]string{"won", "drawn", "lost"}[1+cmp.Compare(r.Ranks[seat], r.Ranks[rival])],
		Score:   r.Scores[seat], RivalScore: r.Scores[rival], Kept: g.Kept,
	}
	if rival != seat {
		result.Rival = s.cast.Names[g.Entrants[rival]]
	}
	if len(settings.Variants) > 1 {
		result.Deal = strings.TrimPrefix(result.Deal+", "+settings.Variants[variantAt].Name, ", ")
	}
	return result
}
