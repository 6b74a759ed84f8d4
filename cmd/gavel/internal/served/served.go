// Package served serves a built-in game over the referee protocol.
package served

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"github.com/gavel-judge/gavel/internal/strictjson"
	"github.com/gavel-judge/gavel/judge/game"
	"github.com/gavel-judge/gavel/protocol/referee"
)

// Serve referees games of g, until in ends.
func Serve(g game.Game, in io.Reader, out io.Writer) error {
	return referee.Serve(in, out, (&server{game: g}).begin)
}

type server struct {
	game game.Game
	// board is kept for the next game, which is often on the same map.
	board   game.Board
	mapJSON []byte
}

func (s *server) begin(start *referee.Start) (referee.Game, referee.Step, error) {
	if start.Players < 1 || start.Players > game.MaxSeats {
		return nil, referee.Step{}, fmt.Errorf("a game has 1 to %d seats, not %d", game.MaxSeats, start.Players)
	}
	board, err := s.boardFor(start)
	if err != nil {
		return nil, referee.Step{}, fmt.Errorf("the map: %w", err)
	}
	state, err := board.Start(start.Rules, start.Players)
	if err != nil {
		return nil, referee.Step{}, err
	}
	g := &session{state: state, answered: make([]bool, start.Players)}
	step := g.step()
	step.Setup = slices.Repeat([]any{json.RawMessage(board.Map().JSON())}, start.Players)
	return g, step, nil
}

func (s *server) boardFor(start *referee.Start) (game.Board, error) {
	kind := s.game.Maps()
	if start.Map == nil || strictjson.Value(start.Map).IsNull() {
		sources, err := kind.Resolve(kind.Default, "")
		if err != nil {
			return nil, err
		}
		m, err := kind.Draw(sources[0], start.Seed)
		if err != nil {
			return nil, err
		}
		return s.game.Board(m), nil
	}
	if !bytes.Equal(start.Map, s.mapJSON) {
		m, err := kind.Parse(start.Map)
		if err != nil {
			return nil, err
		}
		s.board, s.mapJSON = s.game.Board(m), start.Map
	}
	return s.board, nil
}

type session struct {
	state    game.State
	answered []bool // by seat
}

func (g *session) Next(answers []referee.Answer) (referee.Step, error) {
	seat, _ := g.state.Next()
	if len(answers) != 1 || answers[0].Seat != seat {
		return referee.Step{}, fmt.Errorf("there must be exactly one answer, from seat %d", seat)
	}
	a := answers[0]
	if a.Futures != nil && !g.answered[seat] {
		g.state.Declare(seat, fmt.Appendf(nil, `{"futures":%s}`, a.Futures))
	}
	g.answered[seat] = true
	if a.Fault != "" {
		a.Move = []byte(game.Pass)
	}
	ruling := g.state.Play(a.Move)
	step := g.step()
	step.Moves = []referee.Move{{Seat: seat, Move: json.RawMessage(ruling.Move)}}
	if ruling.Verdict != game.Legal {
		step.Illegal = []referee.Illegal{{Seat: seat, Detail: ruling.Detail}}
	}
	return step, nil
}

func (g *session) step() referee.Step {
	step := referee.Step{Scores: g.state.Scores()}
	if seat, more := g.state.Next(); more {
		step.Ask = []referee.Ask{{Seat: seat, State: json.RawMessage(g.state.AppendView(nil))}}
	} else {
		step.Over = true
	}
	return step
}
