package replay

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/gavel-judge/gavel/internal/strictjson"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/game"
	"github.com/gavel-judge/gavel/judge/internal/bank"
	"github.com/gavel-judge/gavel/judge/internal/outcome"
	"github.com/gavel-judge/gavel/judge/referee"
)

// A Walker follows a game's records one at a time, and checks each against those
// before it. It plays a built-in game through its rules. For any other it takes
// the recorded steps as they are, and so needs no referee.
type Walker struct {
	// State is a built-in game after the records so far. It is nil for any other.
	State game.State

	header *Header
	deal   *referee.Deal
	// session is nil if the rules are not checked. expected is what it said at
	// the start, until that has been compared with the first recorded step.
	session  referee.Session
	expected *referee.Step

	step    *referee.Step // the latest, or nil before the first
	steps   int
	answers []referee.Answer // to its asks
	illegal uint64           // the seats whose answer to it is recorded as illegal
	turns   int

	seats   []walkedSeat
	faults  []int
	outcome outcome.Outcome
}

type walkedSeat struct {
	declared, moved bool
	bank            bank.Bank
}

// NewWalker starts the game that h describes. board is that of h's map, or
// nil to load it from h.
func NewWalker(h *Header, board game.Board) (_ *Walker, err error) {
	if board == nil {
		if _, board, err = h.Board(); err != nil {
			return nil, err
		}
	}
	seats, info := len(h.Players), h.Info()
	w := &Walker{
		header: h, deal: &referee.Deal{Seats: seats, Seed: h.Seed, Rules: h.Rules, Board: board, Clock: h.Limits.Clock()},
		seats:  slices.Repeat([]walkedSeat{{bank: bank.New(h.Limits.Clock(), info.Dialect)}}, seats),
		faults: make([]int, seats), outcome: outcome.New(seats, info.Best),
	}
	if h.Referee != nil {
		return w, nil
	}
	session, step, err := referee.For(nil).Start(context.Background(), w.deal)
	if err != nil {
		return nil, err
	}
	w.session, w.State = session, session.State()
	return w, w.take(step)
}

// Info describes the game.
func (h *Header) Info() *referee.Info {
	if h.Referee != nil {
		return h.Referee
	}
	return referee.For(nil).Info()
}

// Scores returns, in a new slice, the scores after the records so far.
func (w *Walker) Scores() []int64 {
	if w.State != nil {
		return w.State.Scores()
	}
	return slices.Clone(w.outcome.Scores)
}

// Step takes in a record, or says how it disagrees with the rules or with the
// records before it.
func (w *Walker) Step(record Record) error { return w.follow(context.Background(), record) }

func (w *Walker) follow(ctx context.Context, record Record) (err error) {
	switch r := record.(type) {
	case *Setup:
		err = w.setup(r)
	case *Turn:
		err = w.turn(ctx, r)
	case *Step:
		err = w.recordedStep(ctx, r)
	case *Result:
		err = w.result(r)
	}
	CountFault(w.faults, record)
	return err
}

func (w *Walker) take(step *referee.Step) error {
	w.step, w.steps, w.answers, w.illegal = step, w.steps+1, w.answers[:0], 0
	w.skipTellings()
	return w.outcome.Add(step)
}

// skipTellings answers the asks that only send text to a bot. They are not turns,
// so the replay has no record for them.
func (w *Walker) skipTellings() {
	for w.awaitsTurn() && w.step.Ask[len(w.answers)].OnlyTells() {
		seat := w.step.Ask[len(w.answers)].Seat
		w.answers = append(w.answers, referee.Answer{Seat: seat, BankMS: w.seats[seat].bank.Left().Milliseconds(), Move: []byte(`{"text":""}`)})
	}
}

func (w *Walker) awaitsTurn() bool { return w.step != nil && len(w.answers) < len(w.step.Ask) }

func (w *Walker) setup(s *Setup) error {
	seat := &w.seats[s.Seat]
	if s.Declared != nil && (s.Fault != "" || seat.declared || seat.moved) {
		return fmt.Errorf("seat %d declares something, which it may do only in its first good setup", s.Seat)
	}
	if s.Declared != nil && w.session != nil {
		if dropped := w.session.Declare(s.Seat, s.Declared).Dropped; len(dropped) > 0 {
			return fmt.Errorf("seat %d declares what the rules do not allow: %s", s.Seat, dropped[0])
		}
	}
	seat.declared = seat.declared || s.Fault == ""
	return nil
}

func (w *Walker) turn(ctx context.Context, t *Turn) error {
	switch {
	case w.step != nil && w.step.Over:
		return fmt.Errorf("turn %d comes after the game's last turn", t.Turn)
	case !w.awaitsTurn():
		return fmt.Errorf("turn %d stands where step %d should be", t.Turn, w.steps)
	case t.Turn != w.turns:
		return fmt.Errorf("it is turn %d, where turn %d should be", t.Turn, w.turns)
	case t.Seat != w.step.Ask[len(w.answers)].Seat:
		return fmt.Errorf("turn %d is seat %d's, not seat %d's", t.Turn, w.step.Ask[len(w.answers)].Seat, t.Seat)
	case w.header.Limits.Forfeit && w.faults[t.Seat] > 0 && t.Fault != Retired:
		return fmt.Errorf("turn %d is played by seat %d, which a fault has put out of the game", t.Turn, t.Seat)
	}
	if err := w.spend(t); err != nil {
		return err
	}
	w.turns++
	w.seats[t.Seat].moved = true
	answer := referee.Answer{Seat: t.Seat, MS: t.MS, BankMS: w.seats[t.Seat].bank.Left().Milliseconds(), Move: t.Move}
	if w.header.Referee == nil {
		return w.ruleAtOnce(ctx, t, answer)
	}
	if t.Fault == Illegal {
		w.illegal |= 1 << t.Seat
	} else if answer.Fault = string(t.Fault); t.Fault != "" && string(t.Move) != "{}" {
		return fmt.Errorf("turn %d has the fault %s, so its move must be {}", t.Turn, t.Fault)
	}
	w.answers = append(w.answers, answer)
	w.skipTellings()
	return nil
}

