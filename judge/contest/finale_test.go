package contest

import (
	"cmp"
	"flag"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gavel-judge/gavel/judge/contest/internal/tables"
)

var finales = flag.Int("finales", 100, "how many finales TestFindingTheTopThree simulates")

// simulate plays the first games of a plan in the order of a run with --time.
func simulate(spec Spec, games int, truth []float64, dice *rand.Rand) *Standings {
	r := &run{Folder: must(newFolder("", spec))}
	if spec.Kind == RoundRobin {
		r.spread = tables.Spread(len(truth))
	}
	t := newTally(&r.Spec, r.plan)
	for position := range games {
		if spec.Kind == Swiss && position%r.RoundSize() == 0 {
			r.plan.pairing(0).seat(position/r.RoundSize(), t)
		}
		t.add(perform(dice, truth, r.Fixture(r.indexAt(position)).Entrants))
	}
	return t.standings()
}

// Sixty entrants whose ratings have a standard deviation of 200 Elo, in a room
// that has time for 960 games.
func TestFindingTheTopThree(t *testing.T) {
	entrants, settings := field(60), small()
	var found []float64
	for _, c := range []struct {
		kind  Kind
		games int
	}{{RoundRobin, 960}, {Swiss, 960}, {RoundRobin, 3540}, {RoundRobin, 35400}} {
		if c.games > 10_000 && *finales <= 100 {
			continue
		}
		var ofThree, winner [2]float64
		for seed := range *finales {
			dice, truth := rand.New(rand.NewPCG(uint64(seed), 0)), make([]float64, len(entrants))
			for i := range truth {
				truth[i] = 200 * dice.NormFloat64()
			}
			best := slices.Sorted(slices.Values(truth))[len(truth)-3:]
			rows := simulate(Spec{Kind: c.kind, Seed: int64(seed), Games: 32, Entrants: entrants, Settings: settings}, c.games, truth, dice).Rows
			for order := range 2 {
				for _, r := range rows[:3] {
					if truth[r.Entrant] >= best[0] {
						ofThree[order] += 1 / float64(*finales)
					}
				}
				if truth[rows[0].Entrant] == best[2] {
					winner[order] += 100 / float64(*finales)
				}
				slices.SortFunc(rows, func(a, b Row) int { return cmp.Compare(*b.Elo, *a.Elo) })
			}
		}
		t.Logf("%s, %d games: by rank %.2f of the top three, the best first in %.0f%%; by Elo %.2f, %.0f%%",
			c.kind, c.games, ofThree[0], winner[0], ofThree[1], winner[1])
		found = append(found, ofThree[0])
	}
	if found[0] < 1.4 || found[1] <= found[0] || found[2] <= found[0] {
		t.Errorf("swiss, and a whole round, should each do better than part of a round: %v", found)
	}
}
