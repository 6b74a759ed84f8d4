// Package link talks to one bot in the dialect that it speaks, and times it.
// The judge sees the same requests, replies and faults whatever the dialect.
package link

import (
	"context"
	"errors"
	"fmt"
	"syscall"
	"time"

	"github.com/gavel-judge/gavel/internal/strictjson"
	"github.com/gavel-judge/gavel/judge/internal/cause"
	"github.com/gavel-judge/gavel/judge/internal/process"
	"github.com/gavel-judge/gavel/judge/replay"
)

// A Link is the judge's connection to a bot. An error from it means that the
// judge failed or was cancelled; what the bot does wrong is in a Reply.
type Link interface {
	// Setup starts the bot if need be, and brings it into a game.
	Setup(context.Context, *Setup) (Reply, error)
	// Ready reports whether the bot can take a turn without another Setup.
	Ready() bool
	// Turn asks for a move. After a fault, the link has dealt with the process.
	Turn(context.Context, *Turn) (Reply, error)
	// Kill ends the bot's processes at once.
	Kill()
	// End tells a ready bot the result. If keep is set and the bot is
	// reusable, it stays at rest and ready for another Setup.
	End(ctx context.Context, end *End, keep bool)
	// Close lets the bot exit, without waiting for it.
	Close()
}

// A Program is what a Link runs.
type Program struct {
	Pool    *process.Pool
	Command process.Command
}

// Conditions are how a bot is treated during one game.
type Conditions struct {
	// Log takes the bot's log.
	Log *Log
	// Ponder leaves the bot running between its turns.
	Ponder bool
	// Untimed turns the clock off.
	Untimed bool
	// Tap, if set, sees every byte to and from the bot.
	Tap func(process.Stream, []byte)
	// Started, if set, is told the id of each new process.
	Started func(pid int)
}

// A Setup brings a bot into a game.
type Setup struct {
	Conditions
	Game             string
	Seat, Players    int
	Seed             int64
	Limit, TurnLimit time.Duration
	// Bank and Increment are the game's, and both 0 if it has no time banks.
	Bank, Increment time.Duration
	Rules, Map      []byte
	// Resumed is set when the seat has been ready before. Bound is then its
	// game.Declaration's.
	Resumed bool
	Bound   []byte
}

func (s *Setup) banked() bool { return s.Bank > 0 || s.Increment > 0 }

// A Turn asks for a move.
type Turn struct {
	// Number counts every seat's turns from 0.
	Number  int
	History *History
	State   []byte
	// Bank is the time that the bot may take beyond the setup's TurnLimit.
	Bank time.Duration

	// A text bot is sent Text alone. It answers with so many Lines or, if Until
	// is set, up to a line that starts with that.
	Text  []byte
	Lines int
	Until string
}

// limit is the time after which the bot is killed.
func (t *Turn) limit(s *Setup) time.Duration { return s.TurnLimit + t.Bank }

// An End gives the result.
type End struct {
	History *History
	Scores  []int64
	Ranks   []int
	// Text is what a text bot has been told since its last turn.
	Text []byte
}

// A Reply is how a request went.
type Reply struct {
	// Answer is a valid JSON object in the line protocol's form, unless there
	// is a Fault. It and Raw hold only until the link's next request.
	Answer strictjson.Value
	// Raw is the answer as the bot wrote it, if it wrote one.
	Raw []byte
	// Elapsed is the bot's time, and Stalled is what was taken off its clock.
	Elapsed, Stalled time.Duration
	Fault            replay.Fault
	Cause            cause.Cause
	Detail           string
}

// fail returns the reply with a fault.
func (r Reply) fail(fault replay.Fault, format string, args ...any) Reply {
	r.Answer, r.Fault, r.Detail = nil, fault, fmt.Sprintf(format, args...)
	return r
}

// late returns the reply with a timeout of what the bot did not send in time.
func (r Reply) late(what string, limit time.Duration, why explanation) Reply {
	r.Cause = why.cause
	return r.fail(replay.Timeout, "no %s within %d ms: %s", what, limit.Milliseconds(), why.words)
}

// start starts the program. If the kernel refuses, there is no process and
// the reply has the fault.
func (p Program) start(c *Conditions) (*process.Process, Reply, error) {
	proc, err := p.Pool.Start(p.Command)
	var refused *process.StartError
	if errors.As(err, &refused) {
		hint := ""
		if p.Command.Sandbox != nil && refused.Errno == syscall.ENOENT {
			hint = " (in the sandbox, the interpreter or loader that a bot names must be the system's, or on PATH)"
		}
		return nil, Reply{}.fail(replay.Crash, "it could not be started: %v%s", refused, hint), nil
	}
	if err != nil {
		return nil, Reply{}, err
	}
	proc.Tap = c.Tap
	if c.Started != nil {
		c.Started(proc.PID())
	}
	return proc, Reply{}, nil
}
