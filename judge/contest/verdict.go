package contest

import (
	"fmt"
	"math"

	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/rating"
)

const (
	// significance is how rarely equal bots may be called unequal.
	significance = 0.05
	// fewPairs is how many it takes before an interval is quoted as a finding.
	fewPairs = 30
	// closeElo is the reach of an interval within which bots are called close.
	closeElo = 30
)

// verdict goes by the distinct pairs: a game that is repeated move for move,
// as deterministic bots do on a fixed map, is no further evidence.
func (r *Report) verdict(distinct rating.Pairs) string {
	if r.Games == 0 {
		return "No pair of games has finished, so there is nothing to tell."
	}
	if r.repetitive() {
		return fmt.Sprintf("%s That counts %s: the other %s repeat earlier ones move for move, so add maps or use a generator.",
			r.judge(distinct), text.Count(r.Distinct, "pair"), text.Number(r.Pairs.Count()-r.Distinct))
	}
	if r.SPRT == nil {
		return r.judge(r.Pairs)
	}
	switch t := r.SPRT; t.Verdict {
	case rating.H1:
		return fmt.Sprintf("The test accepts H1: %s is %s %s.", r.A, beyond(t.Elo0, "stronger than", "more than %g Elo stronger than", "less than %g Elo weaker than"), r.B)
	case rating.H0:
		return fmt.Sprintf("The test accepts H0: %s is %s %s.", r.A, beyond(t.Elo1, "weaker than", "not as much as %g Elo stronger than", "more than %g Elo weaker than"), r.B)
	}
	return fmt.Sprintf("The test is undecided: too few games to tell whether %s leads %s by %g Elo or by %g.", r.A, r.B, r.SPRT.Elo0, r.SPRT.Elo1)
}

// repetitive reports whether more than a tenth of the pairs are repeats.
func (r *Report) repetitive() bool { return 10*r.Distinct < 9*r.Pairs.Count() }

// beyond words the side of the rejected hypothesis on which the truth lies,
// which is all that a test shows.
func beyond(elo float64, ifZero, ifPositive, ifNegative string) string {
	switch {
	case elo > 0:
		return fmt.Sprintf(ifPositive, elo)
	case elo < 0:
		return fmt.Sprintf(ifNegative, -elo)
	}
	return ifZero
}

func (r *Report) judge(p rating.Pairs) string {
	e, n := p.Estimate(), p.Count()
	bounded := e.Low != nil && e.High != nil
	stronger, weaker := r.A, r.B
	var least float64 // the stronger's lead, at the interval's near end
	if 2*p[0]+p[1] > p[3]+2*p[4] {
		if stronger, weaker = r.B, r.A; e.High != nil {
			least = -*e.High
		}
	} else if e.Low != nil {
		least = *e.Low
	}
	switch {
	case p[2] == n && n >= fewPairs:
		return "No difference shows: every pair of games was level."
	case p[2] == n:
		return "Every pair of games was level, but that is too few games to tell that there is no difference."
	case p.Chance() < significance && !bounded && least >= 1:
		return fmt.Sprintf("%s is stronger than %s, by %.0f Elo or more.", stronger, weaker, least)
	case p.Chance() < significance && !bounded:
		return fmt.Sprintf("%s is stronger than %s, but these games cannot say by how much.", stronger, weaker)
	case p.Chance() < significance && *e.Low**e.High > 0:
		low, high := math.Abs(*e.Low), math.Abs(*e.High)
		return fmt.Sprintf("%s is stronger than %s, by %.0f to %.0f Elo.", stronger, weaker, min(low, high), max(low, high))
	case bounded && n >= fewPairs && max(-*e.Low, *e.High) <= closeElo:
		return fmt.Sprintf("The two are within %.0f Elo of each other; it is too few games to tell which is stronger.", math.Ceil(max(-*e.Low, *e.High)))
	}
	return "That is too few games to tell which is stronger."
}
