package rating

import (
	"math"
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"

	"github.com/gavel-judge/gavel/internal/testenv"
)

func near(t *testing.T, what string, got, want, within float64) {
	t.Helper()
	if !(math.Abs(got-want) <= within) {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

// The values are those that fastchess gives.
func TestReferenceValues(t *testing.T) {
	for _, c := range []struct {
		pairs            Pairs
		elo, margin, los float64
	}{
		{Pairs{34, 54, 63, 64, 75}, 55.58, 27.65, 1},
		{Pairs{332, 433, 498, 333, 334}, -8.64, 10.33, 0.0505},
	} {
		e := c.pairs.Estimate()
		near(t, "Elo", *e.Elo, c.elo, 0.005)
		// Its interval has no correction for few pairs, which fades as they grow.
		near(t, "half the interval", (*e.High-*e.Low)/2, c.margin*1.015, c.margin*0.015)
		near(t, "LOS", *c.pairs.LOS(), c.los, 0.00005)
	}
	for _, c := range []struct {
		pairs           Pairs
		elo0, elo1, llr float64
	}{
		{Pairs{223, 9863, 21279, 10037, 246}, 0.5, 2.5, -3.07},
		{Pairs{871, 26175, 55983, 26678, 821}, 0, 2, -4.98},
	} {
		llr, verdict := SPRT{c.elo0, c.elo1, 0.05, 0.05}.Test(c.pairs)
		near(t, "LLR", llr, c.llr, 0.005)
		if verdict != H0 {
			t.Errorf("the verdict is %s", verdict)
		}
	}
	lower, upper := SPRT{0, 5, 0.05, 0.2}.Bounds()
	near(t, "the lower bound", lower, -1.558, 0.001)
	near(t, "the upper bound", upper, 2.773, 0.001)
}

func TestWhatCannotBeToldIsNil(t *testing.T) {
	for _, p := range []Pairs{{}, {0, 0, 0, 0, 10}, {10, 0, 0, 0, 0}} {
		if p.Estimate() != (Estimate{}) || p.LOS() != nil {
			t.Errorf("%v gives %+v", p, p.Estimate())
		}
	}
	if e := (Pairs{0, 0, 10, 0, 0}).Estimate(); *e.Elo != 0 || e.Low != nil || e.High != nil {
		t.Errorf("all draws give %+v", e)
	}
	if e := (Pairs{0, 0, 1, 0, 9}).Estimate(); e.Low == nil || e.High != nil {
		t.Errorf("a near sweep gives %+v", e)
	}
}

func TestEveryNumberIsFinite(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		var p Pairs
		for i := range p {
			p[i] = rapid.OneOf(rapid.IntRange(0, 2), rapid.IntRange(0, 5_000_000)).Draw(t, "count")
		}
		elo0 := rapid.Float64Range(-maxElo, maxElo-1).Draw(t, "elo0")
		llr, _ := SPRT{elo0, rapid.Float64Range(elo0+0.5, maxElo).Draw(t, "elo1"), 0.05, 0.05}.Test(p)
		e := p.Estimate()
		for _, x := range []*float64{e.Elo, e.Low, e.High, p.LOS(), &llr, new(p.Chance())} {
			if x != nil && (math.IsNaN(*x) || math.IsInf(*x, 0)) {
				t.Fatalf("%v gives %v", p, *x)
			}
		}
	})
}

func TestChance(t *testing.T) {
	near(t, "a sweep of 10 pairs", Pairs{0, 0, 0, 0, 10}.Chance(), 2.0/1024, 1e-12)
	near(t, "one pair", Pairs{0, 0, 0, 0, 1}.Chance(), 1, 1e-12)
	near(t, "leads of 2, 2 and -1", Pairs{0, 1, 7, 0, 2}.Chance(), 0.5, 1e-12)
	near(t, "the exact count against the normal one", Pairs{230, 250, 0, 250, 270}.Chance(), Pairs{230, 251, 0, 251, 270}.Chance(), 0.01)
}

func TestCheck(t *testing.T) {
	for _, bad := range []SPRT{{5, 5, 0.05, 0.05}, {math.NaN(), 5, 0.05, 0.05}, {0, 1e9, 0.05, 0.05}, {0, 5, 0, 0.05}, {0, 5, 0.05, 0.5}, {0, 5, math.NaN(), 0.05}} {
		if bad.Check() == nil {
			t.Errorf("%+v is accepted", bad)
		}
	}
}

