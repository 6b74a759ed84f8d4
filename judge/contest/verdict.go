package contest

import (
	"fmt"
	"math"
	"slices"

	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/rating"
	"github.com/gavel-judge/gavel/maps"
)

const (
	// significance is how rarely equal bots may be called unequal.
	significance = 0.05
	// fewPairs is how many it takes before an interval is quoted as a finding.
	fewPairs = 30
	// closeElo is the reach of an interval within which bots are called close.
	closeElo = 30
)

// verdict is the closing sentences. neverMoved names those of A and B that lost
// every turn to a fault.
func (r *Report) verdict(s *Spec, neverMoved []string) string {
	switch {
	case r.Games == 0:
		return "No pair of games has finished, so there is nothing to tell."
	case len(neverMoved) == 2:
		return "Neither bot made a move: both lost every turn to a crash or another fault, so the games say nothing about their strength."
	}
	sample := r.sample()
	repeats := r.Pairs.Count() - sample.Worth
	finding := r.compare(sample)
	// A test that took repeats for evidence has shown less than it claims.
	if r.SPRT != nil && (s.WeighRepeats || repeats == 0) {
		finding = r.testFinding()
	}
	switch {
	case len(neverMoved) == 1:
		return fmt.Sprintf("%s But %s made no move: it lost every turn to a crash or another fault.", finding, neverMoved[0])
	case repeats == 0:
		return finding
	}
	advice := ""
	if slices.ContainsFunc(s.Settings.Maps, func(m maps.Source) bool { return m.Generator == "" }) {
		advice = ", so add maps or use a generator"
	}
	return fmt.Sprintf("%s That counts %s: the other %s repeat earlier ones move for move%s.", finding, text.Count(sample.Worth, "pair"), text.Number(repeats), advice)
}

func (r *Report) testFinding() string {
	if r.SPRT.Stalled {
		return fmt.Sprintf("The test is undecided, and gave up after %d pairs in a row had brought nothing new.", mostRepeats)
	}
	switch t := r.SPRT; t.Verdict {
	case rating.H1:
		return fmt.Sprintf("The test accepts H1: %s is %s %s.", r.A, beyond(t.Elo0, "stronger than", "more than %g Elo stronger than", "less than %g Elo weaker than"), r.B)
	case rating.H0:
		return fmt.Sprintf("The test accepts H0: %s is %s %s.", r.A, beyond(t.Elo1, "weaker than", "not as much as %g Elo stronger than", "more than %g Elo weaker than"), r.B)
	}
	return fmt.Sprintf("The test is undecided: too few games to tell whether %s leads %s by %g Elo or by %g.", r.A, r.B, r.SPRT.Elo0, r.SPRT.Elo1)
}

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

func (r *Report) compare(s rating.Sample) string {
	p, e, n := s.Pairs, s.Estimate(), s.Worth
	allLevel, significant := p[2] == p.Count(), s.Chance() < significance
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
	case allLevel && n >= fewPairs:
		return "No difference shows: every pair of games was level."
	case allLevel:
		return "Every pair of games was level, but that is too few games to tell that there is no difference."
	case significant && !bounded && least >= 1:
		return fmt.Sprintf("%s is stronger than %s, by %.0f Elo or more.", stronger, weaker, least)
	case significant && !bounded:
		return fmt.Sprintf("%s is stronger than %s, but these games cannot say by how much.", stronger, weaker)
	case significant && *e.Low**e.High > 0:
		low, high := math.Abs(*e.Low), math.Abs(*e.High)
		return fmt.Sprintf("%s is stronger than %s, by %.0f to %.0f Elo.", stronger, weaker, min(low, high), max(low, high))
	case bounded && n >= fewPairs && max(-*e.Low, *e.High) <= closeElo:
		return fmt.Sprintf("The two are within %.0f Elo of each other; it is too few games to tell which is stronger.", math.Ceil(max(-*e.Low, *e.High)))
	}
	return "That is too few games to tell which is stronger."
}
