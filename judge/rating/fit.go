package rating

import (
	"math"

	"gonum.org/v1/gonum/mat"
)

// priorGames is how many drawn games against an average opponent each player
// is credited with, which keeps an unbeaten one's rating finite.
const priorGames = 0.5

// Fit rates players by the Bradley-Terry model. points[i][j] is what i took
// from j: 1 for a win and ½ for a draw. The ratings average 0, and the
// intervals are for the distance from that average. A player who has met
// nobody gets an empty Estimate.
func Fit(points [][]float64) []Estimate {
	f := fit{points: points}
	for i := range points {
		for j := range points {
			if i != j && points[i][j]+points[j][i] > 0 {
				f.players = append(f.players, i)
				break
			}
		}
	}
	estimates := make([]Estimate, len(points))
	if len(f.players) == 0 {
		return estimates
	}
	strength, covariance := f.solve()
	if covariance == nil {
		return estimates
	}
	n := float64(len(f.players))
	mean, meanVariance := mat.Sum(strength)/n, mat.Sum(covariance)/(n*n)
	for a, player := range f.players {
		withMean := 0.0
		for b := range f.players {
			withMean += covariance.At(a, b) / n
		}
		elo := eloScale * (strength.AtVec(a) - mean)
		margin := eloScale * z95 * math.Sqrt(max(0, covariance.At(a, a)-2*withMean+meanVariance))
		estimates[player] = Estimate{Elo: &elo, Low: new(elo - margin), High: new(elo + margin)}
	}
	return estimates
}

type fit struct {
	points  [][]float64
	players []int // those who have played
}

// solve finds the likeliest log-odds by Newton's method. The prior makes
// the information positive definite, so covariance is nil only on overflow.
func (f *fit) solve() (strength *mat.VecDense, covariance *mat.SymDense) {
	// A full step can overshoot where results are lopsided.
	const longestStep = 1.0
	n := len(f.players)
	strength, step := mat.NewVecDense(n, nil), mat.NewVecDense(n, nil)
	slope, information := mat.NewVecDense(n, nil), mat.NewSymDense(n, nil)
	var factors mat.Cholesky
	for range 200 {
		f.derive(strength, slope, information)
		if !factors.Factorize(information) || factors.SolveVecTo(step, slope) != nil {
			return nil, nil
		}
		size := step.Norm(math.Inf(1))
		if size < 1e-9 {
			break
		}
		strength.AddScaledVec(strength, min(1, longestStep/size), step)
	}
	if factors.InverseTo(information) != nil {
		return nil, nil
	}
	return strength, information
}

// derive fills in the log-likelihood's gradient, and its negated Hessian.
func (f *fit) derive(strength, slope *mat.VecDense, information *mat.SymDense) {
	for a, i := range f.players {
		own := strength.AtVec(a)
		p := logistic(own)
		gain, weight := priorGames*(0.5-p), priorGames*p*(1-p)
		for b, j := range f.players {
			if a != b {
				games, p := f.points[i][j]+f.points[j][i], logistic(own-strength.AtVec(b))
				gain += f.points[i][j] - games*p
				weight += games * p * (1 - p)
				information.SetSym(a, b, -games*p*(1-p))
			}
		}
		slope.SetVec(a, gain)
		information.SetSym(a, a, weight)
	}
}
