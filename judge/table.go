package judge

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/internal/bank"
	"github.com/gavel-judge/gavel/judge/internal/link"
	"github.com/gavel-judge/gavel/judge/internal/outcome"
	"github.com/gavel-judge/gavel/judge/referee"
	"github.com/gavel-judge/gavel/judge/replay"
)

var null = []byte("null")

// A table is a game in progress.
type table struct {
	judge *Judge
	game  *Game
	info  *referee.Info
	seats []*seat

	session referee.Session
	// step is the referee's latest, and steps counts them.
	step  *referee.Step
	steps int
	// answers are to the step's asks so far, and ruled their records once it is over.
	answers []referee.Answer
	ruled   []*replay.Turn
	// turnAt holds the positions of the answers that are turns.
	turnAt []int
	turns  int

	history link.History
	outcome outcome.Outcome
	faults  []int

	transcript *transcript
}

// newTable returns a table whose seats are empty. It must be left.
func newTable(g *Game) *table {
	seats := len(g.SeatSeeds)
	t := &table{game: g, info: g.Info(), faults: make([]int, seats), transcript: newTranscript(g.Hooks.Transcript, seats)}
	t.outcome = outcome.New(seats, t.info.Best)
	for i := range seats {
		s := &seat{setup: g.setupFor(i), bank: bank.New(g.Limits.Clock(), t.info.Dialect), speaksText: t.info.Dialect == referee.Text}
		s.setup.Tap = t.transcript.tap(i)
		if debug := g.Hooks.Debug; debug != nil && debug.Seat == i {
			s.setup.Ponder, s.setup.Untimed = true, true
			s.setup.Started, s.setup.Log.Live = debug.Started, debug.Log
		}
		t.seats = append(t.seats, s)
	}
	return t
}

// seatBots gives each seat its bot, and has the replay written to out.
func (t *table) seatBots(j *Judge, out io.Writer) error {
	g := t.game
	if len(g.Bots) != len(t.seats) {
		return fmt.Errorf("the game has %d seats and %s", len(t.seats), text.Count(len(g.Bots), "bot"))
	}
	t.judge = j
	j.gathered.reset(out)
	j.writer.Reset(&j.gathered)
	j.pool.BeforeLongWait = func() { _ = j.gathered.flush() } // The next record meets the failure.
	for i, s := range t.seats {
		toBot, err := j.linkTo(&g.Bots[i], g)
		if err != nil {
			return fmt.Errorf("bot %s: %w", g.Bots[i].Name, err)
		}
		s.link, s.illegalIsFree = toBot, g.Bots[i].Dialect == bot.ICFP
	}
	return nil
}

// begin starts the referee, and then each bot.
func (t *table) begin(ctx context.Context) error {
	if err := t.startReferee(ctx); err != nil {
		return err
	}
	if err := t.record(t.game.Header()); err != nil {
		return err
	}
	if err := t.recordStep(); err != nil || t.info.StartsBots() {
		return err
	}
	for _, s := range t.seats {
		if _, err := t.setUp(ctx, s); err != nil {
			return err
		}
	}
	return nil
}

func (t *table) startReferee(ctx context.Context) (err error) {
	g := t.game
	deal := &referee.Deal{Seats: len(t.seats), Seed: g.Seed, Rules: g.Variant.Rules, Board: g.Board, Clock: g.Limits.Clock()}
	if t.info.StartsBots() {
		if deal.Bots, err = g.botsForReferee(ctx); err != nil {
			return err
		}
	}
	session, step, err := referee.For(g.Game).Start(ctx, deal)
	if err != nil {
		return err
	}
	t.session = session
	for seat, setup := range step.Setup {
		t.seats[seat].setup.Map = setup
	}
	return t.take(step)
}

// take makes a step the latest.
func (t *table) take(step *referee.Step) error {
	t.step, t.steps, t.answers, t.turnAt = step, t.steps+1, t.answers[:0], t.turnAt[:0]
	if err := t.outcome.Add(step); err != nil {
		return &referee.Failure{Game: t.game.Game.Name(), Step: t.steps - 1, Cause: err}
	}
	for i := range step.Moves {
		move := &step.Moves[i]
		if err := t.history.Add(link.Played{Seat: move.Seat, Move: move.Move, To: move.Audience()}); err != nil {
			return err
		}
	}
	return nil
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
		declared := t.session.Declare(s.setup.Seat, reply.Answer)
		for _, why := range declared.Dropped {
			s.setup.Log.Remark(why)
		}
		s.setup.Resumed, s.setup.Bound, record.Declared = true, declared.Bound, declared.Bound
	}
	record.Exchange = s.exchange(reply)
	return reply, t.record(record)
}

