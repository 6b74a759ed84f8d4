package layout

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gavel-judge/gavel/maps"
)

// allPairs is the most nodes for which every distance is measured. A larger
// graph is measured from a few pivots.
const allPairs = 300

func newDice() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

// embed places a connected graph so that distances on the page are close to
// those in the graph. It also returns the longest distance that it met.
func embed(g graph) (points []maps.Point, depth int32) {
	if len(g) == 1 {
		return make([]maps.Point, 1), 0
	}
	count := len(g)
	if count > allPairs {
		size := len(g)
		for _, neighbours := range g {
			size += len(neighbours)
		}
		count = min(max(20_000_000/size, 8), 40)
	}
	// Each pivot is the node farthest from those before it.
	var pivots []int32
	var hops [][]int32
	nearest := slices.Repeat([]int32{math.MaxInt32}, len(g))
	for range count {
		pivot := int32(slices.Index(nearest, slices.Max(nearest)))
		from := g.hopsFrom(pivot)
		pivots, hops, depth = append(pivots, pivot), append(hops, from), max(depth, slices.Max(from))
		for node, d := range from {
			nearest[node] = min(nearest[node], d)
		}
	}
	points = project(hops[:min(count, 40)], depth)
	relax(g, points, pivots, hops)
	return points, depth
}

func (g graph) hopsFrom(start int32) []int32 {
	hops := slices.Repeat([]int32{-1}, len(g))
	hops[start] = 0
	queue := append(make([]int32, 0, len(g)), start)
	for i := 0; i < len(queue); i++ {
		for _, next := range g[queue[i]] {
			if hops[next] < 0 {
				hops[next] = hops[queue[i]] + 1
				queue = append(queue, next)
			}
		}
	}
	return hops
}

// project is pivot multidimensional scaling: it finds the two directions in
// which the nodes' squared distances to the pivots vary most.
func project(hops [][]int32, depth int32) []maps.Point {
	n := len(hops[0])
	columns := make([][]float64, len(hops))
	rowMeans := make([]float64, n)
	for k, from := range hops {
		columns[k] = make([]float64, n)
		var mean float64
		for node, d := range from {
			columns[k][node] = float64(d) * float64(d)
			mean += columns[k][node] / float64(n)
		}
		for node := range from {
			columns[k][node] -= mean
			rowMeans[node] += columns[k][node] / float64(len(hops))
		}
	}
	for _, column := range columns {
		addScaled(column, -1, rowMeans)
	}
	dice := newDice()
	x, xWeight := mainAxis(columns, nil, dice)
	y, yWeight := mainAxis(columns, x, dice)
	scale := float64(depth) / max(slices.Max(x)-slices.Min(x), 1e-9)
	flatness := math.Sqrt(yWeight / max(xWeight, 1e-9))
	points := make([]maps.Point, n)
	for i := range points {
		// The noise separates nodes that are equally far from every pivot.
		points[i] = maps.Point{X: x[i]*scale + 0.1*dice.Float64(), Y: y[i]*scale*flatness + 0.1*dice.Float64()}
	}
	return points
}

// mainAxis finds, by power iteration, the unit vector along which the columns
// vary most, at right angles to other. It also returns its singular value.
func mainAxis(columns [][]float64, other []float64, dice *rand.Rand) (axis []float64, weight float64) {
	axis = make([]float64, len(columns[0]))
	for i := range axis {
		axis[i] = dice.Float64() - 0.5
	}
	for range 20 {
		next := make([]float64, len(axis))
		for _, column := range columns {
			addScaled(next, dot(column, axis), column)
		}
		if other != nil {
			addScaled(next, -dot(next, other), other)
		}
		length := math.Sqrt(dot(next, next))
		if length < 1e-9 {
			return next, 0
		}
		clear(axis)
		addScaled(axis, 1/length, next)
		weight = math.Sqrt(length)
	}
	return axis, weight
}

func dot(a, b []float64) (sum float64) {
	for i := range a {
		sum += a[i] * b[i]
	}
	return sum
}

func addScaled(to []float64, factor float64, from []float64) {
	for i := range to {
		to[i] += factor * from[i]
	}
}

// relax lowers the layout's stress by gradient descent, a pair of nodes at a
// time, with ever smaller steps.
func relax(g graph, points []maps.Point, pivots []int32, hops [][]int32) {
	dice := newDice()
	rounds := min(max(10_000_000/(len(g)*len(pivots)), 4), 30)
	// A pivot stands for all the nodes around it.
	standsFor := float64(len(g)) / float64(len(pivots))
	for round := range rounds {
		rate := 2 * math.Pow(0.02, float64(round)/float64(rounds-1))
		for _, k := range dice.Perm(len(pivots)) {
			pivot := &points[pivots[k]]
			for node, d := range hops[k] {
				if want := float64(d); d > 0 {
					nudge(&points[node], pivot, want, min(0.5, rate*min(standsFor, want)/(want*want)), 0, dice)
				}
			}
		}
		for node := 0; len(pivots) < len(g) && node < len(g); node++ {
			for _, next := range g[node] {
				nudge(&points[node], &points[next], 1, min(0.5, rate), min(0.5, rate), dice)
			}
		}
	}
}

func distance(p, q maps.Point) float64 {
	return math.Sqrt((p.X-q.X)*(p.X-q.X) + (p.Y-q.Y)*(p.Y-q.Y))
}

// nudge moves p and q, each by its share of the way to being want apart.
func nudge(p, q *maps.Point, want, pShare, qShare float64, dice *rand.Rand) {
	dx, dy, have := p.X-q.X, p.Y-q.Y, distance(*p, *q)
	if have < 1e-6 {
		have = 1e-6
		dy, dx = math.Sincos(2 * math.Pi * dice.Float64())
		dx, dy = dx*have, dy*have
	}
	off := (want - have) / have
	p.X, p.Y = p.X+dx*off*pShare, p.Y+dy*off*pShare
	q.X, q.Y = q.X-dx*off*qShare, q.Y-dy*off*qShare
}
