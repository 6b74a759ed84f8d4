package voronoi

import (
	"math"
	"slices"

	rules "github.com/gavel-judge/gavel/judge/game/voronoi"
	"github.com/gavel-judge/gavel/maps"
)

// ground is who owns what.
type ground struct {
	distance [][]float64
	nearest  []float64
	owner    []int
	placed   int
}

func chooseGain(p *player) int32 {
	if p.ground == nil {
		n := len(p.m.Vertices)
		p.ground = &ground{distance: distances(p.m), nearest: slices.Repeat([]float64{math.Inf(1)}, n), owner: slices.Repeat([]int{-1}, n)}
	}
	g := p.ground
	for ; g.placed < len(p.tokens); g.placed++ {
		t := p.tokens[g.placed]
		for v, d := range g.distance[t.vertex] {
			if d < g.nearest[v]-rules.Tie {
				g.nearest[v], g.owner[v] = d, t.seat
			}
		}
	}
	return p.best(func(at int32) (gain int64) {
		for v, d := range g.distance[at] {
			if d < g.nearest[v]-rules.Tie && g.owner[v] != p.seat {
				gain += p.m.Vertices[v].Value
				if g.owner[v] >= 0 {
					gain += p.m.Vertices[v].Value
				}
			}
		}
		return gain
	})
}

func distances(m *maps.Voronoi) [][]float64 {
	d := make([][]float64, len(m.Vertices))
	for v := range d {
		d[v] = slices.Repeat([]float64{math.Inf(1)}, len(d))
		d[v][v] = 0
	}
	for _, e := range m.Edges {
		d[e.From][e.To] = min(d[e.From][e.To], e.Distance)
		d[e.To][e.From] = d[e.From][e.To]
	}
	for via := range d {
		for from := range d {
			for to := range d {
				d[from][to] = min(d[from][to], d[from][via]+d[via][to])
			}
		}
	}
	return d
}
