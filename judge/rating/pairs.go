// Package rating turns results into Elo ratings, intervals and sequential
// tests. It is pure arithmetic, and never returns NaN or an infinity: what the
// results cannot tell is nil.
package rating

import "math"

// z95 is how many standard errors a 95% interval reaches on each side.
const z95 = 1.959964

// eloScale turns natural log-odds into Elo.
const eloScale = 400 / math.Ln10

// Pairs counts the pairs of games in which one side took 0, ½, 1, 1½ and 2
// points. The two games of a pair share a map, so together they are one sample.
type Pairs [5]int

// An Estimate is a rating and its 95% interval. A field is nil where the
// results put no finite value on it.
type Estimate struct {
	Elo  *float64 `json:"elo"`
	Low  *float64 `json:"elo_low"`
	High *float64 `json:"elo_high"`
}

// Count returns the number of pairs.
func (p Pairs) Count() int { return p[0] + p[1] + p[2] + p[3] + p[4] }

// share is the part of a pair's points that Pairs[i] stands for.
func share(i int) float64 { return float64(i) / 4 }

// mean returns the mean share and its standard error. There must be a pair.
func (p Pairs) mean() (mean, stdErr float64) {
	n, variance := float64(p.Count()), 0.0
	for i, count := range p {
		mean += float64(count) * share(i)
	}
	mean /= n
	for i, count := range p {
		variance += float64(count) * (share(i) - mean) * (share(i) - mean) / n
	}
	return mean, math.Sqrt(variance / n)
}

// Estimate returns the side's Elo over its opponent. Pairs that all ended
// alike show no spread, and so give no interval.
func (p Pairs) Estimate() Estimate { return Sample{p, p.Count()}.Estimate() }

// LOS returns the likelihood that the side is the stronger, or nil if the
// pairs show no spread.
func (p Pairs) LOS() *float64 { return Sample{p, p.Count()}.LOS() }

// lead is the side's points less its opponent's.
func (p Pairs) lead() int { return p[3] - p[1] + 2*(p[4]-p[0]) }

// Chance returns how often equal sides would end at least this far apart,
// either way. It is exact for few pairs: it counts the ways
// in which each pair's lead could have gone to either side.
func (p Pairs) Chance() float64 {
	const mostExact = 1000
	narrow, wide := p[1]+p[3], p[0]+p[4]
	lead := math.Abs(float64(p.lead()))
	if narrow+wide > mostExact {
		return math.Erfc(lead / math.Sqrt(2*float64(narrow+4*wide)))
	}
	chance, wideOdds := 0.0, coinTosses(wide)
	for i, a := range coinTosses(narrow) {
		for j, b := range wideOdds {
			if math.Abs(float64(2*i-narrow+2*(2*j-wide))) >= lead {
				chance += a * b
			}
		}
	}
	return min(chance, 1)
}

// coinTosses returns the chance of each number of heads in n tosses.
func coinTosses(n int) []float64 {
	odds := make([]float64, n+1)
	odds[0] = math.Ldexp(1, -n)
	for heads := 1; heads <= n; heads++ {
		odds[heads] = odds[heads-1] * float64(n-heads+1) / float64(heads)
	}
	return odds
}

func eloOf(share float64) *float64 {
	if share <= 0 || share >= 1 {
		return nil
	}
	return new(eloScale * math.Log(share/(1-share)))
}

// expected returns the share of the points that a lead of elo takes.
func expected(elo float64) float64 { return logistic(elo / eloScale) }

func logistic(x float64) float64 { return 1 / (1 + math.Exp(-x)) }
