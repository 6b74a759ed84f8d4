package contest

import (
	"fmt"
	"slices"
	"sync"

	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/contest/internal/tables"
)

// newPlan lays out the stages of a spec: those that it began with, and then those
// of each addition.
func newPlan(s *Spec) (*plan, error) {
	if s.Kind == League {
		return leaguePlan(s), nil
	}
	if s.Kind == Knockout {
		return knockoutPlan(s)
	}
	p := &plan{seed: s.Seed, uneven: s.Kind == Gauntlet || s.Kind == Grade || s.hasField()}
	entrants, games := s.beginning()
	first := p.firstGroup(s, entrants)
	if s.Kind == Tune {
		p.probing = newProbing(s, first.seating)
		first.seating = p.probing
	}
	groups, rounds := []group{first}, games/s.perTable()
	stages := []stage{first.stage(0, rounds)}
	for _, a := range s.Additions {
		for range a.Entrants {
			late := p.lateGroup(s, entrants)
			groups, stages, entrants = append(groups, late), append(stages, late.stage(0, rounds)), entrants+1
		}
		if more := a.Games / s.perTable(); more > 0 {
			for _, g := range groups {
				stages = append(stages, g.stage(rounds, more))
			}
			rounds += more
		}
	}
	games = 0
	for _, stage := range stages {
		games += stage.rounds * stage.size
	}
	if games > maxGames {
		return nil, fmt.Errorf("%s is past the limit of %s in a contest: lower --games, or use --format swiss",
			text.Count(games, "game"), text.Number(maxGames))
	}
	p.add(stages...)
	return p, nil
}

// A group is the games that some entrants add to each round.
type group struct {
	seating
	size int
}

func (g group) stage(firstRound, rounds int) stage {
	return stage{seating: g.seating, firstRound: firstRound, rounds: rounds, size: g.size}
}

// firstGroup returns the games of the n entrants that the contest began with.
func (p *plan) firstGroup(s *Spec, n int) group {
	seed := judge.DeriveSeed(s.Seed, "design", 0)
	switch {
	case s.Kind == Swiss:
		p.tables = n / s.Players
		return group{&swiss{seed: s.Seed, seats: s.Players}, n}
	case s.hasField():
		p.tables = 1
		return group{withField{s.Players, n - 2}, s.perTable()}
	case s.Kind == Gauntlet:
		return p.rotate(s, tables.New(n-1, s.Players-1, s.Tables, seed).Around(0))
	case s.Kind == Grade && !s.solo():
		return p.rotate(s, tables.Against(len(s.Needs), n, len(s.Needs), s.Players))
	}
	return p.rotate(s, tables.New(n, s.Players, s.Tables, seed))
}

// lateGroup returns the games of an entrant against those before it.
func (p *plan) lateGroup(s *Spec, entrant int) group {
	if s.Kind == Grade && !s.solo() {
		return p.rotate(s, tables.Against(entrant, entrant+1, len(s.Needs), s.Players))
	}
	others, seats := entrant, s.Players
	if s.Kind == Gauntlet {
		others, seats = others-1, seats-1
	}
	// In a design, it plays about as often as each of the others does.
	var size int
	if p.designed {
		size = (p.tables*seats + others - 1) / others
	}
	set := tables.Late(others, seats, size, judge.DeriveSeed(s.Seed, "design", entrant))
	if p.uneven = p.uneven || set.Designed; s.Kind == Gauntlet {
		set = set.Around(0)
	}
	return p.rotate(s, set)
}

func (p *plan) rotate(s *Spec, set tables.Set) group {
	p.tables, p.designed = p.tables+set.Count, p.designed || set.Designed
	return group{rotation{set, s.Players}, set.Count * s.Players}
}

// A rotation plays each table once for each seat.
type rotation struct {
	tables tables.Set
	seats  int
}

func (r rotation) entrants(fx Fixture, at int) []int {
	table, turn := r.tables.At(fx.Round, at/r.seats), at%r.seats
	// Rotations alone would leave each entrant always behind the same other.
	if len(table) > 2 {
		tables.Shuffle(table, judge.DeriveSeed(fx.Seed, "table", at/r.seats))
	}
	return slices.Concat(table[turn:], table[:turn])
}

// withField puts one side of a match in a seat, and the field in the others.
type withField struct{ seats, field int }

func (w withField) entrants(fx Fixture, at int) []int {
	seat, side := at/2, at%2
	entrants := make([]int, w.seats)
	entrants[seat] = side
	for i := range w.seats - 1 {
		entrants[(seat+1+i)%w.seats] = 2 + (i+fx.Round)%w.field
	}
	return entrants
}

// A swiss seats each round by the standings.
type swiss struct {
	seed  int64
	seats int

	mu sync.Mutex
	// seated holds each round so far, as tables.Swiss gave it.
	seated [][]int
}

func (s *swiss) entrants(fx Fixture, at int) []int {
	s.mu.Lock()
	defer s.mu.Unlock()
	if fx.Round >= len(s.seated) {
		return nil
	}
	return tables.Window(s.seated[fx.Round], s.seats, at)
}

func (s *swiss) ready(round int, t *tally) bool { return t.games >= t.plan.start(round) }

// seat orders entrants who stand level by lot.
func (s *swiss) seat(round int, t *tally) {
	standing := tables.Drawn(len(t.rows), judge.DeriveSeed(s.seed, "lot", round))
	slices.SortStableFunc(standing, func(a, b int) int { return t.order(&t.rows[a], &t.rows[b]) })
	order := tables.Swiss(standing, s.seats, t.met)
	s.mu.Lock()
	defer s.mu.Unlock()
	if round < len(s.seated) {
		s.seated[round] = order
	} else {
		s.seated = append(s.seated, order)
	}
}
