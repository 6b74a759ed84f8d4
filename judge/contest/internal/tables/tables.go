// Package tables decides who sits with whom. Stored contests depend on it, so
// it uses whole numbers only, and its answers must never change.
package tables

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"sync"
)

// MostCombinations is the most tables of three or more seats for which every
// combination of entrants plays.
const MostCombinations = 120

// MaxDesign is the most tables that a design may be asked for.
const MaxDesign = 5000

// band is how many entrants play each newcomer in a row. With the newcomer and
// the one before, they are as many as a judge keeps running.
const band = 6

// A Set is the tables of one round.
type Set struct {
	// Count is the number of tables.
	Count int
	// At returns a table's entrants, in a new slice.
	At func(round, table int) []int
	// Designed is set if the tables are not all the combinations.
	Designed bool
}

// New returns the tables for n entrants. size asks for a design of about that
// many tables, where there are more combinations; 0 is the default.
func New(n, seats, size int, seed int64) Set {
	switch seats {
	case 1:
		return Set{Count: n, At: func(_, table int) []int { return []int{table} }}
	case 2:
		return Set{Count: n * (n - 1) / 2, At: func(_, table int) []int { return pair(n, table) }}
	}
	// Only multiples of step let everyone play equally often.
	step := n / gcd(n, seats)
	everyPairOnce := (n*(n-1) + seats*(seats-1) - 1) / (seats * (seats - 1))
	wanted := cmp.Or(size, min(MaxDesign, max(everyPairOnce, MostCombinations/step*step)))
	count := (wanted + step - 1) / step * step
	if all := choose(n, seats); all <= max(count, cmp.Or(size, MostCombinations)) {
		return Set{Count: all, At: func(_, table int) []int { return combination(n, seats, table) }}
	}
	design := sync.OnceValue(func() [][]int { return newDesign(n, seats, count, seed) })
	return Set{Count: count, Designed: true, At: func(round, table int) []int {
		// Moving everyone along spreads what imbalance is left over the rounds.
		entrants := slices.Clone(design()[table])
		for i := range entrants {
			entrants[i] = (entrants[i] + round) % n
		}
		return entrants
	}}
}

// pair lists all pairs: for each band of entrants, first those within it, and
// then each later entrant against the whole band.
func pair(n, at int) []int {
	for first := 0; ; first += band {
		size := min(band, n-first)
		if at < size*(size-1)/2 {
			second := 1
			for ; at >= second; second++ {
				at -= second
			}
			return []int{first + at, first + second}
		}
		at -= size * (size - 1) / 2
		if at < size*(n-first-size) {
			return []int{first + at%size, first + size + at/size}
		}
		at -= size * (n - first - size)
	}
}

// Spread returns the tables of two seats in an order in which, wherever it is
// cut, everyone has played about equally often.
func Spread(n int) []int {
	byDistance := make([][]int, n/2+1)
	for table := range n * (n - 1) / 2 {
		p := pair(n, table)
		distance := min(p[1]-p[0], n-p[1]+p[0])
		byDistance[distance] = append(byDistance[distance], table)
	}
	return slices.Concat(byDistance...)
}

// choose is the binomial coefficient, or some number above a million.
func choose(n, k int) int {
	if k > n {
		return 0
	}
	c := 1
	for i := 0; i < min(k, n-k) && c <= 1<<20; i++ {
		c = c * (n - i) / (i + 1)
	}
	return c
}

// combination lists the combinations in lexicographic order.
func combination(n, k, at int) []int {
	chosen := make([]int, 0, k)
	for next := 0; len(chosen) < k; next++ {
		if with := choose(n-next-1, k-len(chosen)-1); at < with {
			chosen = append(chosen, next)
		} else {
			at -= with
		}
	}
	return chosen
}

func gcd(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

// dice uses only PCG's raw output, which is fixed by its definition.
type dice struct{ *rand.PCG }

func newDice(seed int64) dice { return dice{rand.NewPCG(uint64(seed), 0)} }

func (d dice) below(n int) int { return int(d.Uint64() % uint64(n)) }

func (d dice) shuffle(list []int) {
	for i := len(list) - 1; i > 0; i-- {
		j := d.below(i + 1)
		list[i], list[j] = list[j], list[i]
	}
}

// Shuffle puts list in an order that follows from seed.
func Shuffle(list []int, seed int64) { newDice(seed).shuffle(list) }

// Drawn returns the numbers below n in an order that follows from seed.
func Drawn(n int, seed int64) []int {
	list := make([]int, n)
	for i := range list {
		list[i] = i
	}
	Shuffle(list, seed)
	return list
}
