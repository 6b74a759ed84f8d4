package judge

import (
	"context"
	"fmt"
	"io"

	"github.com/gavel-judge/gavel/internal/strictjson"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/game"
	"github.com/gavel-judge/gavel/judge/internal/link"
	"github.com/gavel-judge/gavel/judge/replay"
)

// A bot is retired after this many failures in a row.
const (
	maxLostTurns    = 10
	maxFailedSetups = 2
)

// How much of a bot's own words a record keeps.
const (
	maxRaw  = 4 << 10
	maxNote = 1 << 10
)

// A table is a game in progress.
type table struct {
	judge   *Judge
	game    *Game
	state   game.State
	seats   []*seat
	history link.History
	faults  []int
	view    []byte

	transcript *transcript
}

type seat struct {
	link  link.Link
	setup link.Setup // the next one that it would be sent

	tried                   bool // to set it up
	lostTurns, failedSetups int  // in a row
}

func (j *Judge) newTable(g *Game, out io.Writer) (*table, error) {
	if len(g.Bots) != len(g.SeatSeeds) {
		return nil, fmt.Errorf("the game has %d seats and %s", len(g.SeatSeeds), text.Count(len(g.Bots), "bot"))
	}
	state, err := g.start()
	if err != nil {
		return nil, err
	}
	t := &table{judge: j, game: g, state: state, faults: make([]int, len(g.Bots))}
	j.writer.Reset(out)
	t.transcript = newTranscript(g.Hooks.Transcript, len(g.Bots))
	for i := range g.Bots {
		s := &seat{setup: g.setupFor(i)}
		s.setup.Tap = t.transcript.tap(i)
		if debug := g.Hooks.Debug; debug != nil && debug.Seat == i {
			s.setup.Ponder, s.setup.Untimed = true, true
			s.setup.Started, s.setup.Log.Live = debug.Started, debug.Log
		}
		if s.link, err = j.linkTo(&g.Bots[i], g); err != nil {
			t.leave()
			return nil, fmt.Errorf("bot %s: %w", g.Bots[i].Name, err)
		}
		t.seats = append(t.seats, s)
	}
	return t, nil
}

// setUp starts a seat's bot, or starts it again, and records how that went.
func (t *table) setUp(ctx context.Context, s *seat) (link.Reply, error) {
	reply, err := s.link.Setup(ctx, &s.setup)
	if err != nil {
		return reply, err
	}
	record := &replay.Setup{Seat: s.setup.Seat, Retry: s.tried}
	s.tried = true
	s.failedSetups = inARow(s.failedSetups, reply)
	if reply.Fault == "" && !s.setup.Resumed {
		declared := t.state.Declare(s.setup.Seat, reply.Answer)
		for _, why := range declared.Dropped {
			s.setup.Log.Remark(why)
		}
		s.setup.Resumed, s.setup.Bound, record.Declared = true, declared.Bound, declared.Bound
	}
	record.Exchange = s.exchange(reply)
	return reply, t.record(record)
}

// ask gets the seat's answer for this turn, or the reason that it has none.
func (t *table) ask(ctx context.Context, s *seat) (link.Reply, error) {
	if why := s.retirement(); why != "" {
		s.link.Kill()
		return link.Reply{Fault: replay.Retired, Detail: why}, ctx.Err()
	}
	if !s.link.Ready() {
		reply, err := t.setUp(ctx, s)
		if err != nil || reply.Fault != "" {
			return link.Reply{Fault: reply.Fault, Detail: "its setup for this turn failed: " + reply.Detail}, err
		}
	}
	t.view = t.state.AppendView(t.view[:0])
	return s.link.Turn(ctx, &link.Turn{Number: t.history.Len(), History: &t.history, State: t.view})
}

// rule plays the reply, or a pass in its place, and returns the turn's record.
func (t *table) rule(s *seat, reply link.Reply) (*replay.Turn, error) {
	answer := []byte(reply.Answer)
	if reply.Fault != "" {
		answer = []byte(game.Pass)
	}
	ruling := t.state.Play(answer)
	switch ruling.Verdict {
	case game.Illegal:
		reply.Fault, reply.Detail = replay.Illegal, ruling.Detail
	case game.Malformed:
		reply.Fault, reply.Detail = replay.Malformed, ruling.Detail
		// A real answer behind this one would put the bot a turn out of step.
		s.link.Kill()
	}
	if reply.Fault != replay.Retired {
		s.lostTurns = inARow(s.lostTurns, reply)
	}
	turn := &replay.Turn{Turn: t.history.Len(), Seat: s.setup.Seat, Move: ruling.Move, Exchange: s.exchange(reply)}
	return turn, t.history.Add(link.Played{Seat: turn.Seat, Move: turn.Move, To: link.Everyone})
}

func (t *table) record(record replay.Record) error {
	replay.CountFault(t.faults, record)
	t.transcript.flush(false)
	if err := t.judge.writer.Write(record); err != nil {
		return err
	}
	if hook := t.game.Hooks.Record; hook != nil {
		return hook(record, t.state)
	}
	return nil
}

// finish tells the bots the result, and records it.
func (t *table) finish(ctx context.Context) (*replay.Result, error) {
	scores := t.state.Scores()
	result := &replay.Result{Index: t.game.Index, Scores: scores, Ranks: game.Ranks(scores), Faults: t.faults}
	end := &link.End{History: &t.history, Scores: scores, Ranks: result.Ranks}
	for i, s := range t.seats {
		result.Players = append(result.Players, t.game.Bots[i].Name)
		if s.link.Ready() {
			s.link.End(ctx, end, t.game.mayReuse())
		}
		t.judge.keep(&t.game.Bots[i], t.game, s.link)
	}
	t.seats = nil
	return result, t.record(result)
}

// leave kills the bots of a game that did not finish.
func (t *table) leave() {
	for _, s := range t.seats {
		s.link.Kill()
		s.link.Close()
	}
	t.history.Close()
	t.transcript.flush(true)
}

// retirement says why the seat is retired, or is "" if it is not.
func (s *seat) retirement() string {
	switch {
	case s.failedSetups >= maxFailedSetups:
		return fmt.Sprintf("it failed %d setups in a row", maxFailedSetups)
	case s.lostTurns >= maxLostTurns:
		return fmt.Sprintf("it lost %d turns in a row", maxLostTurns)
	}
	return ""
}

func (s *seat) exchange(reply link.Reply) replay.Exchange {
	e := replay.Exchange{
		MS: replay.Milliseconds(reply.Elapsed), Fault: reply.Fault, Detail: reply.Detail,
		Note: noteIn(reply.Answer), Log: s.setup.Log.Take(),
	}
	if reply.Fault != "" {
		e.Raw = text.Clip(string(reply.Raw[:min(len(reply.Raw), maxRaw+1)]), maxRaw)
	}
	return e
}

// noteIn returns an answer's note. One that is not a string is kept as JSON.
func noteIn(answer strictjson.Value) string {
	value := answer.Get("note")
	note, ok := value.Text()
	if !ok && !value.IsNull() {
		note = string(value)
	}
	return text.Clip(note, maxNote)
}

// inARow counts on a run of faults, or ends it.
func inARow(count int, reply link.Reply) int {
	if reply.Fault == "" {
		return 0
	}
	return count + 1
}
