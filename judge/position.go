package judge

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/game"
	"github.com/gavel-judge/gavel/judge/internal/link"
	"github.com/gavel-judge/gavel/judge/referee"
	"github.com/gavel-judge/gavel/judge/replay"
)

// Redeal returns the deal that a replay was played with. If the game has its
// own referee, the caller must put that in Game before the deal can be played.
func Redeal(h *replay.Header) (Deal, error) {
	g, board, err := h.Board()
	if err != nil {
		return Deal{}, err
	}
	d := Deal{Game: g, Variant: game.Variant{Name: h.Variant, Rules: h.Rules}, Board: board, MapName: h.MapName, Seed: h.Seed}
	for _, p := range h.Players {
		d.SeatSeeds = append(d.SeatSeeds, p.Seed)
	}
	return d, d.check()
}

// A Position is a replay's game just before one of its turns.
type Position struct {
	// Played is the turn as it was played.
	Played *replay.Turn

	deal   Deal
	before []replay.Record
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
	if r.Header.Referee != nil {
		deal.Game = newPlayback(referee.For(deal.Game), r)
	}
	turns := 0
	for i, record := range r.Records {
		if played, ok := record.(*replay.Turn); ok && played.Turn == turn {
			return &Position{Played: played, deal: deal, before: r.Records[:i]}, nil
		} else if ok {
			turns++
		}
	}
	if turns == 0 {
		return nil, badinput.Errorf("it has no turns")
	}
	return nil, badinput.Errorf("it has no turn %d: its turns are 0 to %d", turn, turns-1)
}

// An earlierTurn is a request that a text bot had before the position.
type earlierTurn struct {
	request *link.Turn
	played  *replay.Turn
}

// restore brings a new table to the position, and returns the ask that comes
// next. If the seat speaks text, it also returns the seat's earlier turns.
func (p *Position) restore(ctx context.Context, t *table) (_ *referee.Ask, earlier []earlierTurn, err error) {
	if err := t.startReferee(ctx); err != nil {
		return nil, nil, err
	}
	for _, record := range p.before {
		switch record := record.(type) {
		case *replay.Setup:
			if setup := &t.seats[record.Seat].setup; record.Declared != nil {
				t.session.Declare(record.Seat, record.Declared)
				setup.Resumed, setup.Bound = true, record.Declared
			}
		case *replay.Turn:
			ask, err := t.skipToTurn(ctx)
			if err != nil {
				return nil, nil, err
			}
			s := t.seats[record.Seat]
			if request := t.turnFor(s, ask); !s.speaksText {
				s.setup.Resumed = true
			} else if record.Seat == p.Played.Seat {
				earlier = append(earlier, earlierTurn{request, record})
			}
			s.bank.Spend(record.MS, record.Fault == replay.Timeout)
			t.answers, t.turns = append(t.answers, referee.Answer{Seat: record.Seat, Move: record.Move}), t.turns+1
		}
	}
	ask, err := t.skipToTurn(ctx)
	if err != nil {
		return nil, nil, err
	}
	// The other seats of this step are not ruled on.
	t.step, t.answers = &referee.Step{Ask: []referee.Ask{*ask}}, nil
	return ask, earlier, nil
}

// skipToTurn goes on to the next ask that is a turn, and records nothing.
func (t *table) skipToTurn(ctx context.Context) (*referee.Ask, error) {
	for {
		if len(t.answers) == len(t.step.Ask) {
			step, err := t.session.Next(ctx, t.answers)
			if err == nil {
				err = t.take(step)
			}
			if err != nil {
				return nil, err
			}
		}
		ask := &t.step.Ask[len(t.answers)]
		if !ask.OnlyTells() {
			return ask, nil
		}
		t.tell(ask)
	}
}

// Input returns the lines that bring a new process to the position: a setup,
// as after a restart, and the turn with the whole history. For a text bot they
// are all that it has been sent.
func (p *Position) Input(limits replay.Limits) ([]byte, error) {
	t := newTable(&Game{Deal: p.deal, Limits: limits})
	defer t.leave()
	ask, earlier, err := p.restore(context.Background(), t)
	if err != nil {
		return nil, err
	}
	s := t.seats[ask.Seat]
	if !s.speaksText {
		return link.Opening(&s.setup, t.turnFor(s, ask))
	}
	var input []byte
	for _, turn := range earlier {
		input = append(input, turn.request.Text...)
	}
	return append(input, t.turnFor(s, ask).Text...), nil
}

// repeat takes a text bot through its earlier turns, which is the only way to
// bring it up to date. It returns the turn that it loses on the way, if any.
func (t *table) repeat(ctx context.Context, s *seat, earlier []earlierTurn) (*replay.Turn, error) {
	remark := ""
	for i, turn := range earlier {
		var reply link.Reply
		var err error
		if i == 0 {
			reply, err = t.setUp(ctx, s)
		}
		if err == nil && reply.Fault == "" {
			reply, err = s.link.Turn(ctx, turn.request)
		}
		if err != nil {
			return nil, err
		}
		if reply.Fault != "" {
			reply.Detail = fmt.Sprintf("in turn %d, which it must play again first: %s", turn.played.Turn, reply.Detail)
			return &replay.Turn{Turn: t.turns, Seat: s.setup.Seat, Move: []byte("{}"), Exchange: s.exchange(reply)}, nil
		}
		if remark == "" && !bytes.Equal(reply.Answer, turn.played.Move) {
			remark = fmt.Sprintf("it answered turn %d otherwise than in the replay, so it may remember another game", turn.played.Turn)
		}
		s.setup.Log.Clear()
	}
	if remark != "" {
		s.setup.Log.Remark(remark)
	}
	return nil, nil
}

// Ask starts a bot, gives it the position, and returns its turn, whose log
// begins with that of the setup. Only a built-in game rules on the answer.
func (j *Judge) Ask(ctx context.Context, p *Position, b bot.Bot, limits replay.Limits) (*replay.Turn, error) {
	g := &Game{Deal: p.deal, Bots: slices.Repeat([]bot.Bot{b}, len(p.deal.SeatSeeds)), Limits: limits}
	var setupLog string
	g.Hooks.Record = func(record replay.Record, _ game.State) error {
		if setup, ok := record.(*replay.Setup); ok {
			setupLog = setup.Log
		}
		return nil
	}
	t := newTable(g)
	defer t.leave()
	if err := t.seatBots(j, io.Discard); err != nil {
		return nil, err
	}
	var lost *replay.Turn
	ask, earlier, err := p.restore(ctx, t)
	if err == nil {
		lost, err = t.repeat(ctx, t.seats[ask.Seat], earlier)
	}
	if lost != nil {
		return lost, nil
	}
	if err == nil {
		err = t.ask(ctx, ask)
	}
	if err == nil {
		err = t.rule(ctx)
	}
	if err != nil {
		return nil, fmt.Errorf("bot %s: %w", b.Name, err)
	}
	turn := t.ruled[0]
	turn.Log = setupLog + turn.Log
	return turn, nil
}
