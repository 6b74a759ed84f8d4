package judge

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/game"
	"github.com/gavel-judge/gavel/judge/internal/link"
	"github.com/gavel-judge/gavel/judge/replay"
)

// Redeal returns the deal that a replay was played with.
func Redeal(h *replay.Header) (Deal, error) {
	g, board, err := h.Board()
	if err != nil {
		return Deal{}, err
	}
	d := Deal{Game: g, Variant: game.Variant{Name: h.Variant, Rules: h.Rules}, Board: board, MapName: h.MapName, Seed: h.Seed}
	for _, p := range h.Players {
		d.SeatSeeds = append(d.SeatSeeds, p.Seed)
	}
	_, err = d.start()
	return d, err
}

// A Position is a replay's game just before one of its turns.
type Position struct {
	// Played is the turn as it was played.
	Played *replay.Turn

	deal    Deal
	before  []replay.Record
	history []link.Played
	bound   []byte
}

// PositionAt returns the position before a turn.
func PositionAt(r *replay.Replay, turn int) (*Position, error) {
	deal, err := Redeal(r.Header)
	if err != nil {
		return nil, badinput.Mark(err)
	}
	if err := r.Walk(deal.Board, nil); err != nil {
		return nil, badinput.Mark(err)
	}
	p := &Position{deal: deal}
	bound := map[int][]byte{}
	for i, record := range r.Records {
		switch record := record.(type) {
		case *replay.Setup:
			if record.Declared != nil {
				bound[record.Seat] = record.Declared
			}
		case *replay.Turn:
			if record.Turn == turn {
				p.Played, p.before, p.bound = record, r.Records[:i], bound[record.Seat]
				return p, nil
			}
			p.history = append(p.history, link.Played{Seat: record.Seat, Move: record.Move, To: link.Everyone})
		}
	}
	if len(p.history) == 0 {
		return nil, badinput.Errorf("it has no turns")
	}
	return nil, badinput.Errorf("it has no turn %d: its turns are 0 to %d", turn, len(p.history)-1)
}

// restore brings a new state, and the setup of the seat to move, to the position.
func (p *Position) restore(state game.State, setup *link.Setup) {
	for _, record := range p.before {
		switch record := record.(type) {
		case *replay.Setup:
			if record.Declared != nil {
				state.Declare(record.Seat, record.Declared)
			}
		case *replay.Turn:
			state.Play(record.Move)
			setup.Resumed = setup.Resumed || record.Seat == p.Played.Seat
		}
	}
	setup.Resumed, setup.Bound = setup.Resumed || p.bound != nil, p.bound
}

// Input returns the lines that bring a new process to the position: a setup,
// as after a restart, and the turn with the whole history.
func (p *Position) Input(limits replay.Limits) ([]byte, error) {
	state, err := p.deal.start()
	if err != nil {
		return nil, err
	}
	setup := (&Game{Deal: p.deal, Limits: limits}).setupFor(p.Played.Seat)
	p.restore(state, &setup)
	var history link.History
	defer history.Close()
	if err := p.tell(&history); err != nil {
		return nil, err
	}
	return link.Opening(&setup, &link.Turn{Number: p.Played.Turn, History: &history, State: state.AppendView(nil)})
}

func (p *Position) tell(history *link.History) error {
	for _, played := range p.history {
		if err := history.Add(played); err != nil {
			return err
		}
	}
	return nil
}

// Ask starts a bot, gives it the position, and rules on its answer. The turn's
// log begins with that of the setup.
func (j *Judge) Ask(ctx context.Context, p *Position, b bot.Bot, limits replay.Limits) (*replay.Turn, error) {
	g := &Game{Deal: p.deal, Bots: slices.Repeat([]bot.Bot{b}, len(p.deal.SeatSeeds)), Limits: limits}
	var setupLog string
	g.Hooks.Record = func(record replay.Record, _ game.State) error {
		if setup, ok := record.(*replay.Setup); ok {
			setupLog = setup.Log
		}
		return nil
	}
	t, err := j.newTable(g, io.Discard)
	if err != nil {
		return nil, err
	}
	defer t.leave()
	s := t.seats[p.Played.Seat]
	p.restore(t.state, &s.setup)
	if err := p.tell(&t.history); err != nil {
		return nil, err
	}
	reply, err := t.ask(ctx, s)
	if err != nil {
		return nil, fmt.Errorf("bot %s: %w", b.Name, err)
	}
	turn, err := t.rule(s, reply)
	turn.Log = setupLog + turn.Log
	return turn, err
}
