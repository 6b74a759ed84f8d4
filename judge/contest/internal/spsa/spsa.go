// Package spsa is the arithmetic of Spall's simultaneous perturbation stochastic
// approximation, with the gains that Fishtest and OpenBench use. Each pair of
// games sets a probe on one side of the present values against its mirror image,
// and the values move towards the winner.
package spsa

import (
	"math"
	"math/rand/v2"
)

// Spall's exponents, and the share of the pairs by which the first steps are damped.
const (
	alpha   = 0.602
	gamma   = 0.101
	damping = 0.1
)

// An Axis is one parameter.
type Axis struct {
	Min, Max, Start float64
	Whole           bool
	// Step and Rate are the last pair's c and R, which Fishtest calls c_end and r_end.
	Step, Rate float64
}

// UsualStep returns a Step for a tune of so many pairs. Chess engines take a
// twentieth of the range, but fewer games can only tell wider probes apart.
func UsualStep(width float64, pairs int) float64 {
	return width * min(max(0.15*math.Pow(500/float64(pairs), 1.0/6), 0.05), 0.15)
}

// UsualRate returns a Rate that lets a value cross its range in that many pairs,
// and not overshoot while the results of lag pairs are on their way. In a long
// tune it is the 0.002 that chess engines take.
func UsualRate(pairs, lag int) float64 {
	return min(max(15/float64(pairs), 0.002), 0.25, 0.5/float64(lag))
}

// A Search says how to go from the starting values in a number of pairs.
type Search struct {
	Axes  []Axis
	Pairs int
	// Seed gives each pair's chances.
	Seed func(pair int) int64
}

// Start returns the starting values.
func (s *Search) Start() (values []float64) {
	for _, a := range s.Axes {
		values = append(values, a.Start)
	}
	return values
}

// gains returns how far a pair's probes lie from the value, and how far the
// value moves for each game that one probe leads by.
func (s *Search) gains(a *Axis, pair int) (c, move float64) {
	n, k := float64(s.Pairs), float64(pair+1)
	if c = a.Step * math.Pow(n/k, gamma); a.Whole {
		c = max(c, 0.5)
	}
	offset := math.Floor(damping * n)
	// Step/c comes first, as Step² may be too large for a float.
	return c, a.Step / c * a.Step * a.Rate * math.Pow((offset+n)/(offset+k), alpha)
}

// draw returns a sign, and a number from 0 to 1. PCG's bits never change between
// versions of Go, which a stored tune depends on.
func draw(dice *rand.PCG) (sign, chance float64) {
	bits := dice.Uint64()
	return float64(int(bits&1)*2 - 1), float64(bits>>11) / (1 << 53)
}

// Probe returns the values that a side, +1 or -1, plays a pair with.
func (s *Search) Probe(values []float64, pair int, side float64) []float64 {
	dice, probe := rand.NewPCG(uint64(s.Seed(pair)), 0), make([]float64, len(values))
	for i := range s.Axes {
		a := &s.Axes[i]
		sign, chance := draw(dice)
		c, _ := s.gains(a, pair)
		// Rounding by chance lets a whole number's fraction count.
		if probe[i] = values[i] + side*sign*c; a.Whole {
			probe[i] = math.Floor(probe[i] + chance)
		}
		probe[i] = a.Round(probe[i])
	}
	return probe
}

// Next returns the values after a pair in which side +1 won lead more games than it lost.
func (s *Search) Next(values []float64, pair, lead int) []float64 {
	dice, next := rand.NewPCG(uint64(s.Seed(pair)), 0), make([]float64, len(values))
	for i := range s.Axes {
		a := &s.Axes[i]
		sign, _ := draw(dice)
		_, move := s.gains(a, pair)
		next[i] = min(max(values[i]+sign*float64(lead)*move, a.Min), a.Max)
	}
	return next
}

// Best returns the mean of the later half of a path, which has far less noise in
// it than the path's end.
func (s *Search) Best(path [][]float64) []float64 {
	later, best := path[len(path)/2:], make([]float64, len(s.Axes))
	for i := range best {
		for _, values := range later {
			best[i] += values[i] / float64(len(later))
		}
		best[i] = s.Axes[i].Round(best[i])
	}
	return best
}

// Round returns a value within the range that is short to write: a whole number,
// or one with no digits for less than a ten-thousandth of the range.
func (a *Axis) Round(x float64) float64 {
	if digits := int(math.Ceil(4 - math.Log10(a.Max-a.Min) - 1e-9)); a.Whole || digits <= 0 {
		x = math.Round(x)
	} else {
		x = math.Round(x*math.Pow10(digits)) / math.Pow10(digits)
	}
	// Adding 0 turns -0 into 0.
	return min(max(x, a.Min), a.Max) + 0
}
