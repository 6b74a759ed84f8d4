package replay

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gavel-judge/gavel/internal/strictjson"
	"github.com/gavel-judge/gavel/judge/game"
	"github.com/gavel-judge/gavel/judge/game/registry"
)

// ErrCutOff is why a replay without a result fails to verify.
var ErrCutOff = errors.New("the replay is cut off: it has no result")

// Board loads the game and the map that the header names.
func (h *Header) Board() (game.Game, game.Board, error) {
	if h.Game == "" {
		return nil, nil, errors.New("the header names no game")
	}
	g, err := registry.Find(h.Game)
	if err != nil {
		return nil, nil, err
	}
	m, err := g.Maps().Parse(h.Map)
	if err == nil {
		err = strictjson.CheckDistinctKeys([]byte(h.Map))
	}
	if err != nil {
		return nil, nil, fmt.Errorf("its map is broken: %w", err)
	}
	return g, g.Board(m), nil
}

// A Walker plays records through the rules, one at a time.
type Walker struct {
	// State is the game after the records so far.
	State game.State

	header   *Header
	turn     int
	faults   []int
	declared []bool
	moved    []bool
}

// NewWalker starts the game that h describes. board is that of h's map, or
// nil to load it from h.
func NewWalker(h *Header, board game.Board) (_ *Walker, err error) {
	if board == nil {
		if _, board, err = h.Board(); err != nil {
			return nil, err
		}
	}
	seats := len(h.Players)
	state, err := board.Start(h.Rules, seats)
	if err != nil {
		return nil, err
	}
	return &Walker{
		State: state, header: h,
		faults: make([]int, seats), declared: make([]bool, seats), moved: make([]bool, seats),
	}, nil
}

// Step plays a setup, a turn or the result, or says how it disagrees with the
// rules.
func (w *Walker) Step(record Record) error {
	CountFault(w.faults, record)
	switch r := record.(type) {
	case *Setup:
		return w.setup(r)
	case *Turn:
		return w.play(r)
	case *Result:
		return w.result(r)
	}
	return nil
}

func (w *Walker) setup(s *Setup) error {
	if s.Declared != nil {
		if s.Fault != "" || w.declared[s.Seat] || w.moved[s.Seat] {
			return fmt.Errorf("seat %d declares something, which it may do only in its first good setup", s.Seat)
		}
		if dropped := w.State.Declare(s.Seat, s.Declared).Dropped; len(dropped) > 0 {
			return fmt.Errorf("seat %d declares what the rules do not allow: %s", s.Seat, dropped[0])
		}
	}
	w.declared[s.Seat] = w.declared[s.Seat] || s.Fault == ""
	return nil
}

func (w *Walker) play(t *Turn) error {
	seat, ok := w.State.Next()
	switch {
	case !ok:
		return fmt.Errorf("turn %d comes after the game's last", t.Turn)
	case t.Turn != w.turn:
		return fmt.Errorf("it is turn %d, where turn %d should be", t.Turn, w.turn)
	case t.Seat != seat:
		return fmt.Errorf("turn %d is seat %d's, not seat %d's", t.Turn, seat, t.Seat)
	}
	w.turn++
	w.moved[seat] = true
	ruling := w.State.Play(t.Move)
	if ruling.Verdict != game.Legal {
		return fmt.Errorf("turn %d is recorded as played, but %s", t.Turn, ruling.Detail)
	}
	if t.Fault != "" && string(ruling.Move) != game.Pass {
		return fmt.Errorf("turn %d has the fault %s, so its move must be a pass", t.Turn, t.Fault)
	}
	return nil
}

func (w *Walker) result(r *Result) error {
	scores := w.State.Scores()
	switch _, more := w.State.Next(); {
	case more:
		return fmt.Errorf("the result comes after %d turns, but the game has %d", w.turn, w.State.Turns())
	case !slices.Equal(r.Scores, scores):
		return fmt.Errorf("the result has scores %v, but the moves give %v", r.Scores, scores)
	case !slices.Equal(r.Ranks, game.Ranks(scores)):
		return fmt.Errorf("the result has ranks %v, but the scores give %v", r.Ranks, game.Ranks(scores))
	case !slices.Equal(r.Faults, w.faults):
		return fmt.Errorf("the result has faults %v, but the records give %v", r.Faults, w.faults)
	case r.Players != nil && !slices.Equal(r.Players, w.header.Names()):
		return errors.New("the result names other players than the header")
	case (r.Index == nil) != (w.header.Index == nil) || r.Index != nil && *r.Index != *w.header.Index:
		return errors.New("the result has another index than the header")
	}
	return nil
}

// Walk plays the replay through the rules, and calls visit, unless it is nil,
// after each record, the header first and the result last. board is as for
// NewWalker. The first line that disagrees ends the walk with a *LineError.
func (r *Replay) Walk(board game.Board, visit func(Record, game.State) error) error {
	w, err := NewWalker(r.Header, board)
	if err != nil {
		return r.errorAt(0, err)
	}
	for i, record := range r.All() {
		if err := w.Step(record); err != nil {
			return r.errorAt(i, err)
		}
		if visit != nil {
			if err := visit(record, w.State); err != nil {
				return err
			}
		}
	}
	return nil
}

// All returns every record: the header, Records, and the result if there is one.
func (r *Replay) All() []Record {
	all := append([]Record{r.Header}, r.Records...)
	if r.Result != nil {
		all = append(all, r.Result)
	}
	return all
}

// Verify checks that the replay is whole and agrees with the rules. board is
// as for NewWalker.
func (r *Replay) Verify(board game.Board) error {
	if err := r.Walk(board, nil); err != nil {
		return err
	}
	if r.Result == nil {
		return r.errorAt(len(r.Records), ErrCutOff)
	}
	return nil
}

// errorAt blames the record at position i of All.
func (r *Replay) errorAt(i int, err error) error {
	if i < len(r.lines) {
		return &LineError{r.lines[i], err}
	}
	return &LineError{i + 1, err}
}