// ask gives a seat its turn, and notes its answer or the reason that it has none.
func (t *table) ask(ctx context.Context, ask *referee.Ask) (err error) {
	if ask.OnlyTells() {
		t.tell(ask)
		return nil
	}
	s := t.seats[ask.Seat]
	s.turn = &replay.Turn{Turn: t.turns, Seat: ask.Seat}
	if t.game.Limits.Banked() {
		s.turn.BankMS = new(s.bank.Left().Milliseconds())
	}
	if s.reply, err = t.request(ctx, s, ask); err != nil {
		return err
	}
	ms := replay.Milliseconds(s.reply.Elapsed)
	s.bank.Spend(ms, s.reply.Fault == replay.Timeout)
	t.turnAt = append(t.turnAt, len(t.answers))
	t.answers = append(t.answers, referee.Answer{
		Seat: ask.Seat, MS: ms, BankMS: s.bank.Left().Milliseconds(), Move: s.reply.Answer, Fault: string(s.reply.Fault),
	})
	t.turns++
	return nil
}

// tell keeps a text for the seat's next turn.
func (t *table) tell(ask *referee.Ask) {
	s := t.seats[ask.Seat]
	s.told = append(s.told, ask.Text...)
	t.answers = append(t.answers, referee.Answer{Seat: ask.Seat, BankMS: s.bank.Left().Milliseconds(), Move: []byte(`{"text":""}`)})
}

func (t *table) request(ctx context.Context, s *seat, ask *referee.Ask) (link.Reply, error) {
	if why := s.retirement(t.game.Limits.Forfeit && t.faults[ask.Seat] > 0); why != "" {
		s.link.Kill()
		return link.Reply{Fault: replay.Retired, Detail: why}, ctx.Err()
	}
	if !s.link.Ready() {
		reply, err := t.setUp(ctx, s)
		if err != nil || reply.Fault != "" {
			return link.Reply{Fault: reply.Fault, Cause: reply.Cause, Detail: "its setup for this turn failed: " + reply.Detail}, err
		}
	}
	return s.link.Turn(ctx, t.turnFor(s, ask))
}

// turnFor returns the request for an ask, which takes with it what the seat has been told.
func (t *table) turnFor(s *seat, ask *referee.Ask) *link.Turn {
	turn := &link.Turn{
		Number: t.turns, History: &t.history, State: ask.State, Bank: s.bank.Left(),
		Text: append(s.told, ask.Text...), Lines: 1, Until: ask.Until,
	}
	if s.told = nil; ask.Lines != nil {
		turn.Lines = *ask.Lines
	}
	if turn.State == nil {
		turn.State = null
	}
	return turn
}

// rule has the referee rule on the answers, and completes their records.
func (t *table) rule(ctx context.Context) error {
	// A referee program may take seconds.
	if t.info.Stored() != nil {
		if err := t.judge.gathered.flush(); err != nil {
			return err
		}
	}
	step, err := t.session.Next(ctx, t.answers)
	if err != nil {
		return err
	}
	for _, at := range t.turnAt {
		answer := &t.answers[at]
		t.ruled = append(t.ruled, t.seats[answer.Seat].conclude(answer.Move, step.Against(answer.Seat)))
	}
	return t.take(step)
}

// recordStep records the turns that have been ruled on, and then the step. That
// of a built-in game follows from the turns, and is left out.
func (t *table) recordStep() error {
	for _, turn := range t.ruled {
		if err := t.record(turn); err != nil {
			return err
		}
		if hook := t.game.Hooks.Turn; hook != nil {
			hook(turn)
		}
	}
	if t.ruled = t.ruled[:0]; t.info.Stored() == nil {
		return nil
	}
	return t.record(&replay.Step{Number: t.steps - 1, Step: *t.step})
}

func (t *table) record(record replay.Record) error {
	replay.CountFault(t.faults, record)
	t.transcript.flush(false)
	if err := t.judge.writer.Write(record); err != nil {
		return err
	}
	if hook := t.game.Hooks.Record; hook != nil {
		if err := t.judge.gathered.flush(); err != nil {
			return err
		}
		return hook(record, t.session.State())
	}
	return nil
}

// finish tells the bots the result, and records it.
func (t *table) finish(ctx context.Context) (*replay.Result, error) {
	result := &replay.Result{
		Index: t.game.Index, Scores: t.outcome.Scores, Ranks: t.outcome.Ranks(t.faults, t.game.Limits.Forfeit),
		Faults: t.faults, Reason: t.outcome.Reason, Stats: t.outcome.Stats,
	}
	end := &link.End{History: &t.history, Scores: result.Scores, Ranks: result.Ranks}
	for i, s := range t.seats {
		result.Players = append(result.Players, t.game.Bots[i].Name)
		if end.Text = s.told; s.link.Ready() {
			s.link.End(ctx, end, t.game.mayReuse())
		}
		t.judge.keep(&t.game.Bots[i], t.game, s.link)
	}
	t.seats = nil
	return result, cmp.Or(t.record(result), t.judge.gathered.flush())
}

// leave lets the referee go, and kills the bots of a game that did not finish.
func (t *table) leave() {
	if t.judge != nil {
		_ = t.judge.gathered.flush() // The game has failed already, or has been flushed.
	}
	for _, s := range t.seats {
		if s.link != nil {
			s.link.Kill()
			s.link.Close()
		}
	}
	if t.session != nil {
		t.session.Close()
	}
	t.history.Close()
	t.transcript.flush(true)
}
