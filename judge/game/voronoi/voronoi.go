// Package voronoi is the Voronoi game on graphs: seats place tokens in turn,
// and each vertex scores for the seat whose token is nearest.
package voronoi

import (
	"fmt"
	"strconv"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/strictjson"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/game"
	"github.com/gavel-judge/gavel/maps"
)

// Tie is how close two distances must be to count as equal. The token placed
// earlier wins a tie.
const Tie = 1e-9

// Rules is "rules" on the wire.
type Rules struct {
	Tokens int `json:"tokens"`
}

// View is "state" on the wire. Its lists are by seat.
type View struct {
	Left   int       `json:"left"`
	Tokens [][]int64 `json:"tokens"`
	Scores []int64   `json:"scores"`
}

// Move is a move on the wire: a vertex's id, or a pass.
type Move struct {
	Vertex *int64 `json:"vertex,omitempty"`
	Pass   bool   `json:"pass,omitempty"`
}

// Game implements game.Game.
type Game struct{}

// Name implements game.Game.
func (Game) Name() string { return maps.VoronoiKind.Game }

// Maps implements game.Game.
func (Game) Maps() *maps.Kind { return maps.VoronoiKind }

// Options implements game.Game.
func (Game) Options() []game.Option {
	return []game.Option{{Name: "tokens", Default: "10", Usage: "give each seat `N` tokens"}}
}

// Variants implements game.Game.
func (Game) Variants(values map[string]string) ([]game.Variant, error) {
	tokens, err := strconv.Atoi(values["tokens"])
	if err != nil || tokens < 1 {
		return nil, badinput.Flagf("tokens", "must be a whole number of at least 1, not %q", values["tokens"])
	}
	return []game.Variant{{Name: text.Count(tokens, "token"), Rules: fmt.Appendf(nil, `{"tokens":%d}`, tokens)}}, nil
}

// Board implements game.Game.
func (Game) Board(m maps.Map) game.Board {
	b := &board{m: m.(*maps.Voronoi)}
	b.first = make([]int32, len(b.m.Vertices)+1)
	for _, e := range b.m.Edges {
		b.first[e.From]++
		b.first[e.To]++
	}
	for v := range b.m.Vertices {
		b.first[v+1] += b.first[v]
	}
	// Each entry now marks the end of a vertex's arcs, and filling them in
	// backwards moves it to their start.
	b.arcs = make([]arc, 2*len(b.m.Edges))
	for _, e := range b.m.Edges {
		b.first[e.From]--
		b.arcs[b.first[e.From]] = arc{e.To, e.Distance}
		b.first[e.To]--
		b.arcs[b.first[e.To]] = arc{e.From, e.Distance}
	}
	return b
}

// An arc is a vertex and a distance to it.
type arc struct {
	to       int32
	distance float64
}

type board struct {
	m     *maps.Voronoi
	first []int32 // the arcs from v are arcs[first[v]:first[v+1]]
	arcs  []arc
}

func (b *board) Map() maps.Map { return b.m }

func (b *board) Start(rules []byte, seats int) (game.State, error) {
	tokens, ok := strictjson.Value(rules).Get("tokens").Int()
	if !ok || tokens < 1 {
		return nil, fmt.Errorf(`the rules need "tokens", a whole number of at least 1`)
	}
	if vertices := len(b.m.Vertices); tokens > int64(vertices/seats) {
		return nil, fmt.Errorf("%d seats with %s each is more tokens than its %s vertices: lower --tokens, or use a larger map",
			seats, text.Count(int(tokens), "token"), text.Number(vertices))
	}
	return newState(b, int(tokens), seats), nil
}
