package contest

import (
	"fmt"
	"slices"
	"sync"

	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/contest/internal/tables"
)

// A Fixture is one game of the plan.
type Fixture struct {
	Index, Round int
	// Seed is the round's.
	Seed int64
	// Entrants holds positions in Spec.Entrants, by seat. It is nil in a swiss
	// round that cannot be seated yet.
	Entrants []int
}

// A plan computes fixtures from their index. It holds none.
type plan struct {
	spec              *Spec
	tables            tables.Set
	rounds, roundSize int

	mu sync.Mutex
	// seated holds each swiss round so far, as tables.Swiss gave it.
	seated [][]int
}

func newPlan(s *Spec) (*plan, error) {
	p := &plan{spec: s, rounds: s.Games / s.perTable()}
	n, seed := len(s.Entrants), judge.DeriveSeed(s.Seed, "design", 0)
	switch s.Kind {
	case Gauntlet:
		p.tables = tables.New(n-1, s.Players-1, s.Tables, seed)
	case Match:
		p.tables = tables.New(2, 2, 0, seed)
	case Swiss:
		p.tables.Count = n / s.Players
	default:
		p.tables = tables.New(n, s.Players, s.Tables, seed)
	}
	if p.roundSize = p.tables.Count * s.perTable(); s.Kind == Swiss {
		p.roundSize = n
	}
	if games := p.rounds * p.roundSize; games > maxGames {
		return nil, fmt.Errorf("%s is past the limit of %s in a contest: lower --games, or use --format swiss",
			text.Count(games, "game"), text.Number(maxGames))
	}
	return p, nil
}

func (p *plan) fixture(index int) Fixture {
	round := index / p.roundSize
	fx := Fixture{Index: index, Round: round, Seed: judge.DeriveSeed(p.spec.Seed, "round", round)}
	switch at := index % p.roundSize; {
	case p.spec.Kind == Swiss:
		p.mu.Lock()
		defer p.mu.Unlock()
		if round < len(p.seated) {
			fx.Entrants = tables.Window(p.seated[round], p.spec.Players, at)
		}
	case p.spec.hasField():
		fx.Entrants = p.withField(round, at/2, at%2)
	default:
		table, turn := p.table(fx, at/p.spec.Players), at%p.spec.Players
		fx.Entrants = slices.Concat(table[turn:], table[:turn])
	}
	return fx
}

func (p *plan) table(fx Fixture, at int) []int {
	table := p.tables.At(fx.Round, at)
	if p.spec.Kind == Gauntlet {
		for i := range table {
			table[i]++
		}
		table = slices.Insert(table, 0, 0)
	}
	// Rotations alone would leave each entrant always behind the same other.
	if len(table) > 2 {
		tables.Shuffle(table, judge.DeriveSeed(fx.Seed, "table", at))
	}
	return table
}

// withField puts one side of a match in a seat, and the field in the others.
func (p *plan) withField(round, seat, side int) []int {
	seats, field := p.spec.Players, len(p.spec.Entrants)-2
	entrants := make([]int, seats)
	entrants[seat] = side
	for i := range seats - 1 {
		entrants[(seat+1+i)%seats] = 2 + (i+round)%field
	}
	return entrants
}

// seat fixes a swiss round from t, which holds all the rounds before it and no
// more. Entrants who stand level are ordered by lot.
func (p *plan) seat(round int, t *tally) {
	standing := tables.Drawn(len(t.rows), judge.DeriveSeed(p.spec.Seed, "lot", round))
	slices.SortStableFunc(standing, func(a, b int) int { return t.order(&t.rows[a], &t.rows[b]) })
	order := tables.Swiss(standing, p.spec.Players, t.met)
	p.mu.Lock()
	defer p.mu.Unlock()
	if round < len(p.seated) {
		p.seated[round] = order
	} else {
		p.seated = append(p.seated, order)
	}
}

// Planned returns the number of games in the plan.
func (f *Folder) Planned() int { return f.plan.rounds * f.plan.roundSize }

// RoundSize returns the number of games in a round.
func (f *Folder) RoundSize() int { return f.plan.roundSize }

// OpenEnded reports whether only a sequential test ends the match, so that
// Planned is no more than a limit.
func (f *Folder) OpenEnded() bool { return f.Spec.SPRT != nil && f.Spec.Games >= openEnded }

// Fixture returns the game at an index below Planned. A swiss round is seated
// once Run, Outcomes or Standings has seen all the games before it.
func (f *Folder) Fixture(index int) Fixture { return f.plan.fixture(index) }

// Game deals a fixture and seats its bots.
func (f *Folder) Game(fx Fixture) (*judge.Game, error) {
	if fx.Entrants == nil {
		return nil, fmt.Errorf("game %d cannot be seated before round %d is over", fx.Index, fx.Round)
	}
	deal, err := f.deal(fx)
	if err != nil {
		return nil, err
	}
	if game := f.Referee(); game != nil {
		deal.Game = game
	}
	g := &judge.Game{Deal: deal, Limits: f.Spec.Settings.Limits, Index: &fx.Index}
	for _, e := range fx.Entrants {
		g.Bots = append(g.Bots, f.Spec.Entrants[e])
	}
	return g, nil
}

// A dealCache holds the latest rounds' deals, so that a map is drawn once for
// all the games on it.
type dealCache struct {
	mu     sync.Mutex
	rounds [8]cachedDeal
}

type cachedDeal struct {
	round int
	deal  func() (judge.Deal, error)
}

func (f *Folder) deal(fx Fixture) (judge.Deal, error) {
	dealer, err := f.dealer()
	if err != nil {
		return judge.Deal{}, err
	}
	f.deals.mu.Lock()
	cached := &f.deals.rounds[fx.Round%len(f.deals.rounds)]
	if cached.deal == nil || cached.round != fx.Round {
		*cached = cachedDeal{fx.Round, sync.OnceValues(func() (judge.Deal, error) { return dealer.Deal(fx.Round, fx.Seed) })}
	}
	deal := cached.deal
	f.deals.mu.Unlock()
	return deal()
}

// Summary describes the plan in a line, starting with its number of games.
func (f *Folder) Summary() string {
	s := &f.Spec
	if s.Kind == Match {
		return f.matchSummary()
	}
	who := fmt.Sprintf("%s at %s", text.Count(len(s.Entrants), "entrant"), text.Count(f.plan.tables.Count, "table"))
	if s.solo() {
		return fmt.Sprintf("%s: each of %s alone, in %s", text.Count(f.Planned(), "game"), text.Count(len(s.Entrants), "entrant"), text.Count(f.plan.rounds, "round"))
	}
	if s.Players > 2 {
		who += fmt.Sprintf(" of %d", s.Players)
	}
	if f.plan.tables.Designed {
		who += " (a balanced design)"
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
	if f.plan.rounds >= cycle {
		return ""
	}
	if len(s.Settings.Variants) > 1 {
		what = "combinations of map and rules"
	}
	return fmt.Sprintf("--games %d plays only %d of the %d %s; --games %d plays them all", s.Games, f.plan.rounds, cycle, what, cycle*s.perTable())
}
