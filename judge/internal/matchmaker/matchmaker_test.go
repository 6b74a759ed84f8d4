package matchmaker

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gavel-judge/gavel/internal/testenv"
)

// A world is bots of known Elo, whose games are drawn by lot.
type world struct {
	elo    []float64
	chance *rand.Rand
}

func newWorld(seed uint64, bots int, spread float64) world {
	w := world{chance: rand.New(rand.NewPCG(seed, 1))}
	for range bots {
		w.elo = append(w.elo, spread*w.chance.NormFloat64())
	}
	return w
}

// play records a table's two games.
func (w world) play(f *Field, table []int) {
	for range 2 {
		if w.chance.Float64() < 1/(1+math.Pow(10, (w.elo[table[1]]-w.elo[table[0]])/400)) {
			f.Record(table, []int{1, 2})
		} else {
			f.Record(table, []int{2, 1})
		}
	}
}

func (w world) league(games int) *Field {
	f := New(len(w.elo), 2)
	for p := range f.Players {
		f.Players[p].Due = 20
	}
	var tables [][]int
	recorded := 0
	for len(tables) < games/2 {
		for ; recorded < Known(len(tables)); recorded++ {
			w.play(f, tables[recorded])
		}
		table := f.Table(2, w.chance.Uint64())
		f.Seat(table)
		f.Seat(table)
		tables = append(tables, table)
	}
	for _, table := range tables[recorded:] {
		w.play(f, table)
	}
	return f
}

func (w world) roundRobin(rounds int) *Field {
	f := New(len(w.elo), 2)
	for range rounds {
		for a := range w.elo {
			for b := range a {
				w.play(f, []int{a, b})
			}
		}
	}
	return f
}

func (w world) foundBest(f *Field) bool {
	f.rate()
	best := f.Players[slices.Index(w.elo, slices.Max(w.elo))].strength
	return !slices.ContainsFunc(f.Players, func(p Player) bool { return p.strength > best })
}

// compare counts the worlds in which a round robin finds the best of 30, and
// those in which a league does with half its games.
func compare(worlds, rounds int, spread float64) (roundRobin, league int) {
	for seed := range worlds {
		w := newWorld(uint64(seed), 30, spread)
		if w.foundBest(w.roundRobin(rounds)) {
			roundRobin++
		}
		if w.foundBest(w.league(rounds * 30 * 29 / 2)) {
			league++
		}
	}
	return roundRobin, league
}

func TestHalfARoundRobinsGamesFindTheBestOfThirty(t *testing.T) {
	if roundRobin, league := compare(40, 2, 150); league < roundRobin {
		t.Errorf("the league found the best %d times, and the round robin %d times", league, roundRobin)
	}
}

// BenchmarkBestOfThirty gives the figures in docs/league.md.
func BenchmarkBestOfThirty(b *testing.B) {
	const worlds = 200
	for b.Loop() {
		for _, spread := range []float64{150, 50} {
			for _, rounds := range []int{1, 2} {
				roundRobin, league := compare(worlds, rounds, spread)
				b.Logf("spread %g Elo, %d games: round robin %d of %d, league with half the games %d", spread, rounds*870, roundRobin, worlds, league)
			}
		}
	}
}

func TestANewcomerGetsTheGamesUntilItIsPlacedAndThenTheTopDoes(t *testing.T) {
	w := newWorld(1, 0, 0)
	w.elo = []float64{-400, -390, 0, 390, 400}
	f := w.league(600)
	if top, bottom := f.met[3][4], f.met[0][1]; top < 2*bottom {
		t.Errorf("the best two met %v times, and the worst two %v times", top, bottom)
	}
	f.Players[0].Due = f.Players[0].Games + 10
	for seed := range uint64(10) {
		table := f.Table(2, seed)
		if f.Seat(table); table[0] != 0 {
			t.Fatalf("the table is %v", table)
		}
	}
}

func TestATableHasDifferentPlayersWhoAreNotOut(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		seats := rapid.IntRange(2, 5).Draw(t, "seats")
		f := New(rapid.IntRange(1, 8).Draw(t, "players"), seats)
		for p := range f.Players {
			f.Players[p] = Player{Due: rapid.IntRange(0, 3).Draw(t, "due"), Out: rapid.IntRange(0, 4).Draw(t, "out") == 0}
		}
		for seed := range uint64(12) {
			table := f.Table(seats, seed)
			if table == nil && len(f.available(0)) < seats {
				return
			}
			if len(slices.Compact(slices.Sorted(slices.Values(table)))) != seats || slices.ContainsFunc(table, func(p int) bool { return f.Players[p].Out }) {
				t.Fatalf("the table is %v", table)
			}
			f.Seat(table)
			f.Record(table, rapid.SliceOfN(rapid.IntRange(1, seats), seats, seats).Draw(t, "ranks"))
		}
	})
}

func TestResultsAreNeverUnlearnt(t *testing.T) {
	for position := 8; position < 5000; position++ {
		if known := Known(position); known < Known(position-1) || known > position-8 {
			t.Fatalf("%d are known at %d", known, position)
		}
	}
}
