// Package judge plays one game between bots: the turn loop, the clock and the
// faults. What a bot does wrong is a value in the replay. An error means that
// the judge itself failed, or was cancelled.
package judge

import (
	"context"
	"io"
	"time"

	"github.com/gavel-judge/gavel/internal/sched"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/game"
	"github.com/gavel-judge/gavel/judge/internal/link"
	"github.com/gavel-judge/gavel/judge/internal/process"
	"github.com/gavel-judge/gavel/judge/replay"
)

// A Game is one game to play.
type Game struct {
	Deal
	// Bots is by seat.
	Bots   []bot.Bot
	Limits replay.Limits
	// Index is the game's place in a contest's plan.
	Index *int
	// Worker names the remote worker that plays it.
	Worker string
	Hooks  Hooks
}

// Hooks let a person follow a game. All are optional.
type Hooks struct {
	// Record is called, off the clock, after each record has been written.
	// The game waits for it, and ends if it fails. The state is nil unless the
	// game is built in.
	Record func(replay.Record, game.State) error
	// Turn is given each turn's record, which it must not keep. Unlike Record it
	// does not wait for the record to be written, and so slows no quick game.
	Turn func(*replay.Turn)
	// Transcript gets the exact bytes to and from every bot.
	Transcript io.Writer
	// Debug frees one seat from the clock and the pause.
	Debug *Debug
}

// Debug is a seat that a person is debugging.
type Debug struct {
	Seat int
	// Started is told the id of each process that plays the seat.
	Started func(pid int)
	// Log gets the seat's log as it is written.
	Log io.Writer
}

// A Judge plays games one at a time, and keeps reusable bots between them.
// Its zero value is ready to use. It must be closed.
type Judge struct {
	pool     process.Pool
	writer   replay.Writer
	gathered gatherer
	kept     []keptBot // the least recently used first
}

// Play plays a game, and writes its replay to out as it goes: each record
// within 50 ms, and before any wait that could be longer.
func (j *Judge) Play(ctx context.Context, g *Game, out io.Writer) (*replay.Result, error) {
	defer sched.Punctual()()
	t := newTable(g)
	defer t.leave()
	if err := t.seatBots(j, out); err != nil {
		return nil, err
	}
	if err := t.begin(ctx); err != nil {
		return nil, err
	}
	for !t.step.Over {
		for i := range t.step.Ask {
			if err := t.ask(ctx, &t.step.Ask[i]); err != nil {
				return nil, err
			}
		}
		if err := t.rule(ctx); err != nil {
			return nil, err
		}
		if err := t.recordStep(); err != nil {
			return nil, err
		}
	}
	return t.finish(ctx)
}

// Close ends the kept bots, and waits until every process is gone.
func (j *Judge) Close() {
	j.trimKept(0)
	j.pool.Close()
}

// Header returns the first record of the game's replay.
func (g *Game) Header() *replay.Header {
	h := &replay.Header{
		Format: replay.Format, Game: g.Game.Name(), Seed: g.Seed, Index: g.Index,
		Rules: g.Variant.Rules, Variant: g.Variant.Name, Limits: g.Limits,
		Started: time.Now().UTC().Truncate(time.Millisecond), Worker: g.Worker,
		Unofficial: g.Hooks.Debug != nil || g.Info().StartsBots(),
		MapName:    g.MapName, Map: g.Board.Map().JSON(),
	}
	if h.Referee = g.Info().Stored(); h.Referee != nil {
		h.Format = replay.RefereedFormat
	}
	for seat, b := range g.Bots {
		h.Players = append(h.Players, replay.Player{Name: b.Name, SHA256: b.SHA256, Seed: g.SeatSeeds[seat], Flags: b.FlagLine(), Commit: b.Commit})
	}
	return h
}

// setupFor returns a seat's first setup.
func (g *Game) setupFor(seat int) link.Setup {
	return link.Setup{
		Conditions: link.Conditions{Log: &link.Log{}, Ponder: g.Limits.Ponder},
		Game:       g.Game.Name(), Seat: seat, Players: len(g.SeatSeeds), Seed: g.SeatSeeds[seat],
		Limit:     time.Duration(g.Limits.SetupMS) * time.Millisecond,
		TurnLimit: time.Duration(g.Limits.TurnMS) * time.Millisecond,
		Bank:      time.Duration(g.Limits.BankMS) * time.Millisecond,
		Increment: time.Duration(g.Limits.IncrementMS) * time.Millisecond,
		Rules:     g.Variant.Rules, Map: null,
	}
}
