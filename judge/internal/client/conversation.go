package client

import (
	"context"

	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/game"
	"github.com/gavel-judge/gavel/judge/referee"
)

const (
	// maxGameBytes keeps a game's replay within what can be read back.
	maxGameBytes = 512 << 20
	// maxReason is short enough for a replay to give the reason back whole.
	maxReason = 1000
)

// Start begins a game, in the protocol that the referee speaks.
func (p *Program) Start(ctx context.Context, deal *referee.Deal) (referee.Session, *referee.Step, error) {
	switch p.Info.Protocol {
	case referee.Brutaltester:
		return p.startBrutal(ctx, deal)
	case referee.Command:
		return p.startCommand(ctx, deal)
	}
	return p.startGavel(ctx, deal)
}

// A conversation is what a game with a referee holds in every protocol.
type conversation struct {
	program *Program
	deal    *referee.Deal
	conn    *connection // nil once it has failed
	// steps counts those so far, and size their bytes.
	steps, size int
}

// accept checks the step that follows the answers. If there is none but an
// error, or the step is not valid, the referee is killed.
func (c *conversation) accept(step *referee.Step, answers []referee.Answer, err error) (*referee.Step, error) {
	if err == nil {
		err = c.check(step, answers)
	}
	if err != nil {
		err, c.conn = c.conn.fail(c.program.Game, c.steps, err), nil
		return nil, err
	}
	c.steps++
	return step, nil
}

func (c *conversation) check(step *referee.Step, answers []referee.Answer) error {
	switch err := step.Check(c.deal.Seats, c.program.Info.Dialect, answers); {
	case err != nil:
		return breachf("its step is not valid: %w", err)
	case c.steps >= referee.MaxSteps && !step.Over:
		return breachf("the game goes past the limit of %s steps", text.Number(referee.MaxSteps))
	case c.size > maxGameBytes:
		return breachf("its steps go past the limit of %d MiB in one game", maxGameBytes>>20)
	}
	return nil
}

func (*conversation) State() game.State { return nil }
