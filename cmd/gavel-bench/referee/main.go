// Referee is an instant, reusable referee on package protocol/referee. Its seats
// take turns for as many steps as its option "steps" says, and every move stands.
package main

import (
	"encoding/json"

	"github.com/gavel-judge/gavel/protocol/referee"
)

type game struct {
	Left int `json:"steps"`
}

func (g *game) Next(answers []referee.Answer) (referee.Step, error) {
	played := answers[0]
	step := referee.Step{Moves: []referee.Move{{Seat: played.Seat, Move: played.Move}}}
	if g.Left--; g.Left == 0 {
		step.Over, step.Scores = true, []int64{0, 0}
	} else {
		step.Ask = []referee.Ask{{Seat: 1 - played.Seat, State: g}}
	}
	return step, nil
}

func main() {
	referee.Main(func(start *referee.Start) (referee.Game, referee.Step, error) {
		g := &game{}
		err := json.Unmarshal(start.Rules, g)
		return g, referee.Step{Ask: []referee.Ask{{Seat: 0, State: g}}}, err
	})
}
