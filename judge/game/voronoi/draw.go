package voronoi

import (
	"fmt"
	"math"
	"slices"

	"github.com/gavel-judge/gavel/internal/strictjson"
	"github.com/gavel-judge/gavel/judge/game"
)

// Figure implements game.Drawable.
func (b *board) Figure() game.Figure {
	f := game.Figure{Points: b.m.Points, Words: game.Words{
		Node: "vertex", Edge: "edge",
		Layers: [game.Layers]string{game.Territory: "territory", game.Token: "token", game.Trail: "path to a token"},
	}}
	for _, v := range b.m.Vertices {
		f.IDs, f.Values = append(f.IDs, v.ID), append(f.Values, v.Value)
	}
	for _, e := range b.m.Edges {
		f.Edges, f.Lengths = append(f.Edges, [2]int32{e.From, e.To}), append(f.Lengths, e.Distance)
	}
	return f
}

// Artist implements game.Drawable.
func (b *board) Artist(s game.State) game.Artist {
	a := &artist{state: s.(*state), edges: make([][]int32, len(b.m.Vertices))}
	a.drawnOwner, a.drawnNearest = slices.Clone(a.owner), slices.Clone(a.nearest)
	a.trail = slices.Repeat([]int32{nobody}, len(b.m.Vertices))
	for i, e := range b.m.Edges {
		a.edges[e.From] = append(a.edges[e.From], int32(i))
		a.edges[e.To] = append(a.edges[e.To], int32(i))
	}
	return a
}

// An artist's lists are by vertex.
type artist struct {
	*state
	edges        [][]int32
	drawnOwner   []int8
	drawnNearest []float64
	trail        []int32 // the first edge on the way to the nearest token
}

func (a *artist) Declared(int) game.Frame { return game.Frame{} }

func (a *artist) Played(seat int, move []byte) game.Frame {
	id, placed := strictjson.Value(move).Get("vertex").Int()
	if !placed {
		return game.Frame{Says: "passes"}
	}
	token, _ := a.m.Find(id)
	f := game.Frame{Route: []int32{token}, Marks: []game.Mark{{Layer: game.Token, At: token, Seat: seat}}}
	moved, taken := a.nearerTo(token), 0
	// A new trail may use an old one's edge in reverse, so clear all the old ones first.
	for _, v := range moved {
		if a.trail[v] != nobody {
			f.Marks = append(f.Marks, game.Mark{Layer: game.Trail, At: a.trail[v], Seat: game.Nobody})
		}
	}
	for _, v := range moved {
		if a.trail[v] = a.wayHome(v); a.trail[v] != nobody {
			f.Marks = append(f.Marks, game.Mark{Layer: game.Trail, At: a.trail[v], Seat: int(a.owner[v])})
		}
		if a.drawnOwner[v] != a.owner[v] {
			a.drawnOwner[v] = a.owner[v]
			f.Marks = append(f.Marks, game.Mark{Layer: game.Territory, At: v, Seat: int(a.owner[v])})
			taken++
		}
	}
	noun := "vertices"
	if taken == 1 {
		noun = "vertex"
	}
	f.Says = fmt.Sprintf("puts a token on vertex %d (value %d) and takes %d %s", id, a.m.Vertices[token].Value, taken, noun)
	return f
}

// nearerTo returns the vertices whose nearest token is now this one. They are
// connected, so finding them costs no more than the move did.
func (a *artist) nearerTo(token int32) []int32 {
	var found []int32
	visit := func(v int32) {
		if a.drawnNearest[v] != a.nearest[v] {
			a.drawnNearest[v] = a.nearest[v]
			found = append(found, v)
		}
	}
	visit(token)
	for i := 0; i < len(found); i++ {
		for _, next := range a.arcs[a.first[found[i]]:a.first[found[i]+1]] {
			visit(next.to)
		}
	}
	return found
}

// wayHome returns the edge by which v's owner reached it, or nobody.
func (a *artist) wayHome(v int32) int32 {
	for _, i := range a.edges[v] {
		e := a.m.Edges[i]
		from := e.From + e.To - v
		if a.owner[from] == a.owner[v] && a.nearest[from] < a.nearest[v] && math.Abs(a.nearest[from]+e.Distance-a.nearest[v]) <= Tie {
			return i
		}
	}
	return nobody
}
