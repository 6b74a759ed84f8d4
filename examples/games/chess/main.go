//go:build ignore

// A referee for chess that speaks UCI to the engines. RULES.md describes it.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"gavelchess/board"
	"gavelchess/referee"
)

type rules struct {
	Depth, Nodes int64
	UCI          string
}

// A move is what the replay keeps, and what PGN is made from.
type move struct {
	UCI string `json:"uci"`
	SAN string `json:"san"`
}

type game struct {
	rules rules
	clock referee.Clock
	board *board.Board
	banks [2]int64
	begun bool
}

var colours = [2]string{"White", "Black"}

func main() { referee.Main(begin) }

func begin(start *referee.Start) (referee.Game, referee.Step, error) {
	g := &game{clock: start.Clock}
	var opening string
	err := errors.Join(json.Unmarshal(start.Rules, &g.rules), json.Unmarshal(start.Map, &opening))
	if err != nil {
		return nil, referee.Step{}, err
	}
	if g.board, err = board.New(opening); err != nil {
		return nil, referee.Step{}, err
	}
	// A bot's first answer has the setup's time, so all slow preparation goes in one ask.
	greeting := "uci\n"
	for option := range strings.FieldsFuncSeq(g.rules.UCI, func(r rune) bool { return r == ',' }) {
		name, value, ok := strings.Cut(option, "=")
		if !ok {
			return nil, referee.Step{}, fmt.Errorf(`the option uci is as in "Hash=16,Threads=1", and %q has no "="`, option)
		}
		greeting += fmt.Sprintf("setoption name %s value %s\n", strings.TrimSpace(name), strings.TrimSpace(value))
	}
	greeting += "ucinewgame\nisready\n"
	asks := []referee.Ask{{Seat: 0, Text: greeting, Until: "readyok"}, {Seat: 1, Text: greeting, Until: "readyok"}}
	return g, referee.Step{Ask: asks, Picture: g.picture()}, nil
}

func (g *game) Next(answers []referee.Answer) (referee.Step, error) {
	var failed []referee.Answer
	for _, a := range answers {
		if g.banks[a.Seat] = a.BankMS; a.Fault != "" {
			failed = append(failed, a)
		}
	}
	switch {
	case len(failed) == 2:
		return g.draw("neither engine started"), nil
	case len(failed) == 1:
		return g.loss(failed[0].Seat, "loses by a fault: "+failed[0].Fault), nil
	case !g.begun:
		g.begun = true
		return g.step(), nil
	}
	seat, uci := answers[0].Seat, bestMove(answers[0].Text)
	san, legal := g.board.Play(uci)
	if !legal {
		step := g.loss(seat, "loses by an illegal move")
		step.Illegal = []referee.Illegal{{Seat: seat, Detail: fmt.Sprintf("%.12q is not a legal move in %s", uci, g.board.Position())}}
		return step, nil
	}
	step := g.step()
	step.Moves, step.Picture = []referee.Move{{Seat: seat, Move: move{uci, san}}}, g.picture()
	return step, nil
}

// bestMove returns the move in an answer that ends as in "bestmove e2e4 ponder e7e5".
func bestMove(answer string) string {
	answer = strings.TrimSpace(answer)
	if words := strings.Fields(answer[strings.LastIndexByte(answer, '\n')+1:]); len(words) > 1 {
		return words[1]
	}
	return ""
}

func (g *game) step() referee.Step {
	switch ending := g.board.Ending(); ending {
	case "":
		position := "position fen " + g.board.Opening
		if len(g.board.Moves) > 0 {
			position += " moves " + strings.Join(g.board.Moves, " ")
		}
		return referee.Step{Ask: []referee.Ask{{Seat: g.board.Mover(), Text: position + "\n" + g.search() + "\n", Until: "bestmove"}}}
	case board.Checkmate:
		return g.loss(g.board.Mover(), "is checkmated")
	default:
		return g.draw("drawn by " + ending)
	}
}

// search returns the "go" command. With a depth or a number of nodes the clock is
// left out, so that the move does not depend on the machine. It still runs.
func (g *game) search() string {
	command := "go"
	if g.rules.Depth > 0 {
		command += fmt.Sprint(" depth ", g.rules.Depth)
	}
	if g.rules.Nodes > 0 {
		command += fmt.Sprint(" nodes ", g.rules.Nodes)
	}
	switch c := g.clock; {
	case command != "go":
		return command
	case c.BankMS == 0:
		// Engines use all of a movetime and a little more, and gavel gives no grace.
		return fmt.Sprint("go movetime ", max(c.TurnMS*9/10-10, 1))
	default:
		return fmt.Sprintf("go wtime %d btime %d winc %d binc %[3]d", g.banks[0]+c.TurnMS, g.banks[1]+c.TurnMS, c.IncrementMS)
	}
}

// draw ends the game. Scores are in half points.
func (g *game) draw(reason string) referee.Step {
	return referee.Step{Over: true, Scores: []int64{1, 1}, Reason: reason, Stats: map[string]float64{"plies": float64(len(g.board.Moves))}}
}

func (g *game) loss(seat int, how string) referee.Step {
	step := g.draw(colours[seat] + " " + how)
	step.Scores[seat], step.Scores[1-seat] = 0, 2
	return step
}

func (g *game) picture() *referee.Picture { return &referee.Picture{Grid: g.board.Rows()} }
