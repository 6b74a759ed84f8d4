package rating

import (
	"fmt"
	"math"
)

// An SPRT is a sequential test of whether a side is Elo1 stronger than its
// opponent, or only Elo0. It is Michel Van den Bergh's generalised test.
type SPRT struct {
	Elo0 float64 `json:"elo0"`
	Elo1 float64 `json:"elo1"`
	// Alpha is the risk of H1 when the truth is Elo0; Beta, of H0 when it is Elo1.
	Alpha float64 `json:"alpha"`
	Beta  float64 `json:"beta"`
}

// A Verdict is what an SPRT has decided.
type Verdict string

// The verdicts.
const (
	Undecided Verdict = "undecided"
	H0        Verdict = "h0"
	H1        Verdict = "h1"
)

const (
	maxElo = 1000
	// emptyCount stands for a count of 0, so that every mean is possible.
	emptyCount = 0.001
)

// Check reports why the test cannot be run.
func (t SPRT) Check() error {
	isRisk := func(r float64) bool { return r >= 1e-9 && r < 0.5 }
	switch {
	case !(math.Abs(t.Elo0) <= maxElo && math.Abs(t.Elo1) <= maxElo):
		return fmt.Errorf("--sprt takes Elo from -%d to %[1]d, not %v,%v", maxElo, t.Elo0, t.Elo1)
	case t.Elo0 >= t.Elo1:
		return fmt.Errorf("--sprt takes a lower Elo and then a higher, such as 0,20, not %v,%v", t.Elo0, t.Elo1)
	case !isRisk(t.Alpha):
		return fmt.Errorf("--alpha must be at least 1e-9 and below 0.5, not %v", t.Alpha)
	case !isRisk(t.Beta):
		return fmt.Errorf("--beta must be at least 1e-9 and below 0.5, not %v", t.Beta)
	}
	return nil
}

// Bounds returns the LLR below which the test says H0, and above which H1.
func (t SPRT) Bounds() (lower, upper float64) {
	return math.Log(t.Beta / (1 - t.Alpha)), math.Log((1 - t.Beta) / t.Alpha)
}

// Test returns the log-likelihood ratio of Elo1 to Elo0, and what it decides.
func (t SPRT) Test(p Pairs) (llr float64, v Verdict) { return Sample{p, p.Count()}.Test(t) }

func (t SPRT) llr(p Pairs) float64 {
	var counts [len(p)]float64
	for i, count := range p {
		counts[i] = max(float64(count), emptyCount)
	}
	return logLikelihood(counts, expected(t.Elo1)) - logLikelihood(counts, expected(t.Elo0))
}

// logLikelihood is that of the likeliest distribution with this mean, less a
// term that depends on the counts alone. The distribution is proportional to
// count / (1 + θ(share − mean)), for the one θ that gives it the mean.
func logLikelihood(counts [5]float64, mean float64) (sum float64) {
	low, high := -1/(1-mean), 1/mean
	for range 56 {
		theta, excess := (low+high)/2, 0.0
		for i, count := range counts {
			excess += count * (share(i) - mean) / (1 + theta*(share(i)-mean))
		}
		if excess > 0 {
			low = theta
		} else {
			high = theta
		}
	}
	for i, count := range counts {
		sum -= count * math.Log1p((low+high)/2*(share(i)-mean))
	}
	return sum
}
