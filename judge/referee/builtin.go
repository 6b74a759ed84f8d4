package referee

import (
	"context"

	"github.com/gavel-judge/gavel/judge/game"
)

// For returns the Referee of a game: g itself if it is one, and otherwise an
// adapter over its game.State. The adapter needs only a Deal's Board to start
// a game, so g may be nil.
func For(g game.Game) Referee {
	if r, ok := g.(Referee); ok {
		return r
	}
	return builtIn{g}
}

type builtIn struct{ game.Game }

var builtInInfo = Info{Seats: [2]int{2, game.MaxSeats}, Best: High, Dialect: JSON, Protocol: Gavel, Repeatable: true}

func (builtIn) Info() *Info { return &builtInInfo }

func (builtIn) Close() {}

func (builtIn) Start(_ context.Context, d *Deal) (Session, *Step, error) {
	state, err := d.Board.Start(d.Rules, d.Seats)
	if err != nil {
		return nil, nil, err
	}
	s := &stateSession{state: state}
	s.askNext()
	for range d.Seats {
		s.step.Setup = append(s.step.Setup, d.Board.Map().JSON())
	}
	return s, &s.step, nil
}

// A stateSession reuses its one step, so that a turn allocates nothing for it.
type stateSession struct {
	state   game.State
	step    Step
	ask     [1]Ask
	move    [1]Move
	illegal [1]Illegal
}

func (s *stateSession) Declare(seat int, ready []byte) game.Declaration {
	declared := s.state.Declare(seat, ready)
	if declared.Bound != nil {
		s.askNext() // What the seat is shown may depend on it.
	}
	return declared
}

var pass = []byte(game.Pass)

func (s *stateSession) Next(_ context.Context, answers []Answer) (*Step, error) {
	answer := &answers[0]
	if answer.Fault != "" {
		answer.Move = pass
	}
	ruling := s.state.Play(answer.Move)
	answer.Move, s.move[0] = ruling.Move, Move{Seat: answer.Seat, Move: ruling.Move}
	s.step = Step{Moves: s.move[:]}
	if ruling.Verdict != game.Legal {
		s.illegal[0] = Illegal{Seat: answer.Seat, Detail: ruling.Detail, Malformed: ruling.Verdict == game.Malformed}
		s.step.Illegal = s.illegal[:]
	}
	s.askNext()
	return &s.step, nil
}

func (s *stateSession) askNext() {
	seat, more := s.state.Next()
	if !more {
		s.step.Over, s.step.Scores = true, s.state.Scores()
		return
	}
	s.ask[0] = Ask{Seat: seat, State: s.state.AppendView(s.ask[0].State[:0])}
	s.step.Ask = s.ask[:]
}

func (s *stateSession) State() game.State { return s.state }

func (s *stateSession) Close() {}
