package rating

import "math"

// Shares sums independent results, each a share of the points from 0 to 1.
type Shares struct{ count, sum, squares float64 }

// Add counts one result.
func (s *Shares) Add(share float64) { s.add(share, 1) }

func (s *Shares) add(share, weight float64) {
	s.count, s.sum, s.squares = s.count+weight, s.sum+weight*share, s.squares+weight*share*share
}

// Estimate returns the mean share and its 95% interval. There must be a result.
func (s *Shares) Estimate() (mean, low, high float64) {
	low, high = s.bounds()
	mean = s.sum / s.count
	return mean, min(max(low, 0), mean), max(min(high, 1), mean)
}

// bounds returns the 95% interval of the true share. Few or one-sided results
// understate the variance, so it adds imagined results at both extremes, as Agresti
// and Coull do for a proportion. It is widened a little because shares are discrete.
func (s *Shares) bounds() (low, high float64) {
	const imagined, margin = z95 * z95 / 2, 0.25
	all := s.count + 2*imagined
	centre := (s.sum + imagined) / all
	reach := z95*math.Sqrt(((s.squares+imagined)/all-centre*centre)/all) + margin/s.count
	return centre - reach, centre + reach
}
