package contest

import (
	"sync"

	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/contest/internal/spsa"
	"github.com/gavel-judge/gavel/judge/replay"
)

func (s *Spec) search() *spsa.Search {
	search := &spsa.Search{Pairs: s.Games / 2, Seed: func(pair int) int64 { return judge.DeriveSeed(s.Seed, "probe", pair) }}
	for _, p := range s.Tuning.Params {
		search.Axes = append(search.Axes, spsa.Axis{Min: p.Min, Max: p.Max, Start: p.Start, Whole: p.Whole, Step: p.Step, Rate: p.Rate})
	}
	return search
}

// A tunePath follows a tune's values through its pairs in plan order, whatever
// order they finish in. Nothing of it is stored: it follows from the results.
type tunePath struct {
	spec   *Spec
	search *spsa.Search
	// early holds the games that wait for one before them.
	early map[int]Outcome
	// values holds those at the start, and after each pair.
	values [][]float64
}

func newTunePath(s *Spec) *tunePath {
	search := s.search()
	return &tunePath{spec: s, search: search, early: map[int]Outcome{}, values: [][]float64{search.Start()}}
}

func (p *tunePath) pairs() int { return len(p.values) - 1 }

func (p *tunePath) add(o Outcome) {
	p.early[o.Index] = o
	for n := p.pairs(); ; n++ {
		first, second := p.early[2*n], p.early[2*n+1]
		if first.Result == nil || second.Result == nil {
			return
		}
		delete(p.early, first.Index)
		delete(p.early, second.Index)
		duels := pair{first, second}.duels(p.spec)
		p.values = append(p.values, p.search.Next(p.values[n], n, duels[0].halves+duels[1].halves-2))
	}
}

// probing seats a tune as a match is seated, and says what values each side has.
type probing struct {
	seating
	search *spsa.Search
	// roundPairs is the pairs in a round, and window is in rounds.
	roundPairs, window int

	mu sync.Mutex
	// centres holds, for each round so far, the values that its probes lie around.
	centres [][]float64
}

func newProbing(s *Spec, match seating) *probing {
	return &probing{seating: match, search: s.search(), roundPairs: s.perTable() / 2, window: s.Tuning.Window / s.perTable()}
}

// basis returns how many pairs, from the first, a round's values follow from.
func (p *probing) basis(round int) int { return max(0, round+1-p.window) * p.roundPairs }

func (p *probing) ready(round int, t *tally) bool { return t.path.pairs() >= p.basis(round) }

func (p *probing) seat(round int, t *tally) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for len(p.centres) <= round {
		p.centres = append(p.centres, nil)
	}
	p.centres[round] = t.path.values[p.basis(round)]
}

// values returns those of the entrant 0 or 1 in a game, or nil if they are not known yet.
func (p *probing) values(fx Fixture, entrant int) []float64 {
	p.mu.Lock()
	defer p.mu.Unlock()
	if fx.Round >= len(p.centres) || p.centres[fx.Round] == nil {
		return nil
	}
	return p.search.Probe(p.centres[fx.Round], fx.Index/2, float64(1-2*entrant))
}

// Values returns what the bot in a seat of a tune's game played with, by name. It
// is nil for any other bot.
func (f *Folder) Values(o Outcome, seat int) map[string]float64 {
	if f.Spec.Kind != Tune || o.Entrants[seat] > 1 {
		return nil
	}
	return f.Spec.Tuning.byName(f.plan.probing.values(o.Fixture, o.Entrants[seat]))
}

// hasPlannedValues reports whether a tune's game was played as the games before it now plan it.
func (f *Folder) hasPlannedValues(fx Fixture, path string) bool {
	if f.Spec.Kind != Tune {
		return true
	}
	g, err := f.Game(fx)
	played, _ := replay.ReadFile(path) // One that cannot be read is played again.
	return err == nil && played != nil && compareHeaders(played.Header, g.Header()) == nil
}
