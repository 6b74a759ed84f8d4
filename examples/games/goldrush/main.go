//go:build ignore

// The referee of Gold Rush, in which all seats move at once. RULES.md describes the game.
package main

import (
	"encoding/json"
	"errors"
	"math/rand/v2"
	"slices"

	"goldrush/referee"
)

type rules struct{ Size, Steps int }

// A cell is x and y, from the top left.
type cell [2]int

type pile struct {
	At   cell  `json:"at"`
	Gold int64 `json:"gold"`
}

// A view is "state". Every seat is sent the same one.
type view struct {
	Left   int     `json:"left"`
	Miners []cell  `json:"miners"`
	Piles  []pile  `json:"piles"`
	Scores []int64 `json:"scores"`
}

type move struct {
	Go string `json:"go"`
}

var directions = map[string]cell{"north": {0, -1}, "east": {1, 0}, "south": {0, 1}, "west": {-1, 0}, "stay": {}}

type game struct {
	view
	size int
}

func main() { referee.Main(begin) }

func begin(start *referee.Start) (referee.Game, referee.Step, error) {
	var r rules
	if err := json.Unmarshal(start.Rules, &r); err != nil {
		return nil, referee.Step{}, err
	}
	if r.Size < 5 || r.Size > 99 || r.Steps < 1 {
		return nil, referee.Step{}, errors.New("size must be from 5 to 99, and steps at least 1")
	}
	last := r.Size - 1
	corners := []cell{{0, 0}, {last, last}, {last, 0}, {0, last}}
	g := &game{size: r.Size, view: view{Left: r.Steps, Miners: corners[:start.Players], Scores: make([]int64, start.Players)}}
	g.scatter(rand.New(rand.NewPCG(uint64(start.Seed), 0)))
	step := g.step()
	step.Background = g.field()
	step.Stats = map[string]float64{"piles": float64(len(g.Piles))}
	return g, step, nil
}

// scatter fills a quarter of the field and turns it three times, so that every
// corner has the same prospects.
func (g *game) scatter(chance *rand.Rand) {
	width, height := (g.size+1)/2, g.size/2
	// Cell 0 of the quarter is the corner, where a miner starts.
	for _, i := range chance.Perm(width*height - 1)[:g.size/2+chance.IntN(3)] {
		at, gold := cell{(i + 1) % width, (i + 1) / width}, 1+chance.Int64N(9)
		for range 4 {
			g.Piles = append(g.Piles, pile{at, gold})
			at = cell{g.size - 1 - at[1], at[0]}
		}
	}
}

// Next moves every miner before any digs, so the order of the answers means nothing.
func (g *game) Next(answers []referee.Answer) (referee.Step, error) {
	var moves []referee.Move
	var illegal []referee.Illegal
	for _, a := range answers {
		m := move{"stay"}
		if a.Fault == "" {
			if walked, err := g.walk(a.Seat, a.Move); err != nil {
				illegal = append(illegal, referee.Illegal{Seat: a.Seat, Detail: err.Error()})
			} else {
				m = walked
			}
		}
		moves = append(moves, referee.Move{Seat: a.Seat, Move: m})
	}
	g.Piles = slices.DeleteFunc(g.Piles, g.dig)
	g.Left--
	step := g.step()
	step.Moves, step.Illegal = moves, illegal
	return step, nil
}

func (g *game) walk(seat int, answer []byte) (m move, err error) {
	err = json.Unmarshal(answer, &m)
	d, known := directions[m.Go]
	if err != nil || !known {
		return m, errors.New(`"go" must be "north", "east", "south", "west" or "stay"`)
	}
	to := cell{g.Miners[seat][0] + d[0], g.Miners[seat][1] + d[1]}
	if min(to[0], to[1]) < 0 || max(to[0], to[1]) >= g.size {
		return m, errors.New("going " + m.Go + " leaves the field")
	}
	g.Miners[seat] = to
	return m, nil
}

// dig shares a pile among the miners on it, and reports whether there are any.
func (g *game) dig(p pile) bool {
	var diggers []int
	for seat, at := range g.Miners {
		if at == p.At {
			diggers = append(diggers, seat)
		}
	}
	for _, seat := range diggers {
		g.Scores[seat] += p.Gold / int64(len(diggers))
	}
	return len(diggers) > 0
}

func (g *game) step() referee.Step {
	step := referee.Step{Scores: g.Scores, Picture: g.picture()}
	switch {
	case len(g.Piles) == 0:
		step.Over, step.Reason = true, "the gold is gone"
	case g.Left == 0:
		step.Over, step.Reason = true, "the steps are used up"
	default:
		for seat := range g.Miners {
			step.Ask = append(step.Ask, referee.Ask{Seat: seat, State: g.view})
		}
	}
	return step
}
