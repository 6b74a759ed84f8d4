//go:build ignore

// A Voronoi bot for gavel. Edit Play. The log package writes to the replay's log.
//
// Build it with: go build -o bot .
package main

import "math"

// A Message is a setup, a turn or the end.
type Message struct {
	Type   string
	TimeMS int `json:"time_ms"`

	// In a setup.
	Seat int
	Map  struct {
		Vertices []struct{ ID, Value int }
		Edges    []struct {
			Source, Target int
			Distance       float64
		}
	}

	// In a turn.
	Turn  int
	State struct {
		Left   int     // how many turns you have left, including this one
		Tokens [][]int // by seat
		Scores []int   // by seat
	}
}

// A Move places a token.
type Move struct {
	Vertex int `json:"vertex"`
}

type neighbour struct {
	id       int
	distance float64
}

// A Bot plays one game.
type Bot struct {
	ids        []int
	values     map[int]float64
	neighbours map[int][]neighbour
}

// NewBot is the place for slow preparation, because setup has more time than a turn.
func NewBot(setup *Message) *Bot {
	b := &Bot{values: map[int]float64{}, neighbours: map[int][]neighbour{}}
	for _, v := range setup.Map.Vertices {
		b.ids = append(b.ids, v.ID)
		b.values[v.ID] = float64(v.Value)
	}
	for _, e := range setup.Map.Edges {
		b.neighbours[e.Source] = append(b.neighbours[e.Source], neighbour{e.Target, e.Distance})
		b.neighbours[e.Target] = append(b.neighbours[e.Target], neighbour{e.Source, e.Distance})
	}
	return b
}

// Play takes the free vertex with the most value on and around it. EDIT HERE.
func (b *Bot) Play(turn *Message) Move {
	taken := map[int]bool{}
	for _, tokens := range turn.State.Tokens {
		for _, id := range tokens {
			taken[id] = true
		}
	}
	best, bestWorth := -1, math.Inf(-1)
	for _, id := range b.ids {
		worth := b.values[id]
		for _, n := range b.neighbours[id] {
			if !taken[n.id] {
				worth += b.values[n.id] / (1 + n.distance)
			}
		}
		if !taken[id] && worth > bestWorth {
			best, bestWorth = id, worth
		}
	}
	return Move{Vertex: best}
}
