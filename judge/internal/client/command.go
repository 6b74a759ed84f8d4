package client

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/game"
	"github.com/gavel-judge/gavel/judge/internal/process"
	"github.com/gavel-judge/gavel/judge/referee"
)

// DefaultGameMS is the time for a whole game whose referee starts the bots.
const DefaultGameMS = 600_000

// maxReport is how much of the end of a command's stdout may hold its result.
const maxReport = 1 << 20

// A commandSession is a game whose referee starts the bots itself. Its first
// step is its last.
type commandSession struct{ conversation }

func (p *Program) startCommand(ctx context.Context, deal *referee.Deal) (referee.Session, *referee.Step, error) {
	dir, err := os.MkdirTemp("", "gavel-bots-")
	if err != nil {
		return nil, nil, err
	}
	defer os.RemoveAll(dir)
	bots, err := writeLaunchers(dir, deal.Bots)
	if err != nil {
		return nil, nil, fmt.Errorf("cannot write the scripts that start the bots: %w", err)
	}
	command := p.Command
	command.Args = slices.Concat(command.Args, fillIn(p.Arguments, deal, bots))
	s := &commandSession{conversation{program: p, deal: deal}}
	if s.conn, err = p.launch(command); err != nil {
		return nil, nil, err
	}
	step, err := s.run(ctx)
	if step, err = s.accept(step, nil, err); err != nil {
		return nil, nil, err
	}
	s.conn.proc.Kill(process.Discard)
	return s, step, nil
}

// Receive implements process.Sink. It keeps only the end of stdout.
func (s *commandSession) Receive(stream process.Stream, data []byte) {
	c := s.conn
	if c.Receive(stream, data); len(c.pending) > 2*maxReport {
		c.pending = append(c.pending[:0], c.pending[len(c.pending)-maxReport:]...)
	}
}

func (s *commandSession) run(ctx context.Context) (*referee.Step, error) {
	proc, limit := s.conn.proc, time.Duration(s.program.GameMS)*time.Millisecond
	outcome, _, err := proc.Ask(ctx, nil, true, limit, s, func() bool { return false })
	switch {
	case err != nil:
		return nil, err
	case outcome == process.Overdue:
		return nil, breachf("the game took more than %s ms, and was killed with its bots: if it needs longer, raise game_ms in game.toml", text.Number(s.program.GameMS))
	}
	if ending := proc.Ending(s); proc.ExitStatus() != 0 && !proc.Running() {
		return nil, breachf("it %s", ending)
	}
	step, err := parseReport(s.conn.pending, s.deal.Seats)
	if err != nil {
		return nil, breach{err}
	}
	return step, nil
}

func (*commandSession) Declare(int, []byte) game.Declaration { return game.Declaration{} }
func (*commandSession) Close()                               {}

func (*commandSession) Next(context.Context, []referee.Answer) (*referee.Step, error) {
	return nil, errors.New("the game is over")
}
