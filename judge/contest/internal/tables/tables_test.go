package tables

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gavel-judge/gavel/internal/testenv"
)

// balance returns the fewest and most tables that an entrant has in a round,
// and the fewest and most that two share.
func balance(t interface{ Fatalf(string, ...any) }, s Set, n, seats, round int) (plays, meets [2]int) {
	played, met := make([]int, n), map[[2]int]int{}
	for at := range s.Count {
		table := slices.Sorted(slices.Values(s.At(round, at)))
		if len(slices.Compact(slices.Clone(table))) != seats {
			t.Fatalf("table %d is %v", at, table)
		}
		for i, a := range table {
			played[a]++
			for _, b := range table[:i] {
				met[[2]int{b, a}]++
			}
		}
	}
	var counts []int
	for a := range n {
		for b := range a {
			counts = append(counts, met[[2]int{b, a}])
		}
	}
	return [2]int{slices.Min(played), slices.Max(played)}, [2]int{slices.Min(counts), slices.Max(counts)}
}

func TestEveryCombinationPlaysOnce(t *testing.T) {
	for _, c := range [][3]int{{2, 2, 1}, {7, 2, 21}, {61, 2, 1830}, {200, 2, 19900}, {10, 3, 120}, {8, 4, 70}, {17, 17, 1}, {64, 63, 64}} {
		s, seen := New(c[0], c[1], 0, 1), map[string]bool{}
		for at := range s.Count {
			seen[fmt.Sprint(slices.Sorted(slices.Values(s.At(0, at))))] = true
		}
		plays, meets := balance(t, s, c[0], c[1], 0)
		if s.Designed || s.Count != c[2] || len(seen) != c[2] || plays[0] != plays[1] || meets[0] != meets[1] {
			t.Errorf("%v: %d tables, %d different, plays %v, meets %v", c, s.Count, len(seen), plays, meets)
		}
	}
}

func TestDesignsAreBalanced(t *testing.T) {
	for _, c := range []struct{ n, seats, size, gap int }{
		{11, 3, 0, 1}, {12, 4, 0, 1}, {20, 4, 0, 1}, {17, 8, 0, 2}, {60, 4, 0, 2}, {40, 17, 0, 4}, {13, 4, 13, 0}, {7, 3, 7, 0},
	} {
		s := New(c.n, c.seats, c.size, 5)
		plays, meets := balance(t, s, c.n, c.seats, 3)
		t.Logf("%d entrants, %d seats: %d tables, plays %v, meets %v", c.n, c.seats, s.Count, plays, meets)
		if !s.Designed || plays[0] != plays[1] || meets[1]-meets[0] > c.gap {
			t.Errorf("%+v: plays %v, meets %v", c, plays, meets)
		}
	}
}

// Stored contests are audited against these.
func TestPlansNeverChange(t *testing.T) {
	got := fmt.Sprint(New(20, 2, 0, 1).At(0, 150), New(9, 3, 0, 1).At(0, 50), New(12, 4, 6, 1).At(1, 2), Drawn(6, 1))
	if want := "[6 18] [2 3 5] [8 7 11 1] [4 5 0 2 1 3]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestSpreadIsEvenWhereverItIsCut(t *testing.T) {
	for _, n := range []int{2, 3, 9, 60} {
		played, order := make([]int, n), Spread(n)
		for _, table := range order {
			for _, e := range pair(n, table) {
				played[e]++
			}
			if slices.Max(played)-slices.Min(played) > 2 {
				t.Fatalf("%d entrants have played %v", n, played)
			}
		}
		if slices.Min(played) != n-1 || len(slices.Compact(slices.Sorted(slices.Values(order)))) != n*(n-1)/2 {
			t.Errorf("%d entrants end with %v", n, played)
		}
	}
}

func TestSwissGivesEveryoneEverySeatOnce(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		seats := rapid.IntRange(2, 6).Draw(t, "seats")
		n := rapid.IntRange(seats, 30).Draw(t, "n")
		order := Swiss(Drawn(n, rapid.Int64().Draw(t, "seed")), seats, func(a, b int) int { return (a + b) % 3 })
		seen := map[[2]int]bool{}
		for game := range n {
			entrants := Window(order, seats, game)
			for seat, e := range entrants {
				if seen[[2]int{e, seat}] = true; slices.Index(entrants, e) != seat {
					t.Fatalf("game %d is %v", game, entrants)
				}
			}
		}
		if len(seen) != n*seats {
			t.Fatalf("%d of %d seats are taken", len(seen), n*seats)
		}
	})
}

func TestSwissPairsNeighboursWhoHaveNotMet(t *testing.T) {
	met := func(a, b int) int { return map[int]int{1: 1}[a+b] }
	if got := Swiss([]int{0, 1, 2, 3, 4, 5}, 2, met); !slices.Equal(got, []int{0, 2, 1, 3, 4, 5}) {
		t.Errorf("got %v", got)
	}
}
