// Package voronoi holds the bundled bots for the Voronoi game.
package voronoi

import (
	"flag"
	"math/rand/v2"

	"github.com/gavel-judge/gavel/examples/internal/catalog"
	rules "github.com/gavel-judge/gavel/judge/game/voronoi"
	"github.com/gavel-judge/gavel/maps"
	"github.com/gavel-judge/gavel/protocol"
)

// Bots lists them.
var Bots = []catalog.Bot{
	{Name: "random", About: "any free vertex", Flags: plain(chooseRandom)},
	{Name: "greedy", About: "the free vertex of highest value", Flags: plain(chooseGreedy)},
	{Name: "gain", About: "the vertex that most improves its lead now", Flags: plain(chooseGain)},
	{Name: catalog.Sparring, About: "passes now and then, to test other bots", Flags: plain(chooseSparring)},
}

// pass is the choice of no vertex.
const pass = -1

// A player follows the game, and asks choose for each move.
type player struct {
	choose func(*player) int32

	seat   int
	m      *maps.Voronoi
	random *rand.Rand
	taken  []bool
	tokens []token
	turns  int // that it has taken in this game
	ground *ground
}

type token struct {
	seat   int
	vertex int32
}

func plain(choose func(*player) int32) func(*flag.FlagSet) catalog.Serve {
	return func(*flag.FlagSet) catalog.Serve { return catalog.Serving(&player{choose: choose}) }
}

func (p *player) Setup(s *protocol.Setup) (protocol.Ready, error) {
	m, err := maps.DecodeVoronoi(s.Map)
	if err != nil {
		return protocol.Ready{}, err
	}
	*p = player{
		choose: p.choose, seat: s.Seat, m: m,
		random: rand.New(rand.NewPCG(uint64(s.Seed), 0)),
		taken:  make([]bool, len(m.Vertices)),
	}
	return protocol.Ready{Reusable: true}, nil
}

func (p *player) Turn(t *protocol.Turn[struct{}, rules.Move]) (protocol.Answer[rules.Move], error) {
	for _, played := range t.Moves {
		if played.Move.Vertex != nil {
			v, _ := p.m.Find(*played.Move.Vertex)
			p.taken[v] = true
			p.tokens = append(p.tokens, token{played.Seat, v})
		}
	}
	v := p.choose(p)
	p.turns++
	if v == pass {
		return protocol.Answer[rules.Move]{Move: rules.Move{Pass: true}}, nil
	}
	return protocol.Answer[rules.Move]{Move: rules.Move{Vertex: &p.m.Vertices[v].ID}}, nil
}

// chooseRandom ends because a game never has more tokens than vertices.
func chooseRandom(p *player) int32 {
	for {
		if v := p.random.IntN(len(p.taken)); !p.taken[v] {
			return int32(v)
		}
	}
}

func chooseGreedy(p *player) int32 {
	return p.best(func(v int32) int64 { return p.m.Vertices[v].Value })
}

func chooseSparring(p *player) int32 {
	if p.turns%3 == 0 {
		return pass
	}
	return chooseRandom(p)
}

// best returns the first free vertex of the highest worth.
func (p *player) best(worth func(int32) int64) int32 {
	best, most := int32(pass), int64(0)
	for v := range int32(len(p.taken)) {
		if p.taken[v] {
			continue
		}
		if w := worth(v); best == pass || w > most {
			best, most = v, w
		}
	}
	return best
}
