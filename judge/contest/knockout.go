package contest

import (
	"errors"
	"fmt"
	"math/bits"
	"slices"
	"sync"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/text"
)

const (
	defaultExtraPairs = 3
	maxExtraPairs     = 100
	// nobody stands in a tie for a bye, or for a winner who is not known yet.
	nobody = -1
)

// A knockout seats the ties of a bracket. A round of the plan is one pair of games
// for each tie of a round of the bracket, so that all have the same map and seed.
// Each round of the bracket ends with spare rounds, for the ties that are level.
// Their indexes stay unused where they are not needed, so that no index moves.
type knockout struct {
	// draw holds the first round's sides, two for each tie or bye.
	draw []int
	// contested holds, for each round of the bracket, the ties that are not byes.
	contested           [][]int
	seats, pairs, extra int

	mu sync.Mutex
	// seated holds the sides of the contested ties, by phase. Those of a tie that
	// does not need a spare round are nobody.
	seated map[phase][][2]int
}

// A phase is the ordinary pairs of a round of the bracket, with extra 0, or one extra pair.
type phase struct{ round, extra int }

// checkKnockout fills in ExtraPairs.
func (s *Spec) checkKnockout() error {
	switch {
	case s.Kind != Knockout && s.ExtraPairs != nil:
		return badinput.Flagf("extra-pairs", "is for --format knockout")
	case s.Kind != Knockout:
	case len(s.Additions) > 0:
		return errors.New("a knockout's ties cannot be made longer, as that could change who went through: start a new contest")
	case s.ExtraPairs == nil:
		s.ExtraPairs = new(defaultExtraPairs)
	case *s.ExtraPairs < 0 || *s.ExtraPairs > maxExtraPairs:
		return badinput.Flagf("extra-pairs", "must be from 0 to the limit of %d, not %d", maxExtraPairs, *s.ExtraPairs)
	}
	return nil
}

func knockoutPlan(s *Spec) (*plan, error) {
	k := &knockout{draw: drawOf(len(s.Entrants)), seats: s.Players, pairs: s.Games / 2, extra: *s.ExtraPairs, seated: map[phase][][2]int{}}
	if games := (len(s.Entrants) - 1) * 2 * k.legs(); games > maxGames {
		return nil, fmt.Errorf("%s is past the limit of %s in a contest: lower --games", text.Count(games, "game"), text.Number(maxGames))
	}
	p := &plan{seed: s.Seed, knockout: k}
	for round, ties := 0, len(k.draw)/2; ties > 0; round, ties = round+1, ties/2 {
		var contested []int
		for at := range ties {
			if round > 0 || k.draw[2*at+1] != nobody {
				contested = append(contested, at)
			}
		}
		k.contested = append(k.contested, contested)
		p.add(stage{seating: k, firstRound: round * k.legs(), rounds: k.legs(), size: 2 * len(contested)})
	}
	return p, nil
}

// drawOf places n seeds so that the best meet as late as they can. Each meets the
// one as far from the bottom as it is from the top, so the byes go to the best.
func drawOf(n int) []int {
	draw := []int{0}
	for range bits.Len(uint(n - 1)) {
		var next []int
		for _, seed := range draw {
			next = append(next, seed, 2*len(draw)-1-seed)
		}
		draw = next
	}
	for at, seed := range draw {
		if seed >= n {
			draw[at] = nobody
		}
	}
	return draw
}

// legs is how many rounds of the plan a round of the bracket takes.
func (k *knockout) legs() int { return k.pairs + k.extra }

func (k *knockout) phaseOf(round int) phase {
	return phase{round / k.legs(), max(0, round%k.legs()-k.pairs+1)}
}

// entrants gives the two sides alternate seats, and swaps them for a pair's second game.
func (k *knockout) entrants(fx Fixture, at int) []int {
	k.mu.Lock()
	defer k.mu.Unlock()
	ties := k.seated[k.phaseOf(fx.Round)]
	if ties == nil || ties[at/2][0] == nobody {
		return nil
	}
	entrants := make([]int, k.seats)
	for seat := range entrants {
		entrants[seat] = ties[at/2][(seat+at)%2]
	}
	return entrants
}

func (k *knockout) ready(round int, t *tally) bool {
	p := k.phaseOf(round)
	if t.bracket.current() < p.round {
		return false
	}
	return p.extra == 0 || !slices.ContainsFunc(t.bracket.rounds[p.round], func(tie tieCount) bool {
		return tie.winner == nobody && tie.games < 2*(k.pairs+p.extra-1)
	})
}

func (k *knockout) seat(round int, t *tally) {
	p := k.phaseOf(round)
	ties := make([][2]int, len(k.contested[p.round]))
	for i, at := range k.contested[p.round] {
		tie := &t.bracket.rounds[p.round][at]
		if ties[i] = tie.sides; p.extra > 0 && tie.winner != nobody {
			ties[i] = [2]int{nobody, nobody}
		}
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	k.seated[p] = ties
}

// spare reports whether an index is for an extra pair that no tie is known to need.
func (p *plan) spare(index int) bool {
	return p.knockout != nil && p.knockout.phaseOf(p.roundOf(index)).extra > 0 && p.fixture(index).Entrants == nil
}

// planned returns how many games there are to be, as far as is known.
func (t *tally) planned() int {
	if t.bracket != nil {
		return t.bracket.planned()
	}
	return t.plan.games
}

// clearSpare opens the spare rounds that follow a final. They have replays to set
// aside if the final was level, and is no longer since a torn game was played again.
func (r *run) clearSpare() error {
	if r.plan.knockout != nil && r.over() {
		r.Time = 0
		r.advance()
	}
	return r.failure
}

func (f *Folder) knockoutSummary() string {
	s := &f.Spec
	return fmt.Sprintf("%s or more: knockout of %s, %s, %s a tie", text.Count((len(s.Entrants)-1)*s.Games, "game"),
		text.Count(len(s.Entrants), "entrant"), text.Count(len(f.plan.knockout.contested), "round"), text.Count(s.Games, "game"))
}
