package contest

import "github.com/gavel-judge/gavel/judge"

const (
	seats        = 2
	defaultGames = 20
)

// A Fixture is one game of the plan.
type Fixture struct {
	Index, Round int
	// Seed is the round's.
	Seed int64
	// Entrants holds positions in Spec.Entrants, by seat.
	Entrants []int
}

func gamesFor(spec *Spec) int {
	games := spec.Games
	if games == 0 {
		games = max(defaultGames, seats*spec.Settings.Cycle())
	}
	return (games + seats - 1) / seats * seats
}

// Planned returns the number of games in the plan.
func (f *Folder) Planned() int {
	n := len(f.Spec.Entrants)
	return n * (n - 1) / 2 * f.Spec.Games
}

// Fixture returns the game at an index below Planned.
func (f *Folder) Fixture(index int) Fixture {
	n := len(f.Spec.Entrants)
	perRound := n * (n - 1)
	round, table, first := index/perRound, index%perRound/seats, 0
	for ; table >= n-1-first; first++ {
		table -= n - 1 - first
	}
	entrants := []int{first, first + 1 + table}
	if index%seats == 1 {
		entrants[0], entrants[1] = entrants[1], entrants[0]
	}
	return Fixture{Index: index, Round: round, Seed: judge.DeriveSeed(f.Spec.Seed, "round", round), Entrants: entrants}
}

// Game deals a fixture and seats its bots.
func (f *Folder) Game(fx Fixture) (*judge.Game, error) {
	deal, err := f.dealer.Deal(fx.Round, fx.Seed)
	g := &judge.Game{Deal: deal, Limits: f.Spec.Settings.Limits, Index: &fx.Index}
	for _, e := range fx.Entrants {
		g.Bots = append(g.Bots, f.Spec.Entrants[e])
	}
	return g, err
}
