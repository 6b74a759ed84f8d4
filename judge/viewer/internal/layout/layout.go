// Package layout places the nodes of a graph that has no coordinates. The same
// graph always gets the same places, at a cost close to linear in its size.
package layout

import (
	"cmp"
	"math"
	"slices"

	"github.com/gavel-judge/gavel/maps"
)

// aspect is the shape that a layout aims for, as width over height.
const aspect = 1.6

// A graph lists each node's neighbours.
type graph [][]int32

// Place returns a point for each of n nodes. Neighbours are about 1 apart.
func Place(n int, edges [][2]int32) []maps.Point {
	if n == 0 {
		return nil
	}
	whole := make(graph, n)
	for _, e := range edges {
		if e[0] != e[1] {
			whole[e[0]], whole[e[1]] = append(whole[e[0]], e[1]), append(whole[e[1]], e[0])
		}
	}
	parts := whole.split()
	tangled := false
	for i := range parts {
		var depth int32
		parts[i].points, depth = embed(parts[i].graph)
		// A graph that fits a plane is about √n across. One that is much less
		// has no shape to show, and reads best when it is spread evenly.
		if size := len(parts[i].nodes); size > n/2 && size > 12 {
			tangled = float64(depth) < 0.75*math.Sqrt(float64(size))
		}
	}
	points := pack(parts, n)
	if tangled {
		spread(points)
	} else {
		separate(points, 0.6, nil)
	}
	return points
}

// A part is a connected component, with its nodes numbered afresh.
type part struct {
	nodes  []int32 // their numbers in the whole graph
	graph  graph
	points []maps.Point
}

// split returns the components, the largest first.
func (g graph) split() []part {
	var parts []part
	local := slices.Repeat([]int32{-1}, len(g))
	for start := range g {
		if local[start] >= 0 {
			continue
		}
		local[start] = 0
		p := part{nodes: []int32{int32(start)}}
		for i := 0; i < len(p.nodes); i++ {
			neighbours := make([]int32, len(g[p.nodes[i]]))
			for j, next := range g[p.nodes[i]] {
				if local[next] < 0 {
					local[next] = int32(len(p.nodes))
					p.nodes = append(p.nodes, next)
				}
				neighbours[j] = local[next]
			}
			p.graph = append(p.graph, neighbours)
		}
		parts = append(parts, p)
	}
	slices.SortStableFunc(parts, func(a, b part) int { return cmp.Compare(len(b.nodes), len(a.nodes)) })
	return parts
}

// pack sets the parts side by side, in rows.
func pack(parts []part, n int) []maps.Point {
	const gap = 1
	var area, widest float64
	for _, p := range parts {
		low, high := Bounds(p.points)
		area += (high.X - low.X + gap) * (high.Y - low.Y + gap)
		widest = max(widest, high.X-low.X)
	}
	width := max(widest, math.Sqrt(area*aspect))
	points := make([]maps.Point, n)
	var x, y, bottom float64
	for _, p := range parts {
		low, high := Bounds(p.points)
		if x > 0 && x+high.X-low.X > width {
			x, y = 0, bottom+gap
		}
		for i, node := range p.nodes {
			points[node] = maps.Point{X: x + p.points[i].X - low.X, Y: y + p.points[i].Y - low.Y}
		}
		x, bottom = x+high.X-low.X+gap, max(bottom, y+high.Y-low.Y)
	}
	return points
}

// Bounds returns the corners of the box around at least one point.
func Bounds(points []maps.Point) (low, high maps.Point) {
	low, high = points[0], points[0]
	for _, p := range points {
		low = maps.Point{X: min(low.X, p.X), Y: min(low.Y, p.Y)}
		high = maps.Point{X: max(high.X, p.X), Y: max(high.Y, p.Y)}
	}
	return low, high
}

// spread moves the points to fill a rectangle evenly, each keeping its place
// among the others as far as it can.
func spread(points []maps.Point) {
	order := make([]int32, len(points))
	for i := range order {
		order[i] = int32(i)
	}
	height := math.Sqrt(float64(len(points)) / aspect)
	box := maps.Point{X: height * aspect, Y: height}
	share(points, order, maps.Point{}, box)
	// The cuts leave rows, along which edges would hide behind nodes.
	dice := newDice()
	for i := range points {
		points[i].X += 0.6 * (dice.Float64() - 0.5)
		points[i].Y += 0.6 * (dice.Float64() - 0.5)
	}
	separate(points, 1.05, &box)
}

// share gives each of the points in order an equal piece of a box, by halving.
func share(points []maps.Point, order []int32, low, high maps.Point) {
	if len(order) == 1 {
		points[order[0]] = maps.Point{X: (low.X + high.X) / 2, Y: (low.Y + high.Y) / 2}
		return
	}
	half := len(order) / 2
	fraction := float64(half) / float64(len(order))
	firstHigh, secondLow := high, low
	if high.X-low.X > high.Y-low.Y {
		slices.SortFunc(order, func(a, b int32) int { return cmp.Or(cmp.Compare(points[a].X, points[b].X), int(a-b)) })
		firstHigh.X = low.X + fraction*(high.X-low.X)
		secondLow.X = firstHigh.X
	} else {
		slices.SortFunc(order, func(a, b int32) int { return cmp.Or(cmp.Compare(points[a].Y, points[b].Y), int(a-b)) })
		firstHigh.Y = low.Y + fraction*(high.Y-low.Y)
		secondLow.Y = firstHigh.Y
	}
	share(points, order[:half], low, firstHigh)
	share(points, order[half:], secondLow, high)
}

// separate pushes apart the points that are nearer than gap, and keeps them
// within box if there is one.
func separate(points []maps.Point, gap float64, box *maps.Point) {
	// Each point is compared with at most this many others in a cell, so that a
	// crowded cell does not cost n².
	const crowd = 12
	const margin = 0.35
	dice := newDice()
	before := make([]int32, len(points)) // the previous point in the same cell, plus 1
	last := make(map[[2]int32]int32, len(points))
	for range min(60, 400_000/len(points)) {
		clear(last)
		for i := range points {
			p := &points[i]
			home := [2]int32{int32(math.Floor(p.X / gap)), int32(math.Floor(p.Y / gap))}
			for around := range int32(9) {
				j := last[[2]int32{home[0] + around%3 - 1, home[1] + around/3 - 1}]
				for met := 0; j > 0 && met < crowd; j, met = before[j-1], met+1 {
					if q := &points[j-1]; distance(*p, *q) < gap {
						nudge(p, q, gap, 0.5, 0.5, dice)
					}
				}
			}
			before[i], last[home] = last[home], int32(i+1)
		}
		for i := 0; box != nil && i < len(points); i++ {
			points[i] = maps.Point{X: min(max(points[i].X, margin), box.X-margin), Y: min(max(points[i].Y, margin), box.Y-margin)}
		}
	}
}
