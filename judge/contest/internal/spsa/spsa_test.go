package spsa

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func search(pairs int, axes ...Axis) *Search {
	return &Search{Axes: axes, Pairs: pairs, Seed: func(pair int) int64 { return int64(pair) }}
}

// The values are worked out by Fishtest's formulas: c = c_end N^γ / k^γ, and
// R = r_end c_end² (A+N)^α / (A+k)^α / c². A lead of one game moves a value by R c.
func TestGainsAreFishtests(t *testing.T) {
	s := search(30_000, Axis{Min: 0, Max: 200, Step: 10, Rate: 0.002})
	for pair, want := range map[int][2]float64{0: {28.326261, 0.02990006}, 999: {14.099030, 0.05052962}, 29_999: {10, 0.02}} {
		if c, move := s.gains(&s.Axes[0], pair); math.Abs(c-want[0]) > 1e-5 || math.Abs(move-want[1]) > 1e-7 {
			t.Errorf("pair %d has c %v and moves by %v, not %v", pair, c, move, want)
		}
	}
}

func TestProbesStayInRangeAndWholeOnesDiffer(t *testing.T) {
	s := search(100, Axis{Min: -1, Max: 1, Step: 0.3}, Axis{Min: 2, Max: 24, Whole: true, Step: 0.1})
	for pair := range s.Pairs {
		plus, minus := s.Probe([]float64{0.9, 7.3}, pair, 1), s.Probe([]float64{0.9, 7.3}, pair, -1)
		if max(plus[0], minus[0]) != 1 || math.Abs(plus[1]-minus[1]) != 1 || plus[1] != math.Trunc(plus[1]) {
			t.Fatalf("pair %d plays %v against %v", pair, plus, minus)
		}
	}
	if x := s.Axes[0].Round(-1e-9); math.Signbit(x) {
		t.Errorf("zero is written as %v", x)
	}
}

// tune simulates 1,000 games with the usual gains, in which a bot is weaker by
// elo times its squared distance from the optimum. It returns the largest miss.
func tune(dice *rand.Rand, params int, elo float64) (miss float64) {
	const pairs, lag = 500, 15
	optimum, offset := make([]float64, params), dice.Int64()
	for i := range optimum {
		optimum[i] = 0.05 + 0.9*dice.Float64()
	}
	s := search(pairs, slices.Repeat([]Axis{{Max: 1, Start: 0.5, Step: UsualStep(1, pairs), Rate: UsualRate(pairs, lag)}}, params)...)
	s.Seed = func(pair int) int64 { return offset ^ int64(pair) }
	weakness := func(values []float64) (sum float64) {
		for i, x := range values {
			sum += elo * (x - optimum[i]) * (x - optimum[i])
		}
		return sum
	}
	path := [][]float64{s.Start()}
	for pair := range pairs {
		known, lead := path[max(0, pair+1-lag)], -2
		gap := weakness(s.Probe(known, pair, 1)) - weakness(s.Probe(known, pair, -1))
		for range 2 {
			if dice.Float64() < 1/(1+math.Pow(10, gap/400)) {
				lead += 2
			}
		}
		path = append(path, s.Next(path[pair], pair, lead))
	}
	for i, x := range s.Best(path) {
		miss = max(miss, math.Abs(x-optimum[i]))
	}
	return miss
}

func TestAThousandGamesLandWithinATenthOfTheRange(t *testing.T) {
	const trials, decisive = 200, 1e9
	for _, c := range []struct {
		params     int
		elo, least float64
	}{{1, decisive, 1}, {1, 2000, 0.99}, {1, 600, 0.95}, {1, 200, 0.65}, {3, decisive, 1}, {3, 1000, 0.95}, {6, decisive, 0.99}} {
		dice, hits := rand.New(rand.NewPCG(1, 2)), 0
		for range trials {
			if tune(dice, c.params, c.elo) < 0.1 {
				hits++
			}
		}
		if t.Logf("%d parameters, %g Elo: %d of %d", c.params, c.elo, hits, trials); float64(hits) < c.least*trials {
			t.Errorf("that is less than %g of them", c.least)
		}
	}
}
