package voronoi

import (
	"fmt"
	"slices"
	"strings"

	json "github.com/goccy/go-json"
	"pgregory.net/rapid"

	"github.com/gavel-judge/gavel/judge/game"
	rules "github.com/gavel-judge/gavel/judge/game/voronoi"
	"github.com/gavel-judge/gavel/maps"
)

// failer is what testing and rapid have in common.
type failer interface {
	Helper()
	Fatalf(string, ...any)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func generate(spec string, seed int64) *maps.Voronoi {
	return must(maps.VoronoiKind.Draw(must(maps.VoronoiKind.Resolve(spec, ""))[0], seed)).(*maps.Voronoi)
}

// A match is a game whose every score comes from the judge's own rules, by
// playing it again from the start.
type match struct {
	m             *maps.Voronoi
	board         game.Board
	seats, tokens int
	moves         []int // vertices and passes
}

func newMatch(m *maps.Voronoi, seats, tokens int) match {
	return match{m: m, board: rules.Game{}.Board(m), seats: seats, tokens: tokens}
}

// awkwardMatch draws a game in progress with what generated maps lack: equal
// distances, sums equal only within the tolerance (0.1+0.2 and 0.3), islands,
// loops, double edges, scattered ids, extreme values and lost turns.
func awkwardMatch(t *rapid.T, maxVertices, maxLeft int) match {
	n := rapid.IntRange(3, maxVertices).Draw(t, "vertices")
	value := rapid.SampledFrom([]*rapid.Generator[int]{
		rapid.IntRange(0, 100), rapid.IntRange(-9, 9), rapid.SampledFrom([]int{-1e9, 1, 1e9}),
	}).Draw(t, "values")
	var vertices, edges []string
	for v := range n {
		vertices = append(vertices, fmt.Sprintf(`{"id":%d,"value":%d}`, 7*(n-v), value.Draw(t, "value")))
	}
	end, distance := rapid.IntRange(1, n), rapid.SampledFrom([]float64{0.1, 0.2, 0.3, 1, 1e-12})
	for range rapid.IntRange(0, 3*n).Draw(t, "edges") {
		edges = append(edges, fmt.Sprintf(`{"source":%d,"target":%d,"distance":%v}`,
			7*end.Draw(t, "source"), 7*end.Draw(t, "target"), distance.Draw(t, "distance")))
	}
	m := must(maps.DecodeVoronoi(fmt.Appendf(nil, `{"vertices":[%s],"edges":[%s]}`, strings.Join(vertices, ","), strings.Join(edges, ","))))
	seats := rapid.IntRange(2, 3).Draw(t, "seats")
	g := newMatch(m, seats, rapid.IntRange(1, min(4, n/seats)).Draw(t, "tokens"))
	for left := rapid.IntRange(1, maxLeft).Draw(t, "left"); g.left() > left; {
		g = g.then(rapid.SampledFrom(append(g.free(), pass)).Draw(t, "move"))
	}
	return g
}

func (g match) left() int { return g.seats*g.tokens - len(g.moves) }
func (g match) seat() int { return len(g.moves) % g.seats }

func (g match) then(move int) match {
	g.moves = append(slices.Clone(g.moves), move)
	return g
}

func (g match) free() (free []int) {
	for v := range g.m.Vertices {
		if !slices.Contains(g.moves, v) {
			free = append(free, v)
		}
	}
	return free
}

func (g match) rules() []byte { return fmt.Appendf(nil, `{"tokens":%d}`, g.tokens) }

func (g match) wire(move int) rules.Move {
	if move == pass {
		return rules.Move{Pass: true}
	}
	return rules.Move{Vertex: &g.m.Vertices[move].ID}
}

// lead is a seat's score less all the others'.
func (g match) lead(seat int) int64 {
	state := must(g.board.Start(g.rules(), g.seats))
	for _, move := range g.moves {
		if ruling := state.Play(must(json.Marshal(g.wire(move)))); ruling.Verdict != game.Legal {
			panic(ruling.Detail)
		}
	}
	scores := state.Scores()
	lead := 2 * scores[seat]
	for _, score := range scores {
		lead -= score
	}
	return lead
}

// favour is 1 if the seat to move is the given one, and otherwise -1.
func (g match) favour(seat int) int64 {
	if g.seat() == seat {
		return 1
	}
	return -1
}

// byGain lists the free vertices, best first for the side to move, where the
// sides are seat and all the others.
func (g match) byGain(seat int) []int {
	free, lead := g.free(), map[int]int64{}
	for _, v := range free {
		lead[v] = g.favour(seat) * g.then(v).lead(seat)
	}
	slices.SortStableFunc(free, func(a, b int) int { return int(lead[b] - lead[a]) })
	return free
}

// bruteForce is seat's final lead if it and all the others play perfectly.
func (g match) bruteForce(seat int) int64 {
	if g.left() == 0 {
		return g.lead(seat)
	}
	best := int64(-infinity)
	for _, move := range append(g.free(), pass) {
		best = max(best, g.favour(seat)*g.then(move).bruteForce(seat))
	}
	return g.favour(seat) * best
}

// sides gives the tokens placed and the turns left, as a seat sees them.
func (g match) sides(seat int) (tokens []token, order []side) {
	p := player{seat: seat}
	for turn := range g.seats * g.tokens {
		if by := p.sideOf(turn % g.seats); turn >= len(g.moves) {
			order = append(order, by)
		} else if g.moves[turn] != pass {
			tokens = append(tokens, token{by, int32(g.moves[turn])})
		}
	}
	return tokens, order
}

func (g match) atlas() *atlas { return newAtlas(g.m, newGraph(g.m), &clock{}) }
