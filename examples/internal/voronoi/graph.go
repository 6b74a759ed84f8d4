package voronoi

import (
	"cmp"
	"math"
	"slices"

	"github.com/gavel-judge/gavel/maps"
)

// An arc is a vertex and a distance to it.
type arc struct {
	to       int32
	distance float64
}

// A graph finds shortest paths on a map.
type graph struct {
	arcs [][]arc // by vertex, shortest first

	// The last walk's vertices, nearest first, and their distances by vertex.
	reached  []int32
	distance []float64

	heap []arc
}

func newGraph(m *maps.Voronoi) *graph {
	n := len(m.Vertices)
	degree := make([]int, n)
	for _, e := range m.Edges {
		degree[e.From]++
		degree[e.To]++
	}
	g := &graph{arcs: make([][]arc, n), distance: unreached(n)}
	room := make([]arc, 2*len(m.Edges))
	for v, d := range degree {
		g.arcs[v], room = room[:0:d], room[d:]
	}
	for _, e := range m.Edges {
		g.arcs[e.From] = append(g.arcs[e.From], arc{e.To, e.Distance})
		g.arcs[e.To] = append(g.arcs[e.To], arc{e.From, e.Distance})
	}
	for _, arcs := range g.arcs {
		slices.SortFunc(arcs, func(a, b arc) int { return cmp.Compare(a.distance, b.distance) })
	}
	return g
}

func unreached(n int) []float64 { return slices.Repeat([]float64{math.Inf(1)}, n) }

// walk is Dijkstra's search from a vertex, entering only those vertices that
// it reaches in less than their bound. It reports whether it finished in time.
func (g *graph) walk(from int32, bound []float64, c *clock) bool {
	distance := g.distance
	for _, v := range g.reached {
		distance[v] = math.Inf(1)
	}
	for _, a := range g.heap {
		distance[a.to] = math.Inf(1)
	}
	g.reached, g.heap = g.reached[:0], g.heap[:0]
	if bound[from] > 0 {
		distance[from] = 0
		g.push(arc{from, 0})
	}
	// No path longer than the longest one known can be an improvement. On a
	// dense map that rules out most arcs unseen.
	longest, scanned := math.Inf(1), 0
	for len(g.heap) > 0 {
		at := g.pop()
		if at.distance > distance[at.to] {
			continue
		}
		g.reached = append(g.reached, at.to)
		work := 0
		for _, a := range g.arcs[at.to] {
			d := at.distance + a.distance
			if d >= longest {
				break
			}
			if work++; d < distance[a.to] && d < bound[a.to] {
				distance[a.to] = d
				g.push(arc{a.to, d})
			}
		}
		if scanned += work; scanned > 4*len(distance) {
			longest, scanned = slices.Max(distance), 0
		}
		if c.spend(work + 32) {
			return false
		}
	}
	return true
}

func (g *graph) push(a arc) {
	g.heap = append(g.heap, a)
	g.lift(a, len(g.heap)-1)
}

// lift puts a in the heap's hole at i, or as far above it as it belongs.
func (g *graph) lift(a arc, i int) {
	h := g.heap
	for ; i > 0 && h[(i-1)/2].distance > a.distance; i = (i - 1) / 2 {
		h[i] = h[(i-1)/2]
	}
	h[i] = a
}

// pop moves the hole to the bottom before it fills it, which takes half the
// comparisons of sinking the last entry from the top.
func (g *graph) pop() arc {
	h, last := g.heap, len(g.heap)-1
	top, hole := h[0], 0
	for child := 1; child < last; child = 2*hole + 1 {
		right := 0
		if h[child+1].distance < h[child].distance {
			right = 1
		}
		h[hole], hole = h[child+right], child+right
	}
	g.lift(h[last], hole)
	g.heap = h[:last]
	return top
}
