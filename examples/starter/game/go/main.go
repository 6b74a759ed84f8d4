//go:build ignore

// A referee for gavel. Write to stderr to write to its log.
package main

import (
	"encoding/json"
	"math/rand/v2"
	"strconv"

	"game/referee"
)

// EDIT HERE. These are the rules that RULES.md describes. A seat is sent the
// whole game as its "state", since nothing in it is secret.
type game struct {
	Row    []int64 `json:"row"`
	Scores []int64 `json:"scores"`
}

type move struct {
	Take string `json:"take,omitempty"`
	Pass bool   `json:"pass,omitempty"`
}

func main() { referee.Main(begin) }

func begin(start *referee.Start) (referee.Game, referee.Step, error) {
	var rules struct{ Coins int }
	if err := json.Unmarshal(start.Rules, &rules); err != nil {
		return nil, referee.Step{}, err
	}
	// All chance must come from the seed, so that a replay can be verified.
	chance := rand.New(rand.NewPCG(uint64(start.Seed), 0))
	g := &game{Scores: make([]int64, start.Players)}
	for range rules.Coins {
		g.Row = append(g.Row, 1+chance.Int64N(9))
	}
	return g, g.ask(0), nil
}

// Next rules on an answer. It has a Fault if the bot gave no move, and a move may hold anything.
func (g *game) Next(answers []referee.Answer) (referee.Step, error) {
	a, last := answers[0], len(g.Row)-1
	var m move
	err := json.Unmarshal(a.Move, &m)
	switch {
	case err == nil && m.Take == "left":
		g.Scores[a.Seat] += g.Row[0]
		g.Row, m = g.Row[1:], move{Take: m.Take}
	case err == nil && m.Take == "right":
		g.Scores[a.Seat] += g.Row[last]
		g.Row, m = g.Row[:last], move{Take: m.Take}
	default:
		g.Row, m = g.Row[1:], move{Pass: true}
	}
	step := g.ask((a.Seat + 1) % len(g.Scores))
	step.Moves = []referee.Move{{Seat: a.Seat, Move: m}}
	if m.Pass && a.Fault == "" {
		step.Illegal = []referee.Illegal{{Seat: a.Seat, Detail: `"take" must be "left" or "right"`}}
	}
	return step, nil
}

// ask asks a seat for its move, or ends the game.
func (g *game) ask(seat int) referee.Step {
	step := referee.Step{Scores: g.Scores, Picture: g.picture(), Over: len(g.Row) == 0}
	if !step.Over {
		step.Ask = []referee.Ask{{Seat: seat, State: g}}
	}
	return step
}

func (g *game) picture() *referee.Picture {
	p := &referee.Picture{Size: []float64{10 * float64(max(len(g.Row), 12)), 10}}
	for i, coin := range g.Row {
		x := 10*float64(i) + 5
		p.Shapes = append(p.Shapes,
			referee.Shape{Circle: []float64{x, 5, 4}, Color: "#e0b000"},
			referee.Shape{Text: strconv.FormatInt(coin, 10), At: []float64{x, 5}, Color: "#000000"})
	}
	return p
}