// spend checks the arithmetic of the seat's bank.
func (w *Walker) spend(t *Turn) error {
	bank := &w.seats[t.Seat].bank
	switch left, banked := bank.Left().Milliseconds(), w.header.Limits.Banked(); {
	case !banked && t.BankMS != nil:
		return fmt.Errorf(`turn %d has a "bank_ms", and the game has no time bank`, t.Turn)
	case banked && t.BankMS == nil:
		return fmt.Errorf(`turn %d has no "bank_ms"`, t.Turn)
	case banked && *t.BankMS != left:
		return fmt.Errorf("turn %d has %d ms in the bank, but the turns before it leave %d", t.Turn, *t.BankMS, left)
	}
	bank.Spend(t.MS, t.Fault == Timeout)
	return nil
}

// ruleAtOnce plays the turn of a built-in game, whose record has the move as it
// was ruled, and no step after it.
func (w *Walker) ruleAtOnce(ctx context.Context, t *Turn, answer referee.Answer) error {
	w.answers = append(w.answers, answer)
	step, err := w.session.Next(ctx, w.answers)
	switch {
	case err != nil:
		return err
	case len(step.Illegal) > 0:
		return fmt.Errorf("turn %d is recorded as played, but %s", t.Turn, step.Illegal[0].Detail)
	case t.Fault != "" && string(w.answers[0].Move) != game.Pass:
		return fmt.Errorf("turn %d has the fault %s, so its move must be a pass", t.Turn, t.Fault)
	}
	return w.take(step)
}

func (w *Walker) recordedStep(ctx context.Context, s *Step) (err error) {
	switch {
	case w.step != nil && w.step.Over:
		return fmt.Errorf("step %d comes after the game's last step", s.Number)
	case w.awaitsTurn():
		return fmt.Errorf("step %d stands where turn %d should be", s.Number, w.turns)
	case s.Number != w.steps:
		return fmt.Errorf("it is step %d, where step %d should be", s.Number, w.steps)
	case s.Faults != nil && !w.header.Info().StartsBots():
		return fmt.Errorf(`step %d has "faults", which only a referee that starts the bots may give`, s.Number)
	case w.header.Info().StartsBots() && !w.header.Unofficial:
		return errors.New("its referee started the bots, so it must be marked unofficial")
	}
	if err := s.Check(len(w.seats), w.header.Info().Dialect, w.answers); err != nil {
		return fmt.Errorf("step %d is not valid: %w", s.Number, err)
	}
	for _, answer := range w.answers {
		if objects := s.Against(answer.Seat) != nil; answer.Fault == "" && objects != (w.illegal>>answer.Seat&1 == 1) {
			return fmt.Errorf("step %d and the turn before it disagree on whether seat %d's move was illegal", s.Number, answer.Seat)
		}
	}
	if w.session != nil && w.steps > 0 {
		if w.expected, err = w.session.Next(ctx, w.answers); err != nil {
			return err
		}
	}
	if w.session != nil {
		if err := compareSteps(s, &Step{s.Number, *w.expected}); err != nil {
			return err
		}
	}
	return w.take(&s.Step)
}

func compareSteps(recorded, said *Step) error {
	got, errGot := recorded.appendLine(nil)
	want, errWant := said.appendLine(nil)
	if err := errors.Join(errGot, errWant); err != nil || string(got) == string(want) {
		return err
	}
	for key := range strictjson.Value(slices.Concat(got[:len(got)-len("}\n")], []byte(","), want[1:])).Members() {
		has, gives := strictjson.Value(got).Get(string(key)), strictjson.Value(want).Get(string(key))
		if string(has) != string(gives) {
			return fmt.Errorf("step %d has %s as %q, but the referee gives %s", recorded.Number, excerpt(has), key, excerpt(gives))
		}
	}
	return fmt.Errorf("step %d is not what the referee gives", recorded.Number)
}

func excerpt(v strictjson.Value) string {
	if v == nil {
		return "nothing"
	}
	return text.Clip(string(v), 200)
}

func (w *Walker) result(r *Result) error {
	ranks := w.outcome.Ranks(w.faults, w.header.Limits.Forfeit)
	switch scores := w.outcome.Scores; {
	case w.State != nil && !w.step.Over:
		return fmt.Errorf("the result comes after %d turns, but the game has %d", w.turns, w.State.Turns())
	case w.step == nil || !w.step.Over:
		return errors.New("the result comes before the referee has ended the game")
	case w.header.Concealed:
	case !slices.Equal(r.Scores, scores):
		return fmt.Errorf("the result has scores %v, but the moves give %v", r.Scores, scores)
	case !slices.Equal(r.Ranks, ranks):
		return fmt.Errorf("the result has ranks %v, but the scores give %v", r.Ranks, ranks)
	case !slices.Equal(r.Faults, w.faults):
		return fmt.Errorf("the result has faults %v, but the records give %v", r.Faults, w.faults)
	case r.Reason != w.outcome.Reason || !maps.Equal(r.Stats, w.outcome.Stats):
		return errors.New("the result's reason or stats are not what the referee gave")
	case r.Players != nil && !slices.Equal(r.Players, w.header.Names()):
		return errors.New("the result and the header name different players")
	case (r.Index == nil) != (w.header.Index == nil) || r.Index != nil && *r.Index != *w.header.Index:
		return errors.New("the result and the header have different indexes")
	}
	return nil
}
