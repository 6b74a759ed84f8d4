package rating

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gavel-judge/gavel/internal/testenv"
)

// odds are the chances of a pair's five values.
type odds [5]float64

// oddsFor mixes pairs of independent games, in which one seat has an edge, with
// pairs whose games end alike, as all do with a field.
func oddsFor(truth, draws, edge, alike float64) (o odds, possible bool) {
	win := (truth - draws/2) / (1 - draws)
	game := func(win float64) []float64 { return []float64{(1 - draws) * (1 - win), draws, (1 - draws) * win} }
	for i, first := range game(win + edge) {
		for j, second := range game(win - edge) {
			o[i+j] += (1 - alike) * first * second
		}
		o[2*i] += alike * game(win)[i]
	}
	return o, win+edge <= 1
}

func (o odds) play(dice *rand.Rand, pairs int) (p Pairs) {
	for range pairs {
		value, left := 0, dice.Float64()
		for ; value < len(o)-1 && left >= o[value]; value++ {
			left -= o[value]
		}
		p[value]++
	}
	return p
}

// It measures the bounds themselves, so that a match for which Estimate gives
// no interval is no free success.
func TestIntervalsCoverTheTruth(t *testing.T) {
	const matches = 4000
	dice := rand.New(rand.NewPCG(1, 1))
	for _, games := range []int{10, 20, 40, 100, 400} {
		var rates []float64
		for _, elo := range []float64{0, 100, 200, 400, 600} {
			for _, c := range [][3]float64{{0, 0, 0}, {0, 0, 1}, {0.05, 0, 0.5}, {0.1, 0.15, 0}, {0.4, 0, 0}, {0.4, 0.15, 0.5}, {0.8, 0, 0}} {
				o, possible := oddsFor(expected(elo), c[0], c[1], c[2])
				if !possible {
					continue
				}
				covered := 0.0
				for range matches {
					if low, high := (Sample{o.play(dice, games/2), games / 2}).interval(); low <= expected(elo) && expected(elo) <= high {
						covered++
					}
				}
				if rates = append(rates, covered/matches); covered/matches < 0.94 {
					t.Errorf("%d games at %v Elo with %v: %.3f are covered", games, elo, c, covered/matches)
				}
			}
		}
		slices.Sort(rates)
		median := rates[len(rates)/2]
		t.Logf("%d games, %d kinds of match: covered at least %.1f%%, median %.1f%%", games, len(rates), 100*rates[0], 100*median)
		if games >= 400 && median > 0.97 {
			t.Errorf("%d games: the intervals are needlessly wide", games)
		}
	}
}

func TestTheExactTestKeepsItsErrorRates(t *testing.T) {
	const matches = 4000
	for _, games := range []int{20, 100} {
		m, claimed := newModel(0, 1), 0.0
		for range matches {
			var p Pairs
			for range games / 2 {
				m.play(&p)
			}
			if p.Chance() < 0.05 {
				claimed++
			}
		}
		if t.Logf("%d games: equal bots called unequal in %.1f%%", games, 100*claimed/matches); claimed/matches > 0.05 {
			t.Error("that is too often")
		}
	}
}

func TestRepeatsWidenTheIntervalAndNeverMoveTheEstimate(t *testing.T) {
	or := func(x *float64, otherwise float64) float64 {
		if x == nil {
			return otherwise
		}
		return *x
	}
	testenv.Property(t, func(t *rapid.T) {
		p := Pairs(rapid.SliceOfN(rapid.OneOf(rapid.IntRange(0, 2), rapid.IntRange(0, 300)), 5, 5).Draw(t, "pairs"))
		s := Sample{p, rapid.IntRange(1, max(1, p.Count())).Draw(t, "worth")}
		all, weighed := p.Estimate(), s.Estimate()
		elo, inf := or(all.Elo, 0), math.Inf(1)
		if or(weighed.Elo, 0) != elo || or(weighed.Low, -inf) > elo || or(weighed.High, inf) < elo {
			t.Fatalf("%v is outside its interval, or has moved", elo)
		}
		if or(weighed.High, inf)-or(weighed.Low, -inf) < or(all.High, inf)-or(all.Low, -inf) {
			t.Fatal("the interval is narrower")
		}
		test := SPRT{0, 20, 0.05, 0.05}
		full, _ := test.Test(p)
		if llr, _ := s.Test(test); llr*full < 0 || math.Abs(llr) > math.Abs(full) {
			t.Fatalf("an LLR of %v has become %v", full, llr)
		}
	})
}
