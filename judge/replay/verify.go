package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/gavel-judge/gavel/internal/strictjson"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/game"
	"github.com/gavel-judge/gavel/judge/game/registry"
	"github.com/gavel-judge/gavel/judge/referee"
)

// ErrCutOff is why a replay without a result fails to verify.
var ErrCutOff = errors.New("the replay is cut off: it has no result")

// Board loads the game and the map that the header names. A game with its own
// referee is then referee.Absent.
func (h *Header) Board() (game.Game, game.Board, error) {
	if h.Game == "" {
		return nil, nil, errors.New("the header names no game")
	}
	g, err := registry.Known(h.Game, h.Referee)
	if err != nil {
		return nil, nil, err
	}
	m, err := g.Maps().Parse(h.Map)
	if err == nil && h.Referee == nil {
		err = strictjson.CheckDistinctKeys([]byte(h.Map))
	}
	if err != nil {
		return nil, nil, fmt.Errorf("its map is broken: %w", err)
	}
	return g, g.Board(m), nil
}

// Walk plays the replay through the rules, and calls visit, unless it is nil,
// after each record, the header first and the result last. board is as for
// NewWalker. The first line that disagrees ends the walk with a *LineError.
func (r *Replay) Walk(board game.Board, visit func(Record, game.State) error) error {
	w, err := NewWalker(r.Header, board)
	if err != nil {
		return r.errorAt(0, err)
	}
	return r.walk(context.Background(), w, visit)
}

func (r *Replay) walk(ctx context.Context, w *Walker, visit func(Record, game.State) error) error {
	for i, record := range r.All() {
		if err := w.follow(ctx, record); errors.As(err, new(*referee.Failure)) || ctx.Err() != nil {
			return cmp.Or(ctx.Err(), err)
		} else if err != nil {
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

// Verify checks that the replay of a built-in game is whole and agrees with the
// rules. board is as for NewWalker.
func (r *Replay) Verify(board game.Board) error {
	return r.VerifyWith(context.Background(), nil, board)
}

// VerifyWith is Verify for any game. If the game has its own referee, g must be
// that game: the recorded answers are fed to it, and its every step must be the
// recorded one. Only that part is left out if the game is not repeatable. An
// error that is not a *LineError means that the check could not be made, not that
// the replay is wrong.
func (r *Replay) VerifyWith(ctx context.Context, g game.Game, board game.Board) error {
	ref := referee.For(g)
	if r.Header.Referee != nil && ref.Info().Dir == "" {
		return referee.ErrAbsent
	}
	if err := r.Header.isOf(ref); err != nil {
		return r.errorAt(0, err)
	}
	w, err := NewWalker(r.Header, board)
	if err != nil {
		return r.errorAt(0, err)
	}
	if r.Header.Referee != nil && r.Header.Referee.Repeatable {
		if w.session, w.expected, err = ref.Start(ctx, w.deal); err != nil {
			return err
		}
		defer w.session.Close()
	}
	if err := r.walk(ctx, w, nil); err != nil {
		return err
	}
	if r.Result == nil {
		return r.errorAt(len(r.Records), ErrCutOff)
	}
	return nil
}

// isOf reports why the replay cannot be checked against a game.
func (h *Header) isOf(ref referee.Referee) error {
	info := ref.Info()
	switch {
	case h.Concealed:
		return errors.New("it is a copy that holds only what some seats were told, so it cannot be verified")
	case h.Referee == nil && info.Stored() != nil:
		return fmt.Errorf("it is a replay of the built-in game %s, not of the game in %s", text.Clip(h.Game, 60), info.Dir)
	case h.Referee == nil:
		return nil
	case h.Referee.SHA256 != info.SHA256 && !slices.Contains(info.Earlier, h.Referee.SHA256):
		return fmt.Errorf("it was played with a game whose hash is %.12s, but the hash of %s is %.12s: a change to any file in that folder changes its hash", h.Referee.SHA256, info.Dir, info.SHA256)
	case h.Game != ref.Name() || !h.Referee.Agrees(info):
		return errors.New("its description of the game does not match game.toml")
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
