package voronoi

import (
	"math/rand/v2"

	rules "github.com/gavel-judge/gavel/judge/game/voronoi"
	"github.com/gavel-judge/gavel/maps"
)

// A survey stands in for an atlas on a map too large for one. It measures one
// site's gain at a time, by a walk over just the ground that the site would take.
type survey struct {
	m      *maps.Voronoi
	g      *graph
	bound  []float64 // by vertex, the distance that a new token has to beat
	owner  []int8    // by vertex, the sign of the side that holds it, or 0
	placed int       // the tokens that bound and owner account for
}

func newSurvey(m *maps.Voronoi, g *graph) *survey {
	return &survey{m: m, g: g, bound: unreached(len(m.Vertices)), owner: make([]int8, len(m.Vertices))}
}

// best measures free sites until the clock runs out, and returns the one of
// most gain (or pass, if it got to none) and how many it measured. It takes
// turns between a neighbour of the best so far and a site drawn at random.
func (s *survey) best(tokens []token, taken []bool, random *rand.Rand, c *clock) (best int32, measured int) {
	for ; s.placed < len(tokens); s.placed++ {
		t := tokens[s.placed]
		if !s.g.walk(t.vertex, s.bound, c) {
			return pass, 0
		}
		for _, v := range s.g.reached {
			s.bound[v], s.owner[v] = s.g.distance[v]-rules.Tie, int8(t.side.sign())
		}
	}
	seen := append([]bool(nil), taken...)
	best, most := int32(pass), int64(0)
	var around []arc
	measure := func(site int32) {
		if seen[site] || c.out || !s.g.walk(site, s.bound, c) {
			return
		}
		seen[site] = true
		measured++
		var gain int64
		for _, v := range s.g.reached {
			gain += s.m.Vertices[v].Value * int64(1-s.owner[v])
		}
		if best == pass || gain > most || gain == most && site < best {
			best, most, around = site, gain, s.g.arcs[site]
		}
	}
	for _, site := range random.Perm(len(taken)) {
		measure(int32(site))
		for len(around) > 0 && seen[around[0].to] {
			around = around[1:]
		}
		if c.out {
			break
		}
		if len(around) > 0 {
			measure(around[0].to)
		}
	}
	return best, measured
}
