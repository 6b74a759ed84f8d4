// Package voronoi holds the bundled bots for the Voronoi game.
package voronoi

import (
	"flag"

	"github.com/gavel-judge/gavel/examples/internal/catalog"
)

// Bots lists the bundled bots for Voronoi.
var Bots = []catalog.Bot{
	{Name: "random", About: "any free vertex", Flags: plain(chooseRandom)},
	{Name: "greedy", About: "the free vertex of highest value", Flags: plain(chooseGreedy)},
	{Name: "gain", About: "the vertex that most improves its lead now", Flags: thinking(gainMethod)},
	{Name: "rollout", About: "tries the 40 vertices of highest gain, plays each game out, and picks the best", Flags: thinking(rolloutMethod)},
	{Name: "search", About: "alpha-beta search on a discounted score, and an exact endgame", Flags: searching},
	{Name: catalog.Sparring, About: "passes now and then, to test other bots", Flags: plain(chooseSparring)},
}

// An instant is a strategy that needs no preparation.
type instant func(*player) int

func (instant) prepare(*player) {}

func (i instant) choose(p *player) (int, string) { return i(p), "" }

func plain(i instant) func(*flag.FlagSet) catalog.Serve {
	return func(*flag.FlagSet) catalog.Serve { return catalog.Serving(&player{strategy: i}) }
}

// chooseRandom draws vertices until one is free. There always is one, because a
// game never has more tokens than vertices.
func chooseRandom(p *player) int {
	for {
		if v := p.random.IntN(len(p.taken)); !p.taken[v] {
			return v
		}
	}
}

func chooseGreedy(p *player) int {
	best := pass
	for v, vertex := range p.m.Vertices {
		if !p.taken[v] && (best == pass || vertex.Value > p.m.Vertices[best].Value) {
			best = v
		}
	}
	return best
}

func chooseSparring(p *player) int {
	if p.turn/p.seats%3 == 0 {
		return pass
	}
	return chooseRandom(p)
}
