package rating

import "math"

// A Sample is pairs that hold less evidence than their number suggests, as when
// some repeat others. The estimate uses all of them, and Worth sets how sure it is.
type Sample struct {
	Pairs Pairs
	// Worth is how many independent pairs they stand for, from 1 to their count.
	Worth int
}

// weight is what one pair counts for. There must be a pair.
func (s Sample) weight() float64 {
	return float64(min(max(s.Worth, 1), s.Pairs.Count())) / float64(s.Pairs.Count())
}

// Estimate is like [Pairs.Estimate].
func (s Sample) Estimate() Estimate {
	if s.Pairs.Count() == 0 {
		return Estimate{}
	}
	mean, stdErr := s.Pairs.mean()
	e := Estimate{Elo: eloOf(mean)}
	if stdErr > 0 {
		low, high := s.interval()
		e.Low, e.High = eloOf(low), eloOf(high)
	}
	return e
}

func (s Sample) interval() (low, high float64) {
	var shares Shares
	for i, count := range s.Pairs {
		shares.add(share(i), s.weight()*float64(count))
	}
	return shares.bounds()
}

// LOS is like [Pairs.LOS].
func (s Sample) LOS() *float64 {
	if s.Pairs.Count() == 0 {
		return nil
	}
	mean, stdErr := s.Pairs.mean()
	if stdErr == 0 {
		return nil
	}
	return new(math.Erfc((0.5-mean)*math.Sqrt(s.weight())/stdErr/math.Sqrt2) / 2)
}

// Chance is like [Pairs.Chance]. That needs whole pairs, so it rounds against
// the side that leads.
func (s Sample) Chance() float64 {
	if s.Pairs.Count() == 0 {
		return 1
	}
	var whole Pairs
	for i, count := range s.Pairs {
		round := math.Ceil
		if (i-2)*s.Pairs.lead() > 0 {
			round = math.Floor
		}
		whole[i] = int(round(s.weight() * float64(count)))
	}
	return whole.Chance()
}

// Test is like [SPRT.Test].
func (s Sample) Test(t SPRT) (llr float64, v Verdict) {
	if s.Pairs.Count() == 0 {
		return 0, Undecided
	}
	llr = s.weight() * t.llr(s.Pairs)
	switch lower, upper := t.Bounds(); {
	case llr > upper:
		return llr, H1
	case llr < lower:
		return llr, H0
	}
	return llr, Undecided
}