// A model plays pairs in which a map favours one seat, and some games are drawn.
type model struct {
	*rand.Rand
	// odds are of winning from the better seat and the worse; they average to the truth.
	odds [2]float64
}

func newModel(elo float64, seed uint64) model {
	const seatBias, draws = 0.15, 0.1
	win := (expected(elo) - draws/2) / (1 - draws)
	return model{rand.New(rand.NewPCG(seed, 1)), [2]float64{win + seatBias, win - seatBias}}
}

func (m model) play(p *Pairs) {
	halves := 0
	for _, odds := range m.odds {
		if m.Float64() < 0.1 {
			halves++
		} else if m.Float64() < odds {
			halves += 2
		}
	}
	p[halves]++
}

func TestSequentialTestKeepsItsErrorRates(t *testing.T) {
	const matches = 1000
	test := SPRT{0, 40, 0.05, 0.05}
	for truth, wrong := range map[float64]Verdict{test.Elo0: H1, test.Elo1: H0} {
		m, mistakes, games := newModel(truth, 2), 0.0, 0
		for range matches {
			var p Pairs
			verdict := Undecided
			for verdict == Undecided {
				m.play(&p)
				_, verdict = test.Test(p)
			}
			if games += 2 * p.Count(); verdict == wrong {
				mistakes++
			}
		}
		t.Logf("at %v Elo: wrong in %.1f%%, after %d games on average", truth, 100*mistakes/matches, games/matches)
		// Three standard errors either side of 5%, less the overshoot of a bound.
		if rate := mistakes / matches; rate > 0.07 || rate < 0.025 {
			t.Errorf("at %v Elo it is wrong in %.3f", truth, rate)
		}
	}
}

func square(n int) [][]float64 {
	points := make([][]float64, n)
	for i := range points {
		points[i] = make([]float64, n)
	}
	return points
}

func TestFitFindsKnownRatings(t *testing.T) {
	truth := []float64{-300, 50, 250}
	points := square(len(truth) + 1)
	for i := range truth {
		for j := range truth {
			points[i][j] = 1e6 * expected(truth[i]-truth[j])
		}
	}
	got := Fit(points)
	for i, want := range truth {
		near(t, "a rating", *got[i].Elo, want, 0.01)
	}
	if got[3] != (Estimate{}) {
		t.Errorf("one who has not played is rated %+v", got[3])
	}
}

func TestFitIsFiniteAndIgnoresOrder(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		n := rapid.IntRange(0, 7).Draw(t, "n")
		points, reversed := square(n), square(n)
		for i := range n {
			for j := range n {
				points[i][j] = rapid.SampledFrom([]float64{0, 0, 0, 0.5, 20, 1e6}).Draw(t, "points")
				reversed[n-1-i][n-1-j] = points[i][j]
			}
		}
		a, b := Fit(points), Fit(reversed)
		for i, e := range a {
			games := 0.0
			for j := range n {
				if j != i {
					games += points[i][j] + points[j][i]
				}
			}
			if (games == 0) != (e.Elo == nil) {
				t.Fatalf("%v games give %+v", games, e)
			}
			if other := b[n-1-i]; e.Elo != nil && !(math.Abs(*e.Elo-*other.Elo) < 1e-3 && *e.Low < *e.Elo && *e.High < 1e5) {
				t.Fatalf("player %d has %v (%v to %v), and reversed %v", i, *e.Elo, *e.Low, *e.High, *other.Elo)
			}
		}
	})
}

func TestFitIntervalsCoverTheTruth(t *testing.T) {
	const contests, games = 1000, 20
	truth := []float64{-250, -150, -60, -10, 20, 70, 140, 240}
	dice, covered := rand.New(rand.NewPCG(3, 1)), 0.0
	for range contests {
		points := square(len(truth))
		for i := range truth {
			for j := range i {
				for range games {
					if dice.Float64() < expected(truth[i]-truth[j]) {
						points[i][j]++
					} else {
						points[j][i]++
					}
				}
			}
		}
		for i, e := range Fit(points) {
			if *e.Low <= truth[i] && truth[i] <= *e.High {
				covered += 1.0 / float64(contests*len(truth))
			}
		}
	}
	t.Logf("8 entrants, 20 games a table: covered %.1f%%", 100*covered)
	near(t, "the coverage", covered, 0.95, 0.01)
}
