package referee

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gavel-judge/gavel/internal/text"
)

// Check reports why a step is not valid in a game with that many seats and that
// dialect. answers are those that the step replies to: none for the first step.
func (s *Step) Check(seats int, dialect string, answers []Answer) error {
	switch {
	case s.Over && len(s.Ask) > 0:
		return errors.New(`it has both "ask" and "over": give one`)
	case !s.Over && len(s.Ask) == 0:
		return errors.New(`it has neither "ask" nor "over":true`)
	case s.Over && s.Scores == nil && s.Ranks == nil:
		return errors.New(`it has "over", which needs "scores" or "ranks"`)
	case !s.Over && s.Ranks != nil:
		return errors.New(`it has "ranks", which go only with "over":true`)
	case s.Setup != nil && len(answers) > 0:
		return errors.New(`it has "setup", which only the first step may have`)
	}
	return errors.Join(
		bySeat("setup", s.Setup, seats), bySeat("scores", s.Scores, seats), bySeat("ranks", s.Ranks, seats), bySeat("faults", s.Faults, seats),
		s.checkAsks(seats, dialect), s.checkMoves(seats), s.checkIllegal(answers))
}

func bySeat[T any](key string, list []T, seats int) error {
	if list != nil && len(list) != seats {
		return fmt.Errorf("%q has %s, and needs one for each of %s", key, text.Count(len(list), "item"), text.Count(seats, "seat"))
	}
	return nil
}

func knownSeat(key string, seat, seats int) error {
	if seat >= seats {
		return fmt.Errorf("%q names seat %d, and the seats are 0 to %d", key, seat, seats-1)
	}
	return nil
}

func (s *Step) checkAsks(seats int, dialect string) error {
	var asked uint64
	for i := range s.Ask {
		a := &s.Ask[i]
		switch {
		case a.Seat >= seats:
			return knownSeat("ask", a.Seat, seats)
		case dialect == JSON && (a.Text != "" || a.Lines != nil || a.Until != ""):
			return errors.New(`an ask has "text", "lines" or "until", which need dialect = "text" in game.toml`)
		case dialect == Text && a.State != nil:
			return errors.New(`an ask has "state", but with dialect = "text" a bot is sent only "text"`)
		case a.OnlyTells():
		case asked>>a.Seat&1 == 1:
			return fmt.Errorf(`"ask" names seat %d twice: ask it again in the next step`, a.Seat)
		default:
			asked |= 1 << a.Seat
		}
	}
	return nil
}

func (s *Step) checkMoves(seats int) error {
	for _, m := range s.Moves {
		if m.Seat >= seats {
			return knownSeat("moves", m.Seat, seats)
		}
		if m.To != nil && len(*m.To) > 0 && slices.Max(*m.To) >= seats {
			return knownSeat("to", slices.Max(*m.To), seats)
		}
	}
	return nil
}

func (s *Step) checkIllegal(answers []Answer) error {
	for _, illegal := range s.Illegal {
		if !slices.ContainsFunc(answers, func(a Answer) bool { return a.Seat == illegal.Seat }) {
			return fmt.Errorf(`"illegal" names seat %d, which has not just answered`, illegal.Seat)
		}
	}
	return nil
}
