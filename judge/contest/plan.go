package contest

import (
	"slices"
	"sort"

	"github.com/gavel-judge/gavel/judge"
)

// A Fixture is one game of the plan.
type Fixture struct {
	Index, Round int
	// Seed is the round's.
	Seed int64
	// Entrants holds positions in Spec.Entrants, by seat. It is nil in a swiss
	// or knockout round that cannot be seated yet, and in an extra pair that is not needed.
	Entrants []int
}

// A plan computes fixtures from their index. It holds none. It is a list of
// stages, to which it can only add, so that an index never moves.
//
// A late entrant's stage goes back over earlier rounds. A game's position is its
// place when all are put in order of round, which is how they are played.
// Without such a stage, the position is the index.
type plan struct {
	seed   int64
	stages []*stage
	bands  []band
	games  int
	rounds int
	// tables counts those of a round, and designed says that they are not all the combinations.
	tables   int
	designed bool
	// uneven says that some entrants play more games than others.
	uneven bool
	// knockout is the seating of a knockout.
	knockout *knockout
	// probing is the seating of a tune.
	probing *probing
	// league, if set, holds the games that have been seated, of all that the one stage has room for.
	league *tableList
}

// A stage is some rounds of one size, whose games have consecutive indexes.
type stage struct {
	seating
	firstRound, rounds, size int
	// start is its first index, which add sets.
	start int
}

// A seating says who plays in the games of a stage.
type seating interface {
	// entrants returns, by seat, those of the game at that place in its round, or
	// nil if they are not known yet.
	entrants(fx Fixture, at int) []int
}

// A pairing is a seating that depends on results. No other stage shares its rounds.
type pairing interface {
	seating
	// ready reports whether t holds all the games that a round depends on.
	ready(round int, t *tally) bool
	// seat fixes a round from t, which is ready for it, and holds none of its games.
	seat(round int, t *tally)
}

// A band is a run of rounds in which the same stages have games.
type band struct {
	firstRound, position int
	stages               []*stage
	// offsets holds where in a round each stage's games start, and then its size.
	offsets []int
}

func (b *band) size() int { return b.offsets[len(b.stages)] }

// add puts stages at the end of the plan. They must leave no round without games.
func (p *plan) add(stages ...stage) {
	for _, s := range stages {
		if s.rounds > 0 && s.size > 0 {
			s.start = p.games
			p.stages, p.games, p.rounds = append(p.stages, &s), p.games+s.rounds*s.size, max(p.rounds, s.firstRound+s.rounds)
		}
	}
	var edges []int
	for _, s := range p.stages {
		edges = append(edges, s.firstRound, s.firstRound+s.rounds)
	}
	slices.Sort(edges)
	p.bands = nil
	for _, round := range slices.Compact(edges) {
		p.bands = append(p.bands, band{firstRound: round, offsets: []int{0}})
	}
	for _, s := range p.stages {
		for at := p.bandOf(s.firstRound); p.bands[at].firstRound < s.firstRound+s.rounds; at++ {
			b := &p.bands[at]
			b.offsets = append(b.offsets, b.size()+s.size)
			b.stages = append(b.stages, s)
		}
	}
	for at := 1; at < len(p.bands); at++ {
		before := &p.bands[at-1]
		p.bands[at].position = before.position + (p.bands[at].firstRound-before.firstRound)*before.size()
	}
}

// lastWithin returns the last of n rising values that is not above limit.
func lastWithin(n, limit int, value func(int) int) int {
	return sort.Search(n, func(i int) bool { return value(i) > limit }) - 1
}

func (p *plan) bandOf(round int) int {
	return lastWithin(len(p.bands), round, func(i int) int { return p.bands[i].firstRound })
}

// locate returns a game's stage, its round, and its place in that stage's round.
func (p *plan) locate(index int) (s *stage, round, at int) {
	s = p.stages[lastWithin(len(p.stages), index, func(i int) int { return p.stages[i].start })]
	return s, s.firstRound + (index-s.start)/s.size, (index - s.start) % s.size
}

func (p *plan) fixture(index int) Fixture { return p.fixtureAfter(Fixture{}, index) }

// fixtureAfter saves hashing a round's seed again, if last is a game of that round.
func (p *plan) fixtureAfter(last Fixture, index int) Fixture {
	if p.league != nil {
		return p.league.fixture(index)
	}
	s, round, at := p.locate(index)
	fx := Fixture{Index: index, Round: round, Seed: last.Seed}
	if last.Entrants == nil || last.Round != round {
		fx.Seed = judge.DeriveSeed(p.seed, "round", round)
	}
	fx.Entrants = s.entrants(fx, at)
	return fx
}

// start returns the position of a round's first game. After the last round, that
// is the number of games.
func (p *plan) start(round int) int {
	if round >= p.rounds {
		return p.games
	}
	b := &p.bands[p.bandOf(round)]
	return b.position + (round-b.firstRound)*b.size()
}

// roundAt returns the round of a position, and its place in that round.
func (p *plan) roundAt(position int) (round, at int) {
	if position >= p.games {
		return p.rounds, 0
	}
	b := &p.bands[lastWithin(len(p.bands), position, func(i int) int { return p.bands[i].position })]
	return b.firstRound + (position-b.position)/b.size(), (position - b.position) % b.size()
}

// index returns the game at a place in a round.
func (p *plan) index(round, at int) int {
	b := &p.bands[p.bandOf(round)]
	i := lastWithin(len(b.stages), at, func(i int) int { return b.offsets[i] })
	s := b.stages[i]
	return s.start + (round-s.firstRound)*s.size + at - b.offsets[i]
}

func (p *plan) roundOf(index int) int {
	_, round, _ := p.locate(index)
	return round
}

// lastRound returns the last round that has one of the games below end, or 0.
func (p *plan) lastRound(has func(index int) bool, end int) (last int) {
	for _, s := range p.stages {
		for index := min(end, s.start+s.rounds*s.size) - 1; index >= s.start; index-- {
			if has(index) {
				last = max(last, p.roundOf(index))
				break
			}
		}
	}
	return last
}

// pairing returns what seats a round from the results before it, or nil.
func (p *plan) pairing(round int) pairing {
	paired, _ := p.bands[p.bandOf(round)].stages[0].seating.(pairing)
	return paired
}

// Planned returns the number of games in the plan, which in a league grows as it runs.
// A knockout's includes every extra pair that it might need; Standings.Planned does not.
func (f *Folder) Planned() int {
	if f.plan.league != nil {
		return f.plan.league.games()
	}
	return f.plan.games
}

// RoundSize returns the number of games in the first round.
func (f *Folder) RoundSize() int { return f.plan.start(1) }

// Rounds returns the number of rounds in the plan.
func (f *Folder) Rounds() int { return f.plan.rounds }

// GamesIn returns the number of games in that many rounds, from the first.
func (f *Folder) GamesIn(rounds int) int { return f.plan.start(rounds) }

// OpenEnded reports whether only a sequential test ends the match, so that
// Planned is no more than a limit.
func (f *Folder) OpenEnded() bool { return f.Spec.SPRT != nil && f.Spec.Games >= openEnded }

// Fixture returns the game at an index below Planned. A swiss round is seated
// once Run, Outcomes or Standings has seen all the games before it.
func (f *Folder) Fixture(index int) Fixture { return f.plan.fixture(index) }
